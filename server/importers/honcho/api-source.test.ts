import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import type { ImportResult } from '../../../shared/schemas/imports.ts';
import { OPERATOR } from '../../review/draft.ts';
import { provenanceOf } from '../../store/tables/fact-notes.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { Desk, failureOf, patch, scratchFolder } from '../../testing/desk.ts';
import {
  type HonchoServer,
  type MockOptions,
  type MockWorkspace,
  startHonchoServer,
} from '../../testing/honcho-server.ts';
import { runImport } from '../run.ts';
import { type HonchoApiOptions, honchoApiSource } from './api-source.ts';
import { findHonchoConfig } from './hermes-config.ts';

const KEY = 'hch-secret-key';
const CLEO = { subject_peer_id: 'honcho-cleo', observer_peer_id: 'honcho-max' };
const SENT = '2024-02-28T11:00:00.123456+01:00';

let hermesHome: string;
beforeEach(() => {
  hermesHome = scratchFolder();
  vi.stubEnv('HOME', hermesHome).stubEnv('HERMES_HOME', hermesHome).stubEnv('HONCHO_API_KEY', '');
});
afterEach(() => vi.unstubAllEnvs());

function workspace(said = ['My lease ends tomorrow', 'Noted', 'Thanks']): Required<MockWorkspace> {
  const messages = said.map((content, index) => ({
    id: `m${index}`,
    peer_id: index === 1 ? 'Max' : 'cleo',
    content,
    created_at: SENT,
  }));
  return {
    id: 'hermes',
    peers: [{ id: 'cleo' }, { id: 'Max', metadata: { kind: 'ai' } }],
    sessions: [{ id: 'chat', members: ['cleo', 'Max'], messages, summary: { content: 'A lease', message_id: 'm1' } }],
    conclusions: [
      { id: 'c1', content: 'Rents', observer_id: 'Max', observed_id: 'cleo', session_id: 'chat', created_at: SENT },
    ],
    cards: [{ observer: 'Max', target: 'cleo', lines: ['Rows', 'Sails'] }],
  };
}

interface Bench {
  desk: Desk;
  server: HonchoServer;
  run: (options?: Partial<HonchoApiOptions>) => Promise<ImportResult>;
  select: (sql: string) => unknown[];
}

async function serving(held: MockWorkspace = workspace(), mock: MockOptions = {}): Promise<Bench> {
  const server = await startHonchoServer(held, mock);
  onTestFinished(() => server.close());
  const desk = new Desk();
  const target = { existing: desk.store, open: async () => ({ store: desk.store, backupPath: null }) };
  return {
    desk,
    server,
    run: (options) => runImport(honchoApiSource({ baseUrl: server.baseUrl, ...options }), target, OPERATOR, () => {}),
    select: (sql) => desk.other.prepare(sql).raw().all(),
  };
}

test('rows keep their dates, roles follow kinds, and a conclusion keeps its session', async () => {
  const { desk, run, select } = await serving();
  expect((await run({ pageSize: 2 })).warnings).toEqual([]);
  const at = '2024-02-28 10:00:00';
  expect(select('SELECT role, created_at FROM messages')).toEqual([
    ['user', at],
    ['assistant', at],
    ['user', at],
  ]);
  expect(select('SELECT created_at, updated_at FROM sessions')).toEqual([['2024-01-01 00:00:00', at]]);
  expect(select('SELECT content, status, created_at FROM facts')).toEqual([['Rents', 'candidate', at]]);
  expect(provenanceOf(desk.store, 'honcho-api-conclusion-c1')).toMatchObject({ session_id: 'honcho-chat' });
  expect(select('SELECT content, covered_from_message_id, covered_to_message_id FROM summaries')).toEqual([
    ['A lease', 1, 2],
  ]);
});

test('a rerun adds nothing, and undo takes the import back', async () => {
  const { desk, run } = await serving();
  const before = desk.rows();
  const { history_id } = await run();
  const after = desk.rows();
  expect(await run()).toMatchObject({ history_id: null, writes: { messages_skipped_existing: 3 } });
  expect(desk.rows()).toEqual(after);
  desk.undo(history_id ?? '');
  expect(desk.rows()).toEqual(before);
});

test('a curated card and a merge survive a rerun, and new messages follow the merge', async () => {
  const held = workspace();
  const { desk, run, select } = await serving(held);
  await run();
  desk.setCard(['Rows'], CLEO);
  desk.apply(patch('peer-review', { peer_merges: [{ from_peer_id: 'honcho-cleo', to_peer_id: 'ada' }] }));
  held.sessions = workspace(['a', 'b', 'c', 'New']).sessions;
  expect((await run()).writes.messages_inserted).toBe(1);
  expect(select(`SELECT id FROM peers WHERE id LIKE 'honcho-%'`)).toEqual([['honcho-max']]);
  expect(select(`SELECT peer_id FROM messages WHERE content = 'New'`)).toEqual([['ada']]);
  expect(desk.card({ ...CLEO, subject_peer_id: 'ada' })).toEqual(['Rows']);
});

