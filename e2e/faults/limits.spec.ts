import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect } from '@playwright/test';
import { test as base, MEMDESK_BIN } from '../support/fixtures.ts';
import type { Sandbox } from '../support/sandbox.ts';

const MB = 1024 * 1024;
const PAIR = { subject_peer_id: 'noor', observer_peer_id: 'pip' };
const conversation = { session_id: 'chat', agent: 'pip', user_peer: 'noor' };

const many = (count: number, text: string): string[] => Array.from({ length: count }, (_, index) => `${text} ${index}`);
const consolidation = (body: object): string => JSON.stringify({ ...PAIR, ...body });
const withRaw = (key: string, json: string): string => consolidation({ [key]: 0 }).replace(':0', `:${json}`);

/** Consolidation patches, each with the limit that its refusal must name. */
const oversized = (): [string, string][] => [
  ['5 MB', consolidation({ reason: 'x'.repeat(6 * MB) })],
  ['10,000', consolidation({ new_facts: many(10_001, 'Fact').map((content) => ({ content })) })],
  ['32 levels', withRaw('new_facts', '['.repeat(2 * MB) + ']'.repeat(2 * MB))],
  ['250,000', withRaw('card_replace', `[${'{},'.repeat(1.5 * MB)}{}]`)],
  ['4,000', consolidation({ new_facts: [{ content: 'x'.repeat(4 * MB) }] })],
  ['4,000', consolidation({ card_replace: ['x'.repeat(4 * MB)] })],
  ['200', consolidation({ card_replace: many(201, 'Line') })],
  // Within every limit, but each value is an error.
  ['must be a number', consolidation({ new_facts: [{ content: 'Tea', evidence_message_ids: many(20_000, 'x') }] })],
];

const test = base.extend<{ db: string }>({
  db: async ({ sandbox, memdesk }, provide) => {
    sandbox.env.NODE_OPTIONS = '--max-old-space-size=192';
    const db = join(sandbox.folder, 'store.sqlite');
    const turn = { id: 1, method: 'capture', conversation, turn_id: 'first', user: 'I like tea', assistant: 'Noted' };
    await memdesk.output(['bridge', '--db', db], { input: JSON.stringify(turn) });
    await provide(db);
  },
});

/** A process that answers each line with a line. */
function converse(sandbox: Sandbox, args: string[]) {
  const child = spawn(process.execPath, [MEMDESK_BIN, ...args], {
    env: sandbox.env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (text: string | Buffer): Promise<unknown> => new Promise((sent) => child.stdin.write(text, sent));
  return {
    send,
    /** More than the process has memory for, with no line break. */
    async flood() {
      const part = Buffer.alloc(MB, 'x');
      for (let count = 0; count < 256; count += 1) await send(part);
    },
    async ask(line: string): Promise<string> {
      await send(`${line}\n`);
      return String((await replies.next()).value);
    },
    async end(): Promise<unknown[]> {
      child.stdin.end();
      return once(child, 'close');
    },
  };
}

test('the command line names each limit, for a file and for stdin', async ({ db, memdesk, sandbox }) => {
  const patches = oversized();
  const files = patches.map(([, patch], index) => sandbox.write(`${index}.json`, patch));
  const { code, stdout } = await memdesk.run(
    ['propose', '--db', db, '--type', 'consolidation', '--json', ...files, '-'],
    { input: Buffer.alloc(64 * MB, '[') },
  );
  expect(code).toBe(1);
  const refusals = (JSON.parse(stdout) as { errors: string[] }[]).map(({ errors }) => errors[0]);
  expect(refusals).toEqual([...patches.map(([limit]) => limit), '5 MB'].map((limit) => expect.stringContaining(limit)));
});

test('the server names each limit, and goes on answering', async ({ db, serve }) => {
  const server = await serve(db);
  const session_summary = { content: 'x'.repeat(4 * MB), covered_from_message_id: 1, covered_to_message_id: 2 };
  const reflection = JSON.stringify({ session_id: 'chat', observer_peer_id: 'pip', session_summary });
  for (const [limit, body] of [...oversized(), ['20,000', reflection] as const]) {
    const type = body === reflection ? 'reflection' : 'consolidation';
    const reply = await server.fetch(`/api/proposals?type=${type}`, { method: 'POST', body });
    expect([413, 422], limit).toContain(reply.status);
    expect((await reply.text()).slice(0, 500)).toContain(limit);
  }
  const found = await server.api('search', { query: { in: 'messages', q: `tea ${'of the '.repeat(100_000)}` } });
  expect(found.total).toBe(1);
});

test('the bridge names each limit, outlasts an endless line, and cuts a long message', async ({
  db,
  sandbox,
  memdesk,
}) => {
  const bridge = converse(sandbox, ['bridge', '--db', db]);
  const request = (fields: object): string => JSON.stringify({ conversation, ...fields, id: 7, deadline_ms: 60_000 });
  for (const [limit, patch] of oversized()) {
    const call = request({ method: 'tool', name: 'memory_apply_consolidation_patch', args: { packet: {}, patch: 0 } });
    const reply = await bridge.ask(call.replace('"patch":0', `"patch":${patch}`));
    expect(reply.startsWith('{"id":7,') && reply.includes(limit), `${limit}: ${reply.slice(0, 200)}`).toBe(true);
  }
  await bridge.send('{"method":"recall","query":"');
  await bridge.flood();
  expect(await bridge.ask('", "id": 8, "deadline_ms": 5000.0}')).toMatch(/^\{"id":8,.*32 MB/);

  const long = 'tea and figs '.repeat(MB / 2);
  expect(await bridge.ask(request({ method: 'capture', turn_id: 'long', user: long, assistant: 'Noted' }))).toContain(
    '[3,4]',
  );
  const recalled = JSON.parse(await bridge.ask(request({ method: 'recall', query: long }))) as {
    result: { text: string };
  };
  expect(recalled.result.text.length).toBeLessThan(10_000);
  expect(await bridge.end()).toEqual([0, null]);
  const stored = await memdesk.json<{ content: string }[]>(['messages', '--db', db]);
  expect(Math.max(...stored.map(({ content }) => content.length))).toBe(MB);
});

test('the MCP server names each limit, and outlasts an endless line', async ({ db, sandbox }) => {
  const mcp = converse(sandbox, ['mcp', '--db', db, '--agent', 'pip', '--user', 'noor', '--tools', 'all']);
  const request = (method: string, params: object): string => JSON.stringify({ jsonrpc: '2.0', id: 7, method, params });
  await mcp.ask(
    request('initialize', {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'test', version: '1' },
    }),
  );
  for (const [limit, patch] of oversized()) {
    const call = request('tools/call', {
      name: 'memory_apply_consolidation_patch',
      arguments: { packet: {}, patch: 0 },
    });
    const reply = await mcp.ask(call.replace('"patch":0', `"patch":${patch}`));
    expect(reply.includes('"id":7') && reply.includes(limit), `${limit}: ${reply.slice(0, 200)}`).toBe(true);
  }
  await mcp.send('{"jsonrpc":"2.0","id":8,"method":"tools/call","params":"');
  await mcp.flood();
  expect(await mcp.ask('"}')).toMatch(/"id":8,.*32 MB/);
  expect(
    await mcp.ask(request('tools/call', { name: 'memory_search_messages', arguments: { query: 'tea' } })),
  ).toContain('I like tea');
  expect(await mcp.end()).toEqual([0, null]);
});
