import { cpSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { Fact, Message } from '../../shared/schemas/rows.ts';
import { ROOT } from '../setup/commands.js';
import { button } from '../support/dashboard.ts';
import { type ApiServer, test as base, toolResults } from '../support/hermes-agent.ts';
import { program } from '../support/sandbox.ts';
import type { ChatRequest, Reply } from '../support/scripted-model.ts';

const FACT = 'Takes lithium daily';

const test = base.extend<{ db: string; said: () => Promise<string[]>; api: ApiServer }>({
  db: async ({ hermes, memdesk }, provide) => {
    await memdesk.output(['install-shim']);
    const config = join(hermes.home, 'config.yaml');
    writeFileSync(
      config,
      JSON.stringify({ ...JSON.parse(readFileSync(config, 'utf8')), memory: { provider: 'memdesk' } }),
    );
    const call = { id: 1, method: 'tool', name: 'memory_conclude', args: { content: FACT }, deadline_ms: 60_000 };
    const db = join(hermes.home, 'memory/local_memory.sqlite');
    const conversation = { session_id: 'earlier', agent: 'default' };
    await memdesk.output(['bridge', '--db', db], { input: `${JSON.stringify({ ...call, conversation })}\n` });
    await provide(db);
  },
  api: async ({ hermes, db: _made }, provide) => {
    const api = await hermes.serveApi();
    await provide(api);
    await api.stop();
  },
  said: ({ memdesk, db: _made }, provide) =>
    provide(async () => {
      const messages = await memdesk.json<Message[]>(['messages']);
      return messages.flatMap(({ role, peer_id, content }) => (role === 'user' ? `${peer_id}: ${content}` : []));
    }),
});

test.describe.configure({ timeout: 300_000 });

/** Makes these calls one after another. */
const calling =
  (...calls: Exclude<Reply, string>[]) =>
  (request: ChatRequest): Reply =>
    calls[toolResults(request).length] ?? 'Done.';

const resultsOf = (requests: ChatRequest[]): unknown[] => requests.map(toolResults).at(-1) ?? [];
const lastTurn = ([request]: ChatRequest[]): string => request?.messages.at(-1)?.content ?? '';

test('behind a chat front end, memory waits for the owner to say that it is theirs, and then every turn has it', async ({
  hermes,
  model,
  memdesk,
  db,
  said,
  api,
  serve,
  page,
}) => {
  const refused = await api.ask(['What do I take?'], calling({ tool: 'memory_search', args: { query: 'lithium' } }));
  expect(JSON.stringify(refused)).not.toContain(FACT);
  expect(resultsOf(refused)).toEqual([{ success: false, error: expect.stringContaining('owner.platforms') }]);
  await expect.poll(said).toEqual(['api_server-group-unattributed: What do I take?']);
  expect(await memdesk.output(['doctor'])).toContain('memdesk config set owner.platforms api_server');

  await page.goto((await serve(db)).urlOf('/review'));
  await expect(page.getByText('api_server does not say who is writing')).toBeVisible();
  await button(page, 'Only I use it').dblclick();
  await expect(page.getByText('api_server now gets your memory').first()).toBeVisible();
  await expect(page.getByText('does not say who is writing')).toBeHidden();
  expect(await memdesk.output(['doctor'])).not.toContain('api_server');

  const turns = ['Hello there', 'Hello.', 'Plan my week', 'Shall I?', 'yes'];
  for (const length of [1, 3, 5])
    expect(lastTurn(await api.ask(turns.slice(0, length), () => 'Fine.'))).toContain(FACT);
  await expect
    .poll(async () => (await said()).slice(1))
    .toEqual(['Hello there', 'Plan my week', 'yes'].map((text) => `cli-default: ${text}`));
  expect(hermes.destinations()).toEqual([model.address]);
});

test("a chat's request has few tools, and the others can still be called", async ({ hermes, db: _made }) => {
  const { requests } = await hermes.chat(
    'Tidy your memory.',
    calling(
      { tool: 'memory_more', args: {} },
      { tool: 'memory_more', args: { tool: 'memory_build_consolidation_packet', args: {} } },
      // Hermes would take these for memory_conclude and memory_search.
      { tool: 'memory_consolidate', args: {} },
      { tool: 'memory_share', args: { fact_id: 'none', share: 'global' } },
    ),
  );
  const sent = requests[0]?.tools?.filter((tool) => tool.function.name.startsWith('memory_'));
  expect(sent).toHaveLength(8);
  expect(JSON.stringify(sent).length).toBeLessThanOrEqual(5_000);
  const [listed, packet, plan, shared] = resultsOf(requests);
  expect(listed).toMatchObject({ tools: expect.arrayContaining([expect.objectContaining({ name: 'memory_claim' })]) });
  expect(JSON.stringify(packet)).toContain(FACT);
  expect([plan, shared]).toMatchObject([{ plan: {} }, { error: expect.stringContaining('You have no fact "none"') }]);
});

test("with Hermes' write approval on, a conclusion waits here and a built-in write waits there", async ({
  hermes,
  memdesk,
  db,
  said,
  api,
  serve,
  page,
}) => {
  await hermes.output(['config', 'set', 'memory.write_approval', 'true']);
  await memdesk.output(['config', 'set', 'owner.platforms', 'api_server']);
  // In a terminal Hermes would ask at once.
  const script = calling(
    { tool: 'memory_conclude', args: { content: 'Prefers trains' } },
    { tool: 'memory', args: { action: 'add', target: 'user', content: 'Prefers trains' } },
  );
  const requests = await api.ask(['I prefer trains.'], script);
  expect(resultsOf(requests)).toMatchObject([{ status: 'pending_review' }, { staged: true }]);
  await expect.poll(said).toEqual(['cli-default: I prefer trains.']);
  expect((await memdesk.json<Fact[]>(['facts'])).map(({ content }) => content)).toEqual([FACT]);
  expect(await memdesk.output(['status'])).toContain('1 write waiting in Hermes: send it /memory pending');

  await page.goto((await serve(db)).urlOf('/settings'));
  await expect(page.getByText('1 write waits for your approval in Hermes. Send it /memory pending')).toBeVisible();
  await expect(page.getByRole('group', { name: 'Review policy' }).first()).toContainText('memory.write_approval');
});

test("the prompt of a kanban worker or of another program is not stored as the owner's", async ({ hermes, said }) => {
  const runs = [
    await hermes.chat('Summarise the backlog', () => 'Done.', [], { HERMES_KANBAN_TASK: 't_1a2b3c4d' }),
    await hermes.chat('Translate this file', () => 'Done.', ['--source', 'tool']),
  ];
  for (const { requests } of runs) expect(JSON.stringify(requests)).toContain(FACT);
  expect(await said()).toEqual([]);
});

test('a home that a container has under another path keeps its memory', async ({ hermes, memdesk, sandbox, said }) => {
  // Memdesk is installed inside the home, which then moves, and the Node that installed it is not there either.
  const [host, inside] = [join(sandbox.folder, 'host'), 'memdesk/dist/server/memdesk.js'];
  renameSync(hermes.home, host);
  mkdirSync(join(host, 'memdesk'));
  for (const name of ['dist/server', 'package.json'])
    cpSync(join(ROOT, name), join(host, 'memdesk', name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(host, 'memdesk/node_modules'), 'junction');
  await program(sandbox, process.execPath, join(host, inside)).output(['install-shim', '--hermes-home', host]);
  renameSync(host, hermes.home);
  const record = join(hermes.home, 'plugins/memdesk/installation.json');
  writeFileSync(record, JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), node: join(host, 'node') }));

  expect(lastTurn((await hermes.chat('What do I take?', () => 'Lithium.')).requests)).toContain(FACT);
  expect(await said()).toEqual(['cli-default: What do I take?']);
  expect((await memdesk.run(['doctor'])).code).toBe(0);

  renameSync(join(hermes.home, 'memdesk'), join(sandbox.folder, 'outside'));
  expect(await hermes.output(['memory', 'status'])).toContain('install Memdesk inside the container');
  expect((await memdesk.run(['doctor', '--fix'])).stdout).toContain('Run "memdesk install-shim" where Hermes runs');
});
