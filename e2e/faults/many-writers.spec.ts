import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import Database from 'better-sqlite3';
import { Random } from '../bench/generator/random.ts';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import { startBridge } from '../support/bridge.ts';
import { MEMDESK_BIN, test } from '../support/fixtures.ts';
import { consolidation, HOUSEHOLD } from '../support/household.ts';
import { IS_LONG, SEED } from './run-size.ts';
import { numbered, stored } from './stored.ts';

/** The slowest writer makes this many writes, and the others go on until it has. */
const WRITES = IS_LONG ? 60 : 4;
const RACES = IS_LONG ? 100 : 8;
const LONGEST_PAUSE_MS = 60;

/** Stores a text as a fact, or as a fact and a message, and throws unless that is acknowledged. */
type Writer = (content: string) => Promise<unknown>;

if (IS_LONG) test.setTimeout(30 * 60_000);

test('six programs write at once from the first open on, and no write is lost or refused', async ({
  python,
  memdesk,
  serve,
  sandbox,
}) => {
  const db = await python.writeStore(HOUSEHOLD);
  const script = [join(ROOT, 'e2e/python/write_each_line.py'), db, 'chat', 'noor', 'pip'];
  const original = spawn(venvProgram('python'), script, { env: sandbox.env });
  const originalEnded = Promise.all([text(original.stderr), once(original, 'close')]);
  const echoes = createInterface(original.stdout)[Symbol.asyncIterator]();
  const bridges = numbered(2, 'bridge').map((session_id) =>
    startBridge(sandbox, MEMDESK_BIN, db, { session_id, agent: 'pip', user_peer: 'noor' }),
  );
  const mcp = new Client({ name: 'test', version: '1' });
  const args = [MEMDESK_BIN, 'mcp', '--db', db, '--agent', 'pip', '--user', 'noor'];
  const connected = mcp.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  const dashboard = serve(db);

  const writers: Record<string, Writer> = {
    dashboard: async (content) =>
      (await dashboard).api('addFact', { body: { peer: 'noor', observer: 'pip', content } }),
    cli: (content) => memdesk.output(['fact', 'add', content, '--peer', 'noor', '--observer', 'pip', '--db', db]),
    async python(content) {
      original.stdin.write(`${content}\n`);
      if ((await echoes.next()).done) throw new Error((await originalEnded)[0]);
    },
    async mcp(user) {
      await connected;
      const reply = await mcp.callTool({ name: 'memory_record_turn', arguments: { user, assistant: 'Noted.' } });
      expect(reply.structuredContent).toMatchObject({ success: true });
    },
  };
  for (const [index, bridge] of bridges.entries()) {
    writers[`bridge${index}`] = async (user) => {
      await bridge.ask({ method: 'recall', query: user });
      await bridge.ask({ method: 'capture', turn_id: user, user, assistant: 'Noted.', deadline_ms: 30_000 });
    };
  }

  const acknowledged = new Map(Object.keys(writers).map((name) => [name, [] as string[]]));
  const failures: string[] = [];
  const isOver = (): boolean =>
    failures.length > 0 || [...acknowledged.values()].every(({ length }) => length >= WRITES);
  await Promise.all(
    [...acknowledged].map(async ([name, written], index) => {
      const random = new Random(SEED + index);
      while (!isOver()) {
        const content = `Written by ${name} as number ${written.length}`;
        await writers[name]?.(content).then(
          () => written.push(content),
          (error: unknown) => failures.push(`${name}: ${String(error)}`),
        );
        await sleep(random.below(LONGEST_PAUSE_MS));
      }
    }),
  );
  original.stdin.end();
  const [notes] = await Promise.all([Promise.all(bridges.map((bridge) => bridge.end())), originalEnded, mcp.close()]);
  console.log(
    `Writes (seed ${SEED}): ${[...acknowledged].map(([name, { length }]) => `${name} ${length}`).join(', ')}.`,
  );

  expect(failures).toEqual([]);
  expect(notes.join('')).not.toMatch(/lock|busy/i);
  const sentBy = (...names: string[]): string[] => names.flatMap((name) => acknowledged.get(name) ?? []).sort();
  const keptIn = (table: string): string[] =>
    stored(db, `SELECT content FROM ${table} WHERE content LIKE 'Written by %'`).sort();
  expect(keptIn('facts')).toEqual(sentBy('dashboard', 'cli', 'python'));
  expect(keptIn('messages')).toEqual(sentBy('python', 'mcp', 'bridge0', 'bridge1'));
  expect(stored(db, 'SELECT count(*) FROM desk_history')).toEqual([sentBy('dashboard', 'cli').length]);
  await memdesk.output(['doctor', '--db', db]);
});

test('two servers that approve one proposal at once apply it once', async ({ python, serve }) => {
  const db = await python.writeStore(HOUSEHOLD);
  const first = await serve(db);
  const servers = [first, await serve(db)];
  const other = new Database(db);
  const contents = numbered(RACES, 'Noor fired batch');
  for (const [index, content] of contents.entries()) {
    await first.api('propose', { body: consolidation({ new_facts: [{ content, evidence_message_ids: [2] }] }) });
    const id = `p${index + 1}`;
    const { revision } = await first.api('proposal', { params: { id } });
    // Every other race starts behind a held lock, so that both servers have the request before either can act.
    if (index % 2 === 0) other.exec('BEGIN IMMEDIATE');
    const replies = servers.map((server) =>
      server.fetch(`/api/proposals/${id}/approve`, { method: 'POST', body: JSON.stringify({ revision }) }),
    );
    if (other.inTransaction) {
      await Promise.all(servers.map((server) => server.api('status')));
      other.exec('COMMIT');
    }
    expect(new Set((await Promise.all(replies)).map(({ status }) => status))).toEqual(new Set([200, 409]));
  }
  other.close();
  expect(stored(db, `SELECT content FROM facts WHERE id != 'home' ORDER BY rowid`)).toEqual(contents);
  expect(stored(db, 'SELECT proposal_id FROM desk_history ORDER BY seq')).toEqual(contents.map((_, n) => `p${n + 1}`));
});
