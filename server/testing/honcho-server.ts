// A stand-in for Honcho's read-only v3 routes, on loopback. Unit tests, browser tests and the benchmark all use it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { contractBreaches } from './honcho-contract.ts';

interface Stored {
  id: string;
  created_at?: string;
  metadata?: Record<string, unknown>;
}

export type MockMessage = Stored & { peer_id: string; content: string };
export type MockConclusion = Omit<Stored, 'metadata'> & {
  content: string;
  observer_id: string;
  observed_id: string;
  session_id?: string;
};

/** An array, or something that makes up its rows when they are asked for. */
export interface Rows<Row> {
  length: number;
  slice(start: number, end: number): Row[];
}

export interface MockWorkspace {
  /** `hermes` unless given. */
  id?: string;
  peers: Stored[];
  sessions?: (Stored & {
    members: string[];
    messages: Rows<MockMessage>;
    summary?: { content: string; message_id: string };
  })[];
  /** Oldest first. */
  conclusions?: MockConclusion[];
  cards?: { observer: string; target: string; lines: string[] }[];
}

export interface MockRequest {
  method: string;
  url: URL;
  authorization: string | undefined;
  body: { filters?: { observer_id?: string; observed_id?: string; created_at?: { gte: string; lte: string } } } | null;
}

export interface MockReply {
  status: number;
  /** Text is sent as it is, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface MockOptions {
  apiKey?: string;
  /** Conclusions with one date come in another order on each page, as Postgres may return them. */
  shufflesTies?: boolean;
  /** Replaces a reply, after the true one has been checked against the contract. */
  intercept?(request: MockRequest, reply: MockReply): MockReply | undefined | Promise<MockReply | undefined>;
  /** For the benchmark: nothing is checked or remembered. */
  unchecked?: boolean;
}

export interface HonchoServer {
  /** With `/v3`. */
  baseUrl: string;
  requests: MockRequest[];
  /** Throws if a request or reply broke Honcho's contract. */
  close(): Promise<void>;
}

const created_at = '2024-01-01T00:00:00Z';
const NOT_FOUND: MockReply = { status: 404, body: { detail: 'Not Found' } };
const ok = (body: unknown): MockReply => ({ status: 200, body });

function pageOf<Row>({ url }: MockRequest, rows: Rows<Row>, defaults: object): MockReply {
  const page = Number(url.searchParams.get('page') ?? 1);
  const size = Number(url.searchParams.get('size') ?? 50);
  if (size > 100) return { status: 422, body: { detail: [{ loc: ['query', 'size'], msg: 'Too large', type: 'le' }] } };
  const total = rows.length;
  const [start, end] = [Math.min((page - 1) * size, total), Math.min(page * size, total)];
  const items =
    url.searchParams.get('reverse') === 'true'
      ? rows.slice(total - end, total - start).reverse()
      : rows.slice(start, end);
  const pages = Math.ceil(total / size);
  return ok({ items: items.map((item) => ({ created_at, ...defaults, ...item })), total, page, size, pages });
}

/** Newest first, which is the default of this route alone. */
function conclusionsFor({ url, body }: MockRequest, all: MockConclusion[], shufflesTies: boolean): MockConclusion[] {
  const { observer_id, observed_id, created_at: span } = body?.filters ?? {};
  const timeOf = (row: MockConclusion): number => Date.parse(row.created_at ?? created_at);
  const rows = all
    .filter((row) => (observer_id ?? row.observer_id) === row.observer_id)
    .filter((row) => (observed_id ?? row.observed_id) === row.observed_id)
    .filter((row) => !span || (timeOf(row) >= Date.parse(span.gte) && timeOf(row) <= Date.parse(span.lte)));
  const turnsTies = shufflesTies && Number(url.searchParams.get('page')) % 2 === 0;
  return (turnsTies ? rows : rows.reverse()).sort((a, b) => timeOf(b) - timeOf(a));
}

