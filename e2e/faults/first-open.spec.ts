import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import Database from 'better-sqlite3';
import { test as base, MEMDESK_BIN } from '../support/fixtures.ts';
import { HOUSEHOLD } from '../support/household.ts';

/** Another program's connection to a store that only the Python package has written. It holds the write lock. */
const test = base.extend<{ other: Database.Database }>({
  other: async ({ python }, provide) => {
    const other = new Database(await python.writeStore(HOUSEHOLD));
    other.exec('BEGIN IMMEDIATE');
    await provide(other);
    other.close();
  },
});

const MANY_MESSAGES = `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1500)
  INSERT INTO messages (session_id, peer_id, role, content) SELECT 'chat', 'noor', 'user', 'Glaze ' || n FROM numbers`;
const SEARCH = { query: { q: 'kilns', in: 'messages' } } as const;

test('two dashboards answer while one backup and migration wait, and then a waiting write goes through', async ({
  page,
  serve,
  memdesk,
  other,
  sandbox,
}) => {
  other.exec(`${MANY_MESSAGES}; COMMIT; BEGIN IMMEDIATE`);
  const [server, second] = await Promise.all([serve(other.name), serve(other.name)]);
  const write = second.api('editSettings', { body: { 'injections.keep_days': 3 } });
  expect(await second.api('search', SEARCH)).toMatchObject({ partial: true, items: [{ id: 2 }] });
  expect(await server.api('status')).toMatchObject({ read_only: false, preparing: { done: 0, error: null } });
  await page.goto(server.url);
  await expect(page.getByRole('progressbar', { name: 'Preparing the store' })).toBeVisible();
  await expect.poll(() => memdesk.output(['status', '--db', other.name])).toContain('Preparing the store');

  other.exec('COMMIT');
  await write;
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await expect.poll(() => server.api('search', SEARCH)).toMatchObject({ partial: false });
  expect(await memdesk.json(['config', 'get', 'injections.keep_days', '--db', other.name])).toBe(3);
  expect(readdirSync(sandbox.folder).filter((name) => /\.bak|preparing/.test(name))).toHaveLength(1);
});

test('a failure to prepare is shown, reads go on, and the next write finishes the work', async ({
  page,
  serve,
  other,
}) => {
  const server = await serve(other.name);
  other.exec('CREATE TABLE desk_changed (seq, fact_id); COMMIT');
  await page.goto(server.url);
  await expect(page.getByText(/could not be prepared.*desk_changed already exists/)).toBeVisible();
  // Each index was committed by itself, so only the last step is left.
  const { preparing, read_only } = await server.api('status');
  expect({ read_only, total: preparing?.total }).toEqual({ read_only: false, total: (preparing?.done ?? 0) + 1 });
  expect(await server.api('search', SEARCH)).toMatchObject({ total: 1 });

  other.exec('DROP TABLE desk_changed');
  await server.api('editSettings', { body: { 'injections.keep_days': 3 } });
  expect(await server.api('status')).toMatchObject({ preparing: null });
});

test('a bridge recalls while the store is prepared, and stores each turn once it can', async ({ other, sandbox }) => {
  const bridge = spawn(process.execPath, [MEMDESK_BIN, 'bridge', '--db', other.name], { env: sandbox.env });
  const replies = createInterface(bridge.stdout)[Symbol.asyncIterator]();
  const reply = async (): Promise<unknown> => JSON.parse(String((await replies.next()).value));
  const conversation = { session_id: 'later', agent: 'pip', user_peer: 'noor' };
  const send = (request: object): boolean => bridge.stdin.write(`${JSON.stringify({ conversation, ...request })}\n`);
  const turn = { method: 'capture', user: 'Hello', assistant: 'Hi', deadline_ms: 60_000 };

  send({ id: 1, ...turn, turn_id: 'patient' });
  send({ id: 2, ...turn, turn_id: 'hasty', deadline_ms: 0 });
  expect(await reply()).toMatchObject({ id: 2, error: { code: 'busy' } });
  send({ id: 3, method: 'recall', query: 'Where do I live?' });
  expect(await reply()).toMatchObject({ id: 3, result: { text: expect.stringContaining('Utrecht') } });

  other.exec('COMMIT');
  expect(await reply()).toMatchObject({ id: 1, result: { message_ids: [5, 6] } });
  send({ id: 4, ...turn, turn_id: 'hasty' });
  expect(await reply()).toMatchObject({ id: 4, result: { message_ids: [7, 8] } });
  bridge.stdin.end();
  await once(bridge, 'close');
});

test('an MCP server answers a reading tool while a writing one waits for the store', async ({ other, sandbox }) => {
  const client = new Client({ name: 'test', version: '1' });
  const args = [MEMDESK_BIN, 'mcp', '--db', other.name, '--agent', 'pip', '--user', 'noor'];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: sandbox.folder, stderr: 'ignore' }),
  );
  const write = client.callTool({ name: 'memory_conclude', arguments: { content: 'Noor bakes rye bread' } });
  expect(await client.callTool({ name: 'memory_search', arguments: { query: 'Utrecht' } })).toMatchObject({
    structuredContent: { results: [{ id: 'home' }] },
  });
  other.exec('COMMIT');
  expect(await write).toMatchObject({ structuredContent: { success: true } });
  await client.close();
});

test('memdesk index completes the index that search and status say is partial', async ({ memdesk, other }) => {
  other.exec(`${MANY_MESSAGES}; COMMIT`);
  const db = ['--db', other.name];
  const searchNote = async (): Promise<string> =>
    (await memdesk.run(['search', 'kilns', '--in', 'messages', ...db])).stderr;
  expect(await searchNote()).toContain(`"memdesk index --db ${other.name}"`);
  expect(await memdesk.output(['status', ...db])).toContain('0 of 1,504 messages');
  expect(await memdesk.json(['index', ...db])).toEqual({
    facts: { done: 1, total: 1 },
    messages: { done: 1504, total: 1504 },
  });
  expect(await searchNote()).toBe('');
});
