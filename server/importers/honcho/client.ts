import type { z } from 'zod';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { describeIssues, plainWords } from '../../../shared/text/issues.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { quoted, shorten } from '../../../shared/text/text.ts';
import { type Reply, request, TooLate, withoutKey } from '../../net/request.ts';
import { PassingFailure, waitAskedFor, withRetries } from '../../net/retry.ts';
import type { Report } from '../source.ts';

/** Every call that Memdesk can make. Many of Honcho's others create what they are asked for, and differ only by a suffix. */
const READ_ONLY_CALLS = {
  workspaces: ['POST', 'list'],
  peers: ['POST', '{workspace}/peers/list'],
  sessions: ['POST', '{workspace}/sessions/list'],
  members: ['GET', '{workspace}/sessions/{name}/peers'],
  messages: ['POST', '{workspace}/sessions/{name}/messages/list'],
  summaries: ['GET', '{workspace}/sessions/{name}/summaries'],
  conclusions: ['POST', '{workspace}/conclusions/list'],
  card: ['GET', '{workspace}/peers/{name}/card'],
  backlog: ['GET', '{workspace}/queue/status'],
} as const;

export interface Call {
  route: keyof typeof READ_ONLY_CALLS;
  /** The session or peer in the path. */
  name?: string;
  query?: Record<string, string>;
  filters?: object;
}

const TIMEOUT_MS = 60_000;
const LONGEST_WAIT_MS = 300_000;
const PASSING_STATUSES = [429, 500, 502, 503, 504];
const RERUN = 'Run the import again later; it continues where it stopped.';

function failure(message: string): MemdeskError {
  return new MemdeskError('invalid', message);
}

/** No message repeats the text, which may hold a password. */
export function parseBaseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !/^https?:$/.test(url.protocol))
    throw failure('The Honcho URL must begin with http:// or https://, as in http://localhost:8000/v3.');
  if (url.username || url.password || url.search || url.hash)
    throw failure('The Honcho URL must not hold a user name, password or query. Put the key in HONCHO_API_KEY.');
  url.pathname = url.pathname.replace(/(?<!\/)\/+$/, '') || '/v3';
  return url;
}

export class HonchoClient {
  readonly baseUrl: string;
  private hasAnswered = false;

  constructor(
    baseUrl: URL,
    readonly workspace: string,
    private readonly apiKey: string | undefined,
  ) {
    this.baseUrl = baseUrl.href;
    // fetch would refuse such a header with a message that quotes it.
    if (apiKey && /[^!-~]/.test(apiKey))
      throw failure('The Honcho key holds a space or a character that no key has. Copy it again.');
  }

  /** The reply, or `undefined` for a 404. */
  async ask<Answer>(call: Call, schema: z.ZodType<Answer>, report: Report): Promise<Answer | undefined> {
    const onWait = (ms: number): void =>
      report.progress(`Honcho is not ready. Trying again in ${Math.ceil(ms / 1000)} s`);
    const { response, json } = await withRetries(() => this.send(call), { onWait });
    if (response.status === 404) return undefined;
    if (!isObject(json)) throw this.notHoncho('its reply is not a JSON object');
    const reply = schema.safeParse(json, { error: plainWords });
    if (reply.success) return reply.data;
    throw this.notHoncho(withoutKey(describeIssues(reply.error, call.route)[0] ?? '', this.apiKey));
  }

  notHoncho(sign: string): MemdeskError {
    return failure(
      `${this.baseUrl} does not answer like Honcho's API: ${sign}. Check the URL, which ends in the version, as in http://localhost:8000/v3.`,
    );
  }

  private urlOf({ route, name = '', query }: Call): string {
    const path = READ_ONLY_CALLS[route][1].replace(/\{(\w+)\}/g, (_, part) => {
      const value = part === 'name' ? name : this.workspace;
      // No encoding keeps dots from changing the path, and with it the route. Half a character has no encoding.
      if (/^\.{0,2}$/.test(value) || !value.isWellFormed())
        throw failure(`${quoted(value)} cannot be the name of anything in Honcho's API.`);
      return encodeURIComponent(value);
    });
    return `${this.baseUrl}/workspaces/${path}${query ? `?${new URLSearchParams(query).toString()}` : ''}`;
  }

  private async send(call: Call): Promise<Reply> {
    const [method] = READ_ONLY_CALLS[call.route];
    const body = method === 'POST' ? { filters: call.filters } : undefined;
    const reply = await request({ url: this.urlOf(call), key: this.apiKey, body }, TIMEOUT_MS).catch(
      (error: unknown) => {
        throw this.unreachable(error);
      },
    );
    this.hasAnswered = true;
    const { status } = reply.response;
    if (status === 200 || status === 404) return reply;
    const [message, waitMs] = [this.explain(call, status, reply.json), waitAskedFor(reply.response)];
    const mayPass = PASSING_STATUSES.includes(status) && (waitMs ?? 0) <= LONGEST_WAIT_MS;
    throw mayPass ? new PassingFailure('invalid', message, waitMs) : failure(message);
  }

  private unreachable(error: unknown): MemdeskError {
    const reason = error instanceof TooLate ? 'no answer within a minute' : messageOf(error).trim();
    const message = `Cannot reach Honcho at ${this.baseUrl} (${reason || 'the connection failed'}).`;
    // A server that has never answered is more likely a wrong URL than a passing fault.
    return this.hasAnswered
      ? new PassingFailure('invalid', `${message} ${RERUN}`)
      : failure(`${message} Check the URL, and that the server is running.`);
  }

  private explain({ route }: Call, status: number, json: unknown): string {
    if (status === 401 || status === 403) {
      return this.apiKey
        ? `Honcho refused the key (${status}). It may be mistyped or expired, and it must cover the whole workspace ${quoted(this.workspace)}.`
        : `Honcho wants a key (${status}). Give one, or put it in HONCHO_API_KEY.`;
    }
    if (status >= 300 && status < 400)
      return `${this.baseUrl} redirects elsewhere (${status}), and the key is not sent on. Give the URL of the API itself; it may need https.`;
    if (status === 405) return this.notHoncho('it refuses the method (405)').message;
    const detail =
      isObject(json) && json.detail ? `: ${shorten(withoutKey(JSON.stringify(json.detail), this.apiKey), 200)}` : '';
    const next = PASSING_STATUSES.includes(status) ? RERUN : 'Check the URL and the workspace.';
    return `Honcho answered ${status} when asked for ${route}${detail}. ${next}`;
  }
}