test('recalled context and uploaded memory files are not imported as speech', async () => {
  const { run, select } = await serving(
    workspace([
      'Feed the cat.\n<memory-context>Cleo sails</memory-context>',
      'Feed the dog.\n<memory-context>Cleo sails',
      '<memory-context>Cleo sails</memory-context>',
      '<prior_memory_file>\nCleo rows\n</prior_memory_file>',
      'what does the memory-context tag do?',
    ]),
  );
  expect((await run()).warnings.join()).toMatch(/1 message holding a memory file.*context from 3 messages/);
  expect(select('SELECT content FROM messages').flat()).toEqual([
    'Feed the cat.',
    'Feed the dog.',
    'what does the memory-context tag do?',
  ]);
});

test('text arrives exactly as it was said', async () => {
  const said = ['a\u0000b', '{"a": 1}', '007', ' "\\n" 🦀\r\n', 'null'];
  const { run, select } = await serving(workspace(said));
  await run();
  expect(select('SELECT content FROM messages ORDER BY id').flat()).toEqual(said);
});

test('names that differ by case or non-ASCII letters stay distinct, whatever order a later import finds', async () => {
  const names = ['Alice', 'alice', '李', '王', 'a b', 'a@b'];
  const held = {
    peers: names.map((id) => ({ id })),
    sessions: names.map((id) => ({ id, members: [id], messages: [] })),
  };
  const { desk, run, select } = await serving(held);
  await run();
  const ids = names.map((name) => resolvePeer(desk.store, `honcho:${name}`)?.id);
  expect([ids[0], new Set(ids).size]).toEqual(['honcho-alice', 6]);
  expect(select('SELECT count(*) FROM sessions')).toEqual([[6]]);
  held.peers.reverse();
  held.sessions.reverse();
  expect((await run()).history_id).toBeNull();
});

test('a conclusion about an unlisted peer is imported, with a warning', async () => {
  const conclusions = [{ id: 'c', content: 'Left', observer_id: 'Max', observed_id: 'gone' }];
  const { desk, run } = await serving({ ...workspace(), conclusions });
  expect((await run()).warnings).toEqual([expect.stringMatching(/peer .gone. but does not list it/)]);
  expect(desk.facts('candidate', 'honcho-gone')).toEqual(['Left']);
});

test.each([
  { count: 30, pageSize: 4 },
  { count: 260, pageSize: 100 },
])('$count conclusions of one date all arrive, though pages repeat and skip them', async ({ count, pageSize }) => {
  const conclusions = Array.from({ length: count }, (_, index) => ({
    id: `c${index}`,
    content: `Statement ${index}`,
    observer_id: 'Max',
    observed_id: index % 3 === 0 ? 'Max' : 'cleo',
  }));
  const { run, server } = await serving({ ...workspace(), conclusions }, { shufflesTies: true });
  expect(await run({ pageSize })).toMatchObject({
    warnings: [],
    writes: { facts_inserted: count, facts_skipped_existing: 0 },
  });
  expect(server.requests.some(({ body }) => body?.filters)).toBe(true);
});

function withPages(change: (page: { items: unknown[] }) => object): MockOptions {
  return {
    intercept: (_, { status, body }) =>
      typeof body === 'object' && body && 'items' in body && Array.isArray(body.items)
        ? { status, body: change({ ...body, items: body.items }) }
        : undefined,
  };
}

test('every page is read when the server does not count them', async () => {
  const { run } = await serving(
    workspace(),
    withPages(({ items }) => ({ items })),
  );
  expect((await run({ pageSize: 1 })).writes).toMatchObject({ peers_upserted: 2, messages_inserted: 3 });
});

test('rows that the server counts but never gives are reported', async () => {
  const { run } = await serving(
    workspace(),
    withPages((page) => ({ ...page, total: 3 })),
  );
  expect((await run()).warnings).toContainEqual(expect.stringContaining('counts 3 conclusions but gave only 1'));
});

test('a hundred peers in one session cost two hundred card requests', async () => {
  const members = ['hermes', ...Array.from({ length: 99 }, (_, index) => `p${index}`)];
  const { desk, run, server } = await serving({
    peers: members.map((id) => ({ id })),
    sessions: [{ id: 'crowd', members, messages: [] }],
    cards: [{ observer: 'hermes', target: 'p77', lines: ['Found'] }],
  });
  await run();
  expect(server.requests.filter(({ url }) => url.pathname.endsWith('/card'))).toHaveLength(199);
  expect(desk.card({ subject_peer_id: 'honcho-p77', observer_peer_id: 'honcho-hermes' })).toEqual(['Found']);
});

test('a busy server is asked again when it says', async () => {
  const refusals = [
    { status: 429, headers: { 'retry-after': '0' } },
    { status: 503, headers: { 'retry-after': new Date(0).toUTCString() } },
  ];
  const { run } = await serving(workspace(), { intercept: () => refusals.shift() });
  expect((await run()).writes.messages_inserted).toBe(3);
});

