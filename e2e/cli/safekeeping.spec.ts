import { readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect } from '@playwright/test';
import Database from 'better-sqlite3';
import { MEMDESK_BIN, test } from '../support/fixtures.ts';
import { HOUSEHOLD } from '../support/household.ts';
import { program } from '../support/sandbox.ts';

test('a backup taken during writes holds whole transactions, and a running server follows a restore', async ({
  memdesk,
  python,
  sandbox,
  serve,
}) => {
  const db = await python.writeStore(HOUSEHOLD, join(sandbox.folder, 'store.sqlite'));
  const server = await serve(db);
  const writer = new Database(db);
  const insert = writer.prepare(`INSERT INTO messages (session_id, peer_id, role, content)
    SELECT session_id, peer_id, role, 'tick' FROM messages LIMIT 2`);
  insert.run();
  const backup = memdesk.json<{ path: string }>(['backup', 'copy.bak', '--db', db]);
  while (!(await Promise.race([backup, nextTurn()]))) insert.run();
  writer.close();
  const { path } = await backup;
  const { tables } = await memdesk.json<{ tables: { messages: { content: string }[] } }>(['export', '--db', path]);
  const ticks = tables.messages.filter(({ content }) => content === 'tick').length;
  expect([ticks > 0, ticks % 2]).toEqual([true, 0]);
  expect(readdirSync(sandbox.folder).filter((name) => name.startsWith('copy'))).toEqual(['copy.bak']);
  for (const command of ['backup', 'export'])
    for (const file of [path, db, `${db}-journal`])
      expect((await memdesk.run([command, file, '--db', db])).stderr).toContain('was not written');

  const found = async (): Promise<unknown[]> => (await server.api('search', { query: { q: 'living' } })).items;
  await memdesk.output(['forget', '--fact', 'home', '--apply', '--yes', '--db', db]);
  expect(await found()).toEqual([]);
  expect(await memdesk.output(['restore', path, '--db', db])).toContain('older than a forget');
  expect(await found()).toMatchObject([{ id: 'home' }]);
  expect(await python.json(['--db', db, 'facts'])).toContainEqual(expect.objectContaining({ id: 'home' }));
  expect(await memdesk.json(['doctor', '--db', db])).toMatchObject({ ok: true });
});

for (const [fault, message, spoil] of [
  ['truncated', 'memdesk restore ', (db: string) => truncateSync(db, statSync(db).size / 2)],
  [
    'from a newer version',
    'Upgrade Memdesk',
    (db: string) => new Database(db).exec('PRAGMA user_version = 99').close(),
  ],
] as const) {
  test(`a store that is ${fault} gives the next step at every entry point, and is not written to`, async ({
    memdesk,
    sandbox,
  }) => {
    const db = join(sandbox.folder, 'store.sqlite');
    await memdesk.output(['init', '--db', db]);
    await memdesk.output(['backup', '--db', db]);
    spoil(db);
    const bytes = readFileSync(db);
    for (const command of [
      'facts',
      'index',
      'serve --port 0 --no-open',
      'mcp --agent sage',
      'backup',
      'export',
      'doctor --fix',
    ]) {
      const { code, stdout, stderr } = await memdesk.run([...command.split(' '), '--db', db]);
      expect([code, stdout + stderr], command).toEqual([1, expect.stringContaining(message)]);
    }
    const input = JSON.stringify({ id: 1, method: 'start', conversation: { session_id: 'chat' } });
    expect((await memdesk.run(['bridge', '--db', db], { input })).stdout).toContain(message);
    expect(readFileSync(db).equals(bytes)).toBe(true);
  });
}

test('with no room to write, each command says so and leaves no half of a file', async ({
  memdesk,
  python,
  sandbox,
}) => {
  test.skip(process.platform === 'win32', 'It needs ulimit');
  const db = await python.writeStore(HOUSEHOLD, join(sandbox.folder, 'store.sqlite'));
  new Database(db).exec(`UPDATE messages SET content = content || hex(randomblob(100000)) WHERE id = 1`).close();
  const { path } = await memdesk.json<{ path: string }>(['backup', '--db', db]);
  const files = (): string[] => readdirSync(sandbox.folder).filter((name) => !/-(wal|shm|preparing)$/.test(name));
  const before = [files(), readFileSync(db, 'base64')];
  const cramped = program(sandbox, 'sh', '-c', 'ulimit -f 100; exec "$@"', 'sh', process.execPath, MEMDESK_BIN);
  for (const command of [['index'], ['backup'], ['export', 'all.json'], ['restore', path]]) {
    const { code, stderr } = await cramped.run([...command, '--db', db]);
    expect([code, stderr], command[0]).toEqual([1, expect.stringContaining('Free some space')]);
  }
  expect([files(), readFileSync(db, 'base64')]).toEqual(before);
});

test('a command that Memdesk suggests names the store, unless it is the default one', async ({ memdesk, python }) => {
  const db = await python.writeStore(HOUSEHOLD);
  const retract = ['fact', 'retract', 'home', '--db', db];
  expect(await memdesk.output(retract)).toContain(`"memdesk undo h1 --db ${db}"`);
  const missing = ['forget', '--message', '999', '--dry-run', '--json'];
  const { stdout, stderr } = await memdesk.run(missing, { env: { MEMDESK_DB: db } });
  for (const text of [stdout, stderr]) expect(text).toContain(`memdesk messages --db ${db}`);

  const env = { HERMES_HOME: '' };
  await memdesk.output(['init'], { env });
  expect((await memdesk.run(missing, { env })).stderr).toContain('"memdesk messages"');
});
