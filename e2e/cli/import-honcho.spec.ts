import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from '@playwright/test';
import Database from 'better-sqlite3';
import { type MockWorkspace, startHonchoServer } from '../../server/testing/honcho-server.ts';
import type { ImportResult } from '../../shared/schemas/imports.ts';
import { BUILT_CLI } from '../setup/build.js';
import { test } from '../support/fixtures.ts';

const KEY = 'hch-secret-key';
const CHAT = 'agent-main-telegram-dm-42';

const WORKSPACE: MockWorkspace = {
  peers: [
    { id: 'Cleo', metadata: { city: 'Málaga' } },
    { id: 'hermes' },
    { id: 'user-default-a' },
    { id: 'user-default-b' },
  ],
  sessions: [
    {
      id: CHAT,
      metadata: { title: 'Boats' },
      members: ['Cleo', 'hermes'],
      messages: ['Cleo', 'hermes', 'user-default-a', 'user-default-b', 'Cleo'].map((peer_id, index) => ({
        id: `m${index}`,
        peer_id,
        content: index === 4 ? '' : ` Línea ${index}\n`,
        metadata: { index },
      })),
    },
    { id: 'Empty', metadata: { platform: 'cli', external_id: 7 }, members: [], messages: [] },
  ],
  conclusions: [
    { id: 'c1', content: 'Sails', observer_id: 'hermes', observed_id: 'Cleo' },
    { id: 'c2', content: 'Rows', observer_id: 'hermes', observed_id: 'user-default-b' },
  ],
  cards: [
    { observer: 'Cleo', target: 'Cleo', lines: ['Me'] },
    { observer: 'hermes', target: 'user-default-a', lines: ['Rows', 'Dives'] },
    { observer: 'hermes', target: 'user-default-b', lines: ['Dives', 'Swims'] },
  ],
};

const HONCHO_TABLES = `
  CREATE TABLE peers (name, workspace_name, metadata, internal_metadata);
  CREATE TABLE sessions (name, workspace_name, metadata);
  CREATE TABLE session_peers (session_name, peer_name, workspace_name, left_at);
  CREATE TABLE messages (id, session_name, peer_name, workspace_name, content, metadata, created_at);
  CREATE TABLE documents (id, workspace_name, content, metadata);
  INSERT INTO peers VALUES ('hermes', 'hermes', '{}', '{"Cleo_peer_card": ["Sails"], "peer_card": ["Helps"]}'),
    ('Cleo', 'hermes', 'not JSON', NULL), ('stranger', 'other', '{}', '{}');
  INSERT INTO sessions VALUES ('${CHAT}', 'hermes', '{"title": "Boats"}');
  INSERT INTO session_peers VALUES ('${CHAT}', 'Cleo', 'hermes', '2024-03-01 00:00:00'), ('${CHAT}', 'hermes', 'hermes', NULL);
  INSERT INTO messages VALUES (1, '${CHAT}', 'Cleo', 'hermes', 'Hola', '{"a": 1}', '2024-02-28 11:00:00.5+01'),
    (2, '${CHAT}', 'hermes', 'hermes', 'Hello', NULL, NULL);
  INSERT INTO documents VALUES ('d1', 'hermes', 'Sails', '{"observer": "hermes", "observed": "Cleo", "type": "explicit"}');`;

/** Dates, the store's path and the keys that only Memdesk has. docs/compatibility.md lists them. */
const DIFFERS =
  /^(\w+_at|db_path|known_as|already_stored|summaries|summaries_inserted|history_id|proposal_ids|findings)$/;

function comparable(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value), (key, inner: unknown) => {
    if (key !== 'left_at' && DIFFERS.test(key)) return undefined;
    // Memdesk reads conclusions oldest first, and the Python package newest first.
    if (key === 'facts' && Array.isArray(inner))
      return (inner as { id: string }[]).toSorted((a, b) => a.id.localeCompare(b.id));
    return key.endsWith('_json') ? (JSON.parse(String(inner)) as unknown) : inner;
  });
}

function select(path: string, sql: string): unknown[] {
  const db = new Database(path);
  const rows = db.prepare(sql).all();
  db.close();
  return rows;
}

function rowsIn(path: string): unknown {
  const tables = ['profiles', 'peers', 'peer_aliases', 'sessions', 'session_peers', 'messages', 'facts', 'cards'];
  return comparable(tables.map((table) => ({ [table]: select(path, `SELECT * FROM ${table} ORDER BY 1, 2`) })));
}

