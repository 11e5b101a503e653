import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect } from '@playwright/test';
import { GitRepo } from '../../server/testing/git-repo.ts';
import { expectAccessibleWideAndNarrow } from '../support/browsing.ts';
import { test as base, button, change, press } from '../support/dashboard.ts';
import { MEMDESK_BIN } from '../support/fixtures.ts';
import { program } from '../support/sandbox.ts';

interface Agents {
  db: string;
  /** Connects the official client to a new process. */
  start: (commandLine: string[]) => Promise<Client>;
  connect: (...flags: string[]) => Promise<Client>;
}

const test = base.extend<Agents>({
  db: ({ sandbox }, provide) => provide(join(sandbox.folder, "the owner's store.sqlite")),
  start: async ({ sandbox }, provide) => {
    const env = Object.fromEntries(Object.entries(sandbox.env).map(([name, value]) => [name, value ?? '']));
    const clients: Client[] = [];
    await provide(async ([command = '', ...args]) => {
      const client = new Client({ name: 'test', version: '1' });
      clients.push(client);
      await client.connect(new StdioClientTransport({ command, args, env }));
      return client;
    });
    await Promise.all(clients.map((client) => client.close()));
  },
  connect: ({ start, db }, provide) =>
    provide((...flags) =>
      start([process.execPath, MEMDESK_BIN, 'mcp', '--db', db, '--agent', 'pip', '--user', 'noor', ...flags]),
    ),
});

async function call<Result>(client: Client, name: string, args: Record<string, unknown> = {}): Promise<Result> {
  const { structuredContent, content, isError } = await client.callTool({ name, arguments: args });
  expect(structuredContent).toMatchObject({ success: true });
  expect({ content, isError }).toEqual({
    content: [{ type: 'text', text: JSON.stringify(structuredContent) }],
    isError: false,
  });
  return structuredContent as Result;
}

async function contextOf(client: Client): Promise<string> {
  return (await call<{ context: string }>(client, 'memory_context', { query: 'bread and opera' })).context;
}

test('a client reflects and proposes, and its next run is told only what a person approved', async ({
  page,
  memdesk,
  serve,
  connect,
  db,
}) => {
  const client = await connect();
  await memdesk.output(['--db', db, 'config', 'set', 'review.policy', 'strict']);
  const say = async (user: string): Promise<number[]> =>
    (
      await call<{ message_ids: number[] }>(client, 'memory_record_turn', { user, assistant: 'Good to know.' })
    ).message_ids.slice(0, 1);
  const facts = [
    { content: 'Noor bakes rye bread', evidence_message_ids: await say('I bake rye bread on Sundays.') },
    { content: 'Noor adores opera', evidence_message_ids: await say('Opera is fine in small doses.') },
  ];

  type Plan = { plan: { packets: { session: { id: string } }[] } };
  const [packet] = (await call<Plan>(client, 'memory_build_reflection_packets', { min_messages: 1 })).plan.packets;
  const patch = {
    session_id: packet?.session.id,
    observer_peer_id: 'pip',
    new_candidate_facts: facts.map((fact) => ({ ...fact, subject_peer_id: 'noor' })),
  };
  expect(await call(client, 'memory_apply_reflection_patch', { packet, patch, apply: true })).toMatchObject({
    status: 'pending_review',
  });
  expect(await contextOf(client)).not.toMatch(/rye|opera/i);
  await client.close();

  await page.goto((await serve(db)).url);
  await expect(change(page, 'rye bread')).toContainText('I bake rye bread on Sundays.');
  await button(change(page, 'opera'), 'Skip').click();
  await button(page, 'Apply 1').click();
  await expect(page.getByRole('heading', { name: 'Nothing is waiting' })).toBeVisible();

  const context = await contextOf(await connect());
  expect(context).toContain('Noor bakes rye bread');
  expect(context).not.toMatch(/opera/i);
});

test('a held conclusion says what it rests on, until its turn is recorded', async ({
  page,
  memdesk,
  serve,
  connect,
  db,
}) => {
  const client = await connect();
  await memdesk.output(['--db', db, 'config', 'set', 'review.policy', 'strict']);
  await call(client, 'memory_conclude', { content: 'Noor keeps two kilns' });
  await page.goto((await serve(db)).url);
  await expect(change(page, 'two kilns')).toContainText('No evidence');

  await call(client, 'memory_record_turn', { user: 'We keep two kilns in the studio.' });
  await page.reload();
  await expect(change(page, 'two kilns')).toContainText('We keep two kilns in the studio.');
  await expect(change(page, 'two kilns')).not.toContainText('No evidence');
});

