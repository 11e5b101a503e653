import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect as baseExpect } from '@playwright/test';
import Database from 'better-sqlite3';
import { GitRepo } from '../../server/testing/git-repo.ts';
import type { Fact, Message, Peer } from '../../shared/schemas/rows.ts';
import { test as base } from '../support/fixtures.ts';
import { type Hooks, type PluginHost, startPluginHost } from '../support/plugin-host.ts';

const expect = baseExpect.configure({ timeout: 60_000 });
const FACT = 'Drinks rooibos 🍵 at the café';

const test = base.extend<{ home: string; host: PluginHost; chat: Hooks; said: () => Promise<string[]> }>({
  home: ({ sandbox }, provide) => provide(sandbox.env.HERMES_HOME ?? ''),
  host: async ({ sandbox, memdesk, home, python: _skipsWithoutPython }, provide) => {
    await memdesk.output(['install-shim']);
    const host = startPluginHost(sandbox, home);
    await provide(host);
    if (host.process.killed) return;
    const { children } = await host.state();
    for (const pid of children.filter(isRunning)) process.kill(pid, 'SIGKILL');
    host.process.kill('SIGKILL');
    await expect.poll(() => children.filter(isRunning)).toEqual([]);
  },
  chat: async ({ host, home }, provide) => provide(await conversation(host, home, 'first')),
  said: ({ memdesk }, provide) =>
    provide(async () => (await memdesk.json<Message[]>(['messages'])).map(({ content }) => content.slice(0, 20))),
});

test.skip(process.platform !== 'linux', 'These tests freeze processes and read /proc.');
test.slow();

async function tool(chat: Hooks, name: string, args: object): Promise<{ success: boolean; error?: string }> {
  return JSON.parse(await chat('handle_tool_call', [name, args])) as { success: boolean };
}

/** A conversation whose bridge is up and whose store holds one fact. */
async function conversation(host: PluginHost, hermes_home: string, session: string): Promise<Hooks> {
  const chat = host.agent(session);
  await chat('initialize', [session], { hermes_home, platform: 'cli', agent_identity: 'default' });
  expect(await tool(chat, 'memory_conclude', { content: FACT })).toMatchObject({ success: true });
  return chat;
}

const recall = (chat: Hooks): Promise<string> => chat('prefetch', ['What do I drink?']);

function isRunning(pid: number): boolean {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}