test.each<[string, Partial<HonchoApiOptions>, MockOptions, RegExp]>([
  ['no key', {}, { apiKey: KEY }, /wants a key/],
  ['a wrong key', { apiKey: KEY }, { apiKey: 'other' }, /refused the key/],
  ['a wrong workspace', { workspace: 'hermse' }, {}, /"hermse" has no peers.*has "hermes"/],
  ['a web page', {}, { intercept: () => ({ status: 200, body: '<html>' }) }, /does not answer like Honcho/],
  ['a wrong path', {}, { intercept: () => ({ status: 404 }) }, /Check the URL/],
  ['a redirect', {}, { intercept: () => ({ status: 307, headers: { location: '/moved' } }) }, /redirects/],
  ['a wait of an hour', {}, { intercept: () => ({ status: 429, headers: { 'retry-after': '3600' } }) }, /429.*later/],
  [
    'a reply that quotes the key',
    { apiKey: KEY },
    { intercept: () => ({ status: 400, body: { detail: `bad ${KEY}` } }) },
    /bad \[key\]/,
  ],
])('%s is named, and the store is untouched', async (_, options, mock, message) => {
  const { desk, run, server } = await serving(workspace(), mock);
  const before = desk.rows();
  await expect(run(options)).rejects.toThrow(message);
  expect(desk.rows()).toEqual(before);
  expect(server.requests.every(({ url }) => url.pathname.endsWith('/list'))).toBe(true);
});

test.each<[Partial<HonchoApiOptions>, RegExp]>([
  [{ baseUrl: 'localhost:8000' }, /must begin with http/],
  [{ baseUrl: `http://me:${KEY}@127.0.0.1/v3` }, /must not hold a user name/],
  [{ apiKey: `${KEY}\nmore` }, /Copy it again/],
  [{ pageSize: 101 }, /from 1 to 100/],
  [{ identityMap: [] }, /map must be an object/],
  [{ identityMap: { 'honcho:cleo': 'ada' } }, /none of its sections/],
  [{ identityMap: { peers: { cleo: 'ada' } } }, /as "honcho:cleo"/],
  [{ identityMap: { patterns: { 'honcho:*-x': 'ada' } } }, /only at its end/],
  [{ identityMap: { kinds: { ada: 'robot' } } }, /kinds.ada must be one of/],
])('%j is refused before any request, without repeating a secret', (options, expected) => {
  const { message } = failureOf(() => honchoApiSource({ baseUrl: 'http://127.0.0.1/v3', ...options }));
  expect(message).toMatch(expected);
  expect(message).not.toContain(KEY);
});

test('an identity map files rows under stored peers, and reports entries that do nothing', async () => {
  const { desk, run } = await serving();
  const identityMap = { peers: { 'honcho:Max': 'sage', 'honcho:typo': 'ben' }, patterns: { 'honcho:*': 'ada' } };
  expect((await run({ identityMap })).warnings).toEqual([expect.stringContaining('honcho:typo')]);
  expect([desk.card(), desk.facts('candidate')]).toEqual([['Rows', 'Sails'], ['Rents']]);
});

test('an identity map that comes after an import says what it cannot move', async () => {
  const { run } = await serving();
  await run();
  const { warnings } = await run({ identityMap: { peers: { 'honcho:cleo': 'ada' } } });
  expect(warnings).toEqual([expect.stringContaining('already stored as honcho-cleo')]);
});

test("Hermes' key and agent name are used for Hermes' server alone", async () => {
  const { desk, run, server } = await serving(workspace(), { apiKey: KEY });
  const other = await serving();
  const path = join(hermesHome, 'honcho.json');
  const baseUrl = new URL(server.baseUrl).origin;
  writeFileSync(
    path,
    JSON.stringify({
      apiKey: KEY,
      base_url: baseUrl,
      workspace: 'root',
      hosts: { hermes: { workspace: 'hermes', aiPeer: 'cleo' } },
    }),
  );
  expect(findHonchoConfig()).toEqual({ path, base_url: baseUrl, workspace: 'hermes', has_key: true });
  await run({ baseUrl });
  expect(resolvePeer(desk.store, 'honcho:cleo')?.kind).toBe('ai');
  await other.run();
  expect(new Set(other.server.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
});

test('an exported key goes to any server, unless an exported address says whose it is', async () => {
  const [own, other] = [await serving(workspace(), { apiKey: KEY }), await serving()];
  const keysSeen = () => new Set(other.server.requests.map(({ authorization }) => authorization));
  vi.stubEnv('HONCHO_API_KEY', KEY).stubEnv('HONCHO_BASE_URL', own.server.baseUrl);
  await own.run();
  await other.run();
  expect(keysSeen()).toEqual(new Set([undefined]));
  vi.stubEnv('HONCHO_BASE_URL', '');
  await other.run();
  expect(keysSeen()).toContain(`Bearer ${KEY}`);
});