test('the core tools say which of them only read, and all the tools add maintenance', async ({ connect }) => {
  const core = await connect();
  const { tools } = await core.listTools();
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]))).toEqual({
    memory_get_card: true,
    memory_set_card: false,
    memory_search: true,
    memory_context: true,
    memory_conclude: false,
    memory_build_reflection_packets: true,
    memory_apply_reflection_patch: false,
    memory_search_messages: true,
    memory_share: false,
    memory_claim: false,
    memory_release: false,
    memory_build_second_look_packet: true,
    memory_apply_second_look_patch: false,
    memory_correct: false,
    memory_record_turn: false,
  });
  expect(core.getInstructions()).toContain('pending_review');
  expect(JSON.stringify(await core.getPrompt({ name: 'maintenance' }))).toContain('--tools all');

  const all = await connect('--tools', 'all');
  const listed = (await all.listTools()).tools;
  for (const { annotations } of listed)
    expect(annotations).toMatchObject({ destructiveHint: false, openWorldHint: false });
  const asked = JSON.stringify(await all.getPrompt({ name: 'maintenance' })).match(/memory_\w+/g);
  expect(asked).toContain('memory_build_peer_review_packet');
  expect(listed.map(({ name }) => name)).toEqual(expect.arrayContaining(asked ?? []));
});

test("a model's loose arguments are understood, and wrong ones are explained", async ({ connect }) => {
  const client = await connect();
  expect(await call(client, 'memory_search', { query: 'kilns', limit: '3', peer: null })).toMatchObject({
    results: [],
  });
  expect(await client.callTool({ name: 'memory_search', arguments: { query: ' ' } })).toMatchObject({
    isError: true,
    structuredContent: { success: false, error: expect.stringContaining('must not be blank') },
  });
});

test('the server checks its flags before it makes a store, and ends quietly with its input', async ({
  memdesk,
  sandbox,
  db,
}) => {
  const mcp = ['mcp', '--db', db, '--agent', 'pip'];
  expect(await memdesk.run([...mcp, '--repo', sandbox.write('notes.txt', '')])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('is not a folder'),
  });
  expect(await memdesk.run([...mcp, '--user', ' '])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('blank'),
  });
  expect(await memdesk.run([...mcp, '--repo', sandbox.folder])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is not a git repository'),
  });
  expect(existsSync(db)).toBe(false);
  expect(await memdesk.run(mcp)).toMatchObject({ code: 0, stdout: '' });
  expect(existsSync(db)).toBe(true);
});

test('a client in a repository finds its sources, which the operator can search and remove', async ({
  connect,
  memdesk,
  sandbox,
  db,
}) => {
  const repo = new GitRepo(join(sandbox.folder, 'bakery')).commit('Start', {
    'CLAUDE.md': '# Dough\n\nProof the rye overnight.\n',
  });
  const passage = { kind: 'repository', content: 'Proof the rye overnight.', source: 'CLAUDE.md:3' };
  const client = await connect('--repo', repo.folder);
  await expect
    .poll(() => call(client, 'memory_search', { query: 'rye' }))
    .toMatchObject({ results: [passage], partial: false });
  await client.close();

  const json = (...words: string[]): Promise<unknown> => memdesk.json([...words, '--db', db]);
  expect(await json('import', 'repo', repo.commit('Buy spelt').folder)).toMatchObject({ commits: 2, passages: 3 });
  expect(await json('search', 'rye', '--repo', 'bakery')).toMatchObject([passage]);
  expect(await memdesk.run(['doctor', '--db', db])).toMatchObject({ code: 0 });
  await json('import', 'repo', repo.folder, '--remove');
  expect(await memdesk.run(['search', 'rye', '--repo', repo.folder, '--db', db])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has not been imported'),
  });
});