function answer(request: MockRequest, held: MockWorkspace, options: MockOptions): MockReply {
  const { method, url, authorization } = request;
  if (options.apiKey && authorization !== `Bearer ${options.apiKey}`)
    return { status: 401, body: { detail: 'Invalid JWT' } };
  const heldId = held.id ?? 'hermes';
  if (method === 'POST' && url.pathname === '/v3/workspaces/list') return pageOf(request, [{ id: heldId }], {});
  if (!url.pathname.startsWith('/v3/workspaces/')) return NOT_FOUND;

  const [workspace_id, kind, name, ...rest] = url.pathname.split('/').slice(3).map(decodeURIComponent);
  const workspace: MockWorkspace = workspace_id === heldId ? held : { peers: [] };
  const { peers, sessions = [], conclusions = [], cards = [] } = workspace;
  const session = sessions.find(({ id }) => id === name);
  switch (`${method} ${[kind, ...(rest.length > 0 ? ['*', ...rest] : [name])].join('/')}`) {
    case 'POST peers/list':
      return pageOf(request, peers, { workspace_id });
    case 'POST sessions/list': {
      const slice = (start: number, end: number): Stored[] =>
        sessions.slice(start, end).map(({ members: _m, messages: _ms, summary: _s, ...row }) => row);
      return pageOf(request, { length: sessions.length, slice }, { workspace_id, is_active: true });
    }
    case 'GET sessions/*/peers':
      return pageOf(request, session?.members.map((id) => ({ id })) ?? [], { workspace_id });
    case 'POST sessions/*/messages/list':
      return pageOf(request, session?.messages ?? [], { workspace_id, session_id: name, token_count: 1 });
    case 'GET sessions/*/summaries': {
      const details = { summary_type: 'honcho_chat_summary_short', token_count: 1, created_at };
      const short_summary = session?.summary ? { ...details, ...session.summary } : null;
      return ok({ id: name, short_summary, long_summary: null });
    }
    case 'POST conclusions/list':
      return pageOf(request, conclusionsFor(request, conclusions, options.shufflesTies ?? false), { session_id: null });
    case 'GET peers/*/card': {
      if (!peers.some(({ id }) => id === name)) return NOT_FOUND;
      const about = url.searchParams.get('target') ?? name;
      return ok({
        peer_card: cards.find(({ observer, target }) => observer === name && target === about)?.lines ?? null,
      });
    }
    case 'GET queue/status':
      return ok({ total_work_units: 0, completed_work_units: 0, in_progress_work_units: 0, pending_work_units: 0 });
    default:
      return { status: 405, body: { detail: 'Method Not Allowed' } };
  }
}

/** `workspace` is read anew for each request, so a test may change it between imports. */
export async function startHonchoServer(workspace: MockWorkspace, options: MockOptions = {}): Promise<HonchoServer> {
  const requests: MockRequest[] = [];
  const breaches: string[] = [];
  const replyTo = async (request: MockRequest): Promise<MockReply> => {
    const reply = answer(request, workspace, options);
    if (!options.unchecked) {
      requests.push(request);
      if (reply.status === 405) breaches.push(`${request.method} ${request.url.pathname} is not a read-only call`);
      if (reply.status === 200) breaches.push(...contractBreaches(request, reply.body));
    }
    return (await options.intercept?.(request, reply)) ?? reply;
  };
  const server = createServer((incoming, outgoing) => {
    const { method = '', url = '', headers } = incoming;
    text(incoming)
      .then(async (sent) => {
        const body = JSON.parse(sent || 'null') as MockRequest['body'];
        const { authorization } = headers;
        const reply = await replyTo({ method, url: new URL(url, 'http://127.0.0.1'), authorization, body });
        outgoing.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
        outgoing.end(typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body));
      })
      .catch(() => outgoing.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v3`,
    requests,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
      if (breaches.length > 0) throw new Error(`Honcho's contract was broken:\n${breaches.join('\n')}`);
    },
  };
}