test('both commands plan and store what the Python package does', async ({ memdesk, python, sandbox }) => {
  const server = await startHonchoServer(WORKSPACE, { apiKey: KEY });
  const map = sandbox.write('map.json', {
    patterns: { 'honcho:user-default*': 'dev' },
    display_names: { dev: 'Dev' },
    kinds: { dev: 'group' },
  });
  const api = [
    'import',
    'honcho-api',
    '--base-url',
    server.baseUrl,
    '--api-key',
    KEY,
    '--page-size',
    '2',
    '--identity-map',
    map,
  ];
  const sourceDb = join(sandbox.folder, 'honcho.sqlite');
  new Database(sourceDb).exec(HONCHO_TABLES).close();
  const [ours, theirs] = [join(sandbox.folder, 'ours.sqlite'), join(sandbox.folder, 'theirs.sqlite')];

  for (const args of [
    [...api, '--dry-run'],
    [...api, '--apply'],
    ['import', 'honcho', '--source-db', sourceDb, '--dry-run'],
  ]) {
    const [our, their] = await Promise.all([
      memdesk.json(['--db', ours, ...args]),
      python.json(['--db', theirs, ...args]),
    ]);
    expect.soft(comparable(our), args.join(' ')).toEqual(comparable(their));
  }
  expect.soft(rowsIn(ours)).toEqual(rowsIn(theirs));

  const continued = await memdesk.json<ImportResult>(['--db', theirs, ...api, '--apply']);
  expect(continued).toMatchObject({ warnings: [], writes: { messages_inserted: 0, facts_inserted: 0 } });
  expect(rowsIn(theirs)).toEqual(rowsIn(ours));
  await server.close();
});

test('a SQLite copy is imported and left as it was, and a wrong one is named', async ({ memdesk, sandbox }) => {
  const [db, sourceDb] = [join(sandbox.folder, 'store.sqlite'), join(sandbox.folder, 'honcho.sqlite')];
  new Database(sourceDb).exec(HONCHO_TABLES).close();
  const bytes = readFileSync(sourceDb);
  const from = (...args: string[]): string[] => ['--db', db, 'import', 'honcho', '--apply', '--source-db', ...args];
  for (const [args, message] of [
    [from('absent.sqlite'), 'There is no file at'],
    [from(sandbox.write('dump.sql', HONCHO_TABLES)), 'file is not a database'],
    [from(sourceDb, '--workspace', 'hermse'), 'Choose among "hermes", "other"'],
  ] as const) {
    expect(await memdesk.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
  expect(existsSync(db)).toBe(false);

  expect(await memdesk.output(from(sourceDb))).toContain('Imported 2 messages and 1 fact');
  expect(select(db, 'SELECT created_at FROM messages WHERE id = 1')).toEqual([{ created_at: '2024-02-28 10:00:00' }]);
  expect(await memdesk.json(from(sourceDb))).toMatchObject({ history_id: null });
  expect(readFileSync(sourceDb).equals(bytes)).toBe(true);
});

test('a killed import is completed by a rerun, and one undo takes both back', async ({ memdesk, sandbox }) => {
  const messages = Array.from({ length: 2_500 }, (_, index) => ({
    id: `m${index}`,
    peer_id: 'Cleo',
    content: `Line ${index}`,
  }));
  let interrupt: (() => void) | undefined;
  const server = await startHonchoServer(
    { peers: [{ id: 'Cleo' }], sessions: [{ id: 'long', members: ['Cleo'], messages }] },
    {
      apiKey: KEY,
      intercept({ url }, reply) {
        if (url.searchParams.get('page') === '23') interrupt?.();
        return reply;
      },
    },
  );
  const db = join(sandbox.folder, 'store.sqlite');
  const count = (): number => select(db, 'SELECT id FROM messages').length;
  const args = ['--db', db, 'import', 'honcho-api', '--base-url', server.baseUrl, '--apply', '--json'];
  const env = { ...sandbox.env, HONCHO_API_KEY: KEY };
  const child = spawn(process.execPath, [resolve(process.env.MEMDESK_BIN || BUILT_CLI), ...args], {
    env,
    stdio: 'ignore',
  });
  interrupt = () => child.kill('SIGKILL');
  await once(child, 'close');
  expect(count()).toBe(2_000);

  const { stdout, stderr } = await memdesk.run(args, { env });
  expect(count()).toBe(2_500);
  expect(stdout + stderr + readFileSync(db, 'latin1')).not.toContain(KEY);
  await memdesk.output(['--db', db, 'undo', (JSON.parse(stdout) as ImportResult).history_id ?? '']);
  expect([count(), select(db, 'SELECT id FROM peers')]).toEqual([0, []]);
  await server.close();
});