test('an instance that is only listed has its tools and starts no process', async ({ host }) => {
  const idle = host.agent('idle');
  expect(await idle('is_available')).toBe(true);
  expect(await idle('system_prompt_block')).toMatch(/^# Local Memory\n/);
  expect(await idle('get_tool_schemas')).toContainEqual(expect.objectContaining({ name: 'memory_conclude' }));
  expect(await recall(idle)).toBe('');
  await idle('shutdown');
  expect(await host.state()).toMatchObject({ children: [], threads: 1 });
});

test('agents share a child that opens no socket, and the last to leave ends it', async ({ host, home, chat, said }) => {
  const second = await conversation(host, home, 'second');
  const parts = [
    { type: 'text', text: 'Look ☕' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
  ];
  await chat('sync_turn', [parts, null]);
  await chat('shutdown');
  expect(await said()).toEqual(['Look ☕\n[image]']);
  await expect.poll(() => recall(second)).toContain(FACT);

  const descriptors = `/proc/${await host.child()}/fd`;
  const opened = readdirSync(descriptors).flatMap((name) => {
    try {
      return readlinkSync(join(descriptors, name));
    } catch {
      return [];
    }
  });
  expect(opened).toContain(join(home, 'memory/local_memory.sqlite'));
  expect(opened.filter((target) => target.startsWith('socket:'))).toEqual([]);

  await second('shutdown');
  expect(await host.state()).toEqual({ children: [], threads: 1, socket_events: [] });
});

test('a fact is sent once, and again after compression, an undo or a reset', async ({ host, home, chat }) => {
  for (const kwargs of [{ reason: 'compression' }, { rewound: true }, { reset: true }]) {
    await expect.poll(() => recall(chat)).toContain(FACT);
    expect(await recall(chat)).not.toContain(FACT);
    await chat('on_session_switch', ['first'], kwargs);
  }
  await chat('shutdown');

  const resumed = await conversation(host, home, 'first');
  await expect.poll(() => recall(resumed)).toContain(FACT);
});

test('a rebuilt agent is told again only if its history was shortened', async ({ host, home, chat }) => {
  await chat('on_turn_start', [1, 'What do I drink?']);
  await expect.poll(() => recall(chat)).toContain(FACT);
  const rebuiltAtTurnTwo = async (name: string): Promise<Hooks> => {
    const rebuilt = host.agent(name);
    await rebuilt('initialize', ['first'], { hermes_home: home, agent_identity: 'default' });
    await rebuilt('on_turn_start', [2, 'What do I drink?']);
    return rebuilt;
  };
  expect(await recall(await rebuiltAtTurnTwo('after eviction'))).not.toContain(FACT);
  const undone = await rebuiltAtTurnTwo('after undo');
  await expect.poll(() => recall(undone)).toContain(FACT);
});

test('a child killed mid-conversation loses and doubles no turn', async ({ host, chat, said }) => {
  for (const turn of ['one', 'two', 'three']) {
    await expect.poll(async () => (await tool(chat, 'memory_get_card', {})).success).toBe(true);
    process.kill(await host.child(), 'SIGKILL');
    await chat('sync_turn', [`ask ${turn}`, `answer ${turn}`]);
  }
  await expect.poll(() => recall(chat)).toContain(FACT);
  await expect.poll(said).toEqual(['ask one', 'answer one', 'ask two', 'answer two', 'ask three', 'answer three']);
});

test('a frozen child with a full pipe costs a turn its memory, and is replaced', async ({ host, chat, said }) => {
  await expect.poll(() => recall(chat)).toContain(FACT);
  const frozen = await host.child();
  process.kill(frozen, 'SIGSTOP');
  expect(await chat('prefetch', ['drink '.repeat(50_000)])).toBe('');
  await expect.poll(() => isRunning(frozen)).toBe(false);
  // The missed turn may have been logged as sent, so everything goes again.
  await expect.poll(() => recall(chat)).toContain(FACT);

  process.kill(await host.child(), 'SIGSTOP');
  await chat('sync_turn', ['long '.repeat(50_000), 'noted']);
  await chat('sync_turn', ['short', 'noted too']);
  await expect.poll(said).toEqual(['long '.repeat(4), 'noted', 'short', 'noted too']);
});

test('a turn too long for one request is cut, not lost', async ({ chat, said }) => {
  await chat('sync_turn', ['茶 '.repeat(5_000_000), 'noted']);
  await expect.poll(said).toEqual(['茶 '.repeat(10), 'noted']);
});

test('a turn whose confirmation was lost is not stored again', async ({ chat, said }) => {
  await chat('lose_next_confirmation');
  await chat('sync_turn', ['ask', 'answer']);
  await chat('sync_turn', ['ask', 'the same?']);
  await expect.poll(said).toEqual(['ask', 'answer', 'ask', 'the same?']);
});

test('turns wait for a write lock that is held at the start', async ({ host, home, memdesk, said }) => {
  const { db_path } = await memdesk.json<{ db_path: string }>(['init']);
  const holder = new Database(db_path).exec('BEGIN IMMEDIATE');
  const chat = host.agent('locked');
  await chat('initialize', ['locked'], { hermes_home: home });
  await chat('sync_turn', ['ask one', 'answer one']);
  await chat('sync_turn', ['ask two', 'answer two']);
  await chat('shutdown');
  expect(await said()).toEqual([]);

  holder.exec('ROLLBACK').close();
  await chat('sync_turn', ['ask three', 'answer three']);
  await expect.poll(said).toEqual(['ask one', 'answer one', 'ask two', 'answer two', 'ask three', 'answer three']);
});

test('without its program the chat goes on, and a new install stores what was said', async ({
  host,
  home,
  memdesk,
  said,
}) => {
  const file = join(home, 'plugins/memdesk/installation.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), script: `${home}/x` }));
  await memdesk.output(['init']);
  const chat = host.agent('orphan');
  expect(await chat('is_available')).toBe(false);
  await chat('initialize', ['orphan'], { hermes_home: home });
  expect(await recall(chat)).toBe('');
  expect(await tool(chat, 'memory_get_card', {})).toEqual({
    success: false,
    error: expect.stringContaining('memdesk install-shim'),
  });
  await chat('sync_turn', ['ask', 'answer']);

  await memdesk.output(['install-shim']);
  await expect.poll(said).toEqual(['ask', 'answer']);
});

test("a bot's words are not the owner's, whichever way Hermes says who wrote them", async ({ chat, memdesk }) => {
  await chat('on_turn_start', [1, 'What do I drink?'], { author_id: '77', author_name: 'Relay', author_is_bot: true });
  expect(await recall(chat)).not.toContain(FACT);
  await chat('sync_turn', ['What do I drink?', '']);
  await chat('sync_turn', ['Build passed', ''], { turn_author: { id: null, name: 'CI', is_bot: true } });
  await chat('sync_turn', ['Review this', ''], { turn_author: { id: 'bot:coder', name: 'Coder', is_bot: true } });
  await chat('sync_turn', ['Thanks all', '']);
  await chat('shutdown');
  const kinds = new Map((await memdesk.json<Peer[]>(['peers'])).map(({ id, kind }) => [id, kind]));
  expect(
    (await memdesk.json<Message[]>(['messages'])).map(({ peer_id }) => `${peer_id} ${kinds.get(peer_id)}`),
  ).toEqual(['cli-77 ai', 'cli-bots ai', 'bot-coder ai', 'cli-default human']);
});

test('a scheduled job is sent every tool, and a profile can choose otherwise', async ({ host, home }) => {
  const countFor = async (platform: string, tools?: string): Promise<number> => {
    writeFileSync(join(home, 'memdesk.json'), JSON.stringify({ tools }));
    const agent = host.agent(`${platform} ${tools}`);
    await agent('initialize', ['one'], { hermes_home: home, platform });
    return (await agent<unknown[]>('get_tool_schemas')).length;
  };
  const all = (await host.agent('idle')<unknown[]>('get_tool_schemas')).length;
  expect([await countFor('cron'), await countFor('cli', 'all')]).toEqual([all, all]);
  expect([await countFor('telegram'), await countFor('cron', 'core')]).toEqual([8, 8]);
});

test('the child ends when its parent is killed', async ({ host, chat: _started }) => {
  const child = await host.child();
  host.process.kill('SIGKILL');
  await expect.poll(() => isRunning(child)).toBe(false);
});

test('the child ends when long idle, and comes back when needed', async ({ host, chat }) => {
  await chat('set_idle_seconds', [0.2]);
  await tool(chat, 'memory_get_card', {});
  await expect.poll(() => host.state()).toMatchObject({ children: [], threads: 1 });
  await chat('set_idle_seconds', [600]);
  await expect.poll(() => recall(chat)).toContain(FACT);
});

test('a turn in a group is credited to its own author, or to nobody', async ({ host, home, memdesk }) => {
  await memdesk.output(['init']);
  const chat = host.agent('group');
  const group = { hermes_home: home, platform: 'telegram', user_id: 1, chat_type: 'group', chat_id: 9 };
  await chat('initialize', ['group'], group);
  await chat('on_turn_start', [1, 'one'], { author_id: 2 });
  await chat('on_turn_start', [2, 'two']);
  await chat('sync_turn', ['one', '']);
  await chat('sync_turn', ['two', '']);
  await chat('sync_turn', ['three', ''], { turn_author: { id: '3', name: 'Third' } });
  await expect
    .poll(async () => (await memdesk.json<Message[]>(['messages'])).map(({ peer_id }) => peer_id))
    .toEqual(['telegram-2', 'telegram-group-9', 'telegram-3']);
});

test("built-in writes and subagents' results reach the store that setup chose", async ({ host, home, memdesk }) => {
  await host.agent('setup')('save_config', [{ db: 'own/store.db', agent: 'scribe', repo: 'notes' }, home]);
  const db = join(home, 'own/store.db');
  expect(await host.agent('status')('get_status_config', [{}])).toEqual({ db, agent: 'scribe', repo: 'notes' });
  expect(await memdesk.json(['install-shim', '--where'])).toMatchObject({ installed: true, db_path: db });

  const chat = await conversation(host, home, 'first');
  await chat('on_memory_write', ['add', 'user', 'Lives by the sea']);
  await chat('on_memory_write', ['replace', 'user', 'Lives inland'], { metadata: { old_text: 'the sea' } });
  await chat('on_delegation', ['Count the boats', 'There are nine'], { child_session_id: 'sub' });
  const facts = async (): Promise<string[]> =>
    (await memdesk.json<Fact[]>(['--db', db, 'facts', '--observer', 'scribe'])).map(({ content }) => content).sort();
  await expect.poll(facts).toEqual([FACT, 'Lives inland', 'Task: Count the boats Result: There are nine']);
});

test("a profile's repository, named from its home, reaches the prompt", async ({ host, home }) => {
  new GitRepo(join(home, 'garden')).commit('Start', { 'AGENTS.md': 'Water the ferns at dusk.' });
  writeFileSync(join(home, 'memdesk.json'), '{"repo": "garden"}');
  const chat = await conversation(host, home, 'first');
  await expect.poll(() => chat('prefetch', ['When do I water the ferns?'])).toContain('dusk. (source=AGENTS.md:1)');
});

test('a damaged memdesk.json is named, and no other store is used', async ({ host, home }) => {
  writeFileSync(join(home, 'memdesk.json'), '{"db": ');
  const chat = host.agent('first');
  await chat('initialize', ['first'], { hermes_home: home });
  await chat('sync_turn', ['ask', 'answer']);
  expect((await tool(chat, 'memory_get_card', {})).error).toContain('memdesk.json');
  await chat('shutdown');
  expect(existsSync(join(home, 'memory'))).toBe(false);
});