test('an empty queue leads to configuration that connects a client to this store', async ({
  page,
  context,
  memdesk,
  sandbox,
  serve,
  start,
  db,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await memdesk.output(['--db', db, 'init']);
  const server = await serve(db);
  await page.goto(server.url);
  await page.getByRole('link', { name: 'Connect an agent' }).click();
  const section = page.getByRole('group', { name: 'Connect an agent' });
  await expect(button(section, 'Connect Hermes')).toBeInViewport();
  expect((await server.api('connections')).install_shim).toMatch(/^memdesk install-shim --db .*store\.sqlite/);

  async function copied(name: string, agent: string): Promise<string> {
    await section.getByRole('tab', { name }).click();
    await button(section.getByRole('tabpanel', { name }), 'Copy').click();
    const clipboard = (): Promise<string> => page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(clipboard).toContain(agent);
    return clipboard();
  }
  const commandLine = (agent: string): string[] => [process.execPath, MEMDESK_BIN, 'mcp', '--agent', agent, '--db', db];

  // The page has a button for these two, and the route still has their text.
  const [claudeText = '', , codexText = ''] = (await server.api('connections')).clients.map(({ text }) => text);
  if (process.platform !== 'win32') {
    const script = `claude() { printf '%s\\n' "$@"; }; ${claudeText}`;
    const words = (await program(sandbox, 'sh', '-c').output([script])).trim().split('\n');
    expect(words.slice(words.indexOf('--') + 1)).toEqual(commandLine('claude-code'));
  }
  expect(JSON.parse(await copied('OpenCode', 'opencode'))).toMatchObject({
    mcp: { memdesk: { type: 'local', command: commandLine('opencode') } },
  });
  const codex = /^\[mcp_servers\.memdesk\]\ncommand = (.+?)\nargs = (.+)$/s.exec(codexText);
  expect(codex?.slice(1).flatMap((value): unknown => JSON.parse(value))).toEqual(commandLine('codex'));

  type Cursor = { mcpServers: { memdesk: { command: string; args: string[] } } };
  const { command, args } = (JSON.parse(await copied('Cursor', 'cursor')) as Cursor).mcpServers.memdesk;
  await call(await start([command, ...args]), 'memory_record_turn', { user: 'Hello there.', assistant: 'Hello.' });
  await expect(page.getByRole('group', { name: 'Agents' })).toContainText(/cursor.*Last contact/);
  await expectAccessibleWideAndNarrow(page);
});

test("the demo's configuration does not name its throwaway store", async ({ demo }) => {
  const { install_shim, clients } = await demo.api('connections');
  expect(install_shim).toBe('memdesk install-shim');
  expect(clients.map(({ text }) => text.includes('--db'))).toEqual([false, false, false, false]);
});

test('the capture settings are saved, and an empty number of days is not taken for none', async ({ page, demo }) => {
  await page.goto(demo.urlOf('/settings'));
  for (const box of [/credentials/, /MEMORY\.md/, /subagents/]) await page.getByRole('checkbox', { name: box }).click();
  const days = page.getByLabel('Days');
  await days.fill('');
  await press(page, 'Enter');
  await expect(page.getByRole('alert')).toHaveText('The number of days must be a whole number from 0 to 3,650.');
  await days.fill('7');
  await press(page, 'Enter');
  await expect
    .poll(async () => (await demo.api('settings')).settings)
    .toMatchObject({
      'capture.redact': false,
      'mirror.enabled': false,
      'episodes.enabled': false,
      'injections.keep_days': 7,
    });
});

test('a client corrects what it was told, before or after it records the turn', async ({ connect }) => {
  const client = await connect();
  const record = (user: string): Promise<unknown> => call(client, 'memory_record_turn', { user });
  for (const content of ['Lives in Leeds', 'Takes 10 mg of lisinopril daily', 'Is on a trip to Rome'])
    await call(client, 'memory_conclude', { content });
  await record('I live in Leeds, take 10 mg of lisinopril daily, and am on a trip to Rome.');

  await record("I don't live in Leeds any more, I'm in Oslo.");
  const replies = [
    await call(client, 'memory_conclude', { content: 'Lives in Oslo', replaces: 'lives in Leeds' }),
    await call(client, 'memory_correct', {
      fact: 'Takes 10 mg of lisinopril daily',
      content: 'Takes 20 mg of lisinopril daily',
    }),
    await call(client, 'memory_correct', { fact: 'Is on a trip to Rome', valid_until: 'now', content: null }),
  ];
  await record("I'm home again, and on 20 mg now.");
  expect(replies).toMatchObject(Array(3).fill({ status: 'applied' }));
  const context = await contextOf(client);
  expect(context.match(/Leeds|Oslo|Rome|\d+ mg/g)?.sort()).toEqual(['20 mg', 'Oslo']);
});
