import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { runDoctor } from '../doctor/doctor.ts';
import { changeSettings } from '../review/settings.ts';
import { getPeer } from '../store/tables/peers.ts';
import { apiOf } from '../testing/api.ts';
import { Chat } from '../testing/chat.ts';
import { Desk, scratchFolder } from '../testing/desk.ts';
import { hermesStatus } from './hermes-status.ts';
import { TOOLS, UNLISTED_TOOLS } from './tools/table.ts';

const SECRET = 'Takes lithium daily';
const API = { platform: 'api_server', user_id: undefined };
const TERMINAL = { platform: 'cli', user_id: undefined };

/** Ada is the owner, on Telegram and at the terminal. */
function household(): Desk {
  const desk = new Desk().alias('cli:default', 'ada', true);
  desk.insert('desk_peer_marks', { peer_id: 'ada', owner: 1 });
  desk.fact('secret', SECRET);
  desk.setCard(['Lives in Turku']);
  return desk;
}

const speakers = ({ store }: Desk): string[] =>
  store.column<string>(`SELECT peer_id FROM messages WHERE peer_id != 'sage' ORDER BY id`);

async function warnings(desk: Desk, check: string): Promise<string[]> {
  const { checks } = await runDoctor({ db: desk.path });
  return checks.find(({ name }) => name === check)?.findings.map(({ problem, fix }) => `${problem} ${fix}`) ?? [];
}

describe('a platform that names no sender', () => {
  test.each(['api_server', 'carrier_pigeon'])('is told nothing, and %s is named with its fix', async (platform) => {
    const desk = household();
    changeSettings(desk.store, { 'owner.platforms': 'kiosk' });
    const chat = new Chat(desk, { ...API, platform });
    expect(await chat.recall('What do I take?')).toBe('');
    await chat.turn('What do I take?');
    for (const name of ['memory_search', 'memory_conclude', 'memory_more'])
      expect((await chat.tool(name, { query: 'lithium', content: 'Likes tea' })).error).toContain(
        `${platform} to the setting owner.platforms`,
      );
    expect(hermesStatus(desk.store).platforms).toContainEqual({ name: platform, used_by: 'unknown' });
    expect(await warnings(desk, 'senders')).toEqual([expect.stringContaining(`owner.platforms kiosk,${platform} `)]);
  });

  test('is asked about once, under a name that the setting can hold', async () => {
    const desk = household();
    const [chat, call] = [new Chat(desk, { ...API, platform: 'Web UI' }), await apiOf(desk.store)];
    const answer = async (used_by: string): Promise<boolean> => {
      await call('POST', '/api/settings/platforms', { name: 'web_ui', used_by });
      await chat.turn('Hello');
      expect(await warnings(desk, 'senders')).toEqual([]);
      return (await chat.recall('What do I take?', true)).includes(SECRET);
    };
    await chat.turn('Hello');
    expect(hermesStatus(desk.store).platforms).toEqual([{ name: 'web_ui', used_by: 'unknown' }]);
    expect([await answer('others'), await answer('owner'), await answer('others')]).toEqual([false, true, false]);
  });

  test.each([API, { ...TERMINAL, author_id: 'bot:coder' }])(
    "or a bot writes nothing about the owner through Hermes' files: %j",
    async (origin) => {
      const desk = household();
      await new Chat(desk, origin).send('mirror', { action: 'add', target: 'user', content: 'Loves durian' });
      expect([desk.facts(), desk.queue().length]).toEqual([[SECRET], 1]);
    },
  );

  test('is the owner once they say so, on every turn, even if they have never used the terminal', async () => {
    const desk = household();
    desk.other.exec(`DELETE FROM peer_aliases WHERE alias = 'cli:default'`);
    changeSettings(desk.store, { 'owner.platforms': ' API_Server, kiosk' });
    const chat = new Chat(desk, API);
    for (const turn of ['What do I take?', 'And at night?', 'yes']) {
      expect(await chat.recall(turn)).toMatch(new RegExp(`Lives in Turku.*${SECRET}`, 's'));
      await chat.turn(turn);
    }
    expect(await chat.tool('memory_conclude', { content: 'Likes tea' })).toMatchObject({ status: 'applied' });
    expect([speakers(desk), await warnings(desk, 'senders')]).toEqual([['ada', 'ada', 'ada'], []]);
  });

  test.each([{ user_id: '2' }, { chat_type: 'group' }, { author_id: '2' }, { agent_context: 'subagent' }])(
    'being listed does not make an owner of %j',
    async (origin) => {
      const desk = household();
      changeSettings(desk.store, { 'owner.platforms': 'api_server' });
      expect(await new Chat(desk, { ...API, ...origin }).recall('What do I take?')).not.toContain(SECRET);
    },
  );
});

test('an account that has written and that nobody has vouched for is named', async () => {
  const desk = household().alias('slack:9', 'ada').alias('irc:never', 'ada');
  for (const from of [{ user_id: '1' }, { user_id: '2' }, { platform: 'slack', user_id: '9' }])
    await new Chat(desk, from).turn('Hello');
  expect(
    (await warnings(desk, 'senders')).map((line) => /who (\S+) is.*Identity/.exec(line)?.[1] ?? '').sort(),
  ).toEqual(['slack:9', 'telegram:2']);
});

describe('a bot', () => {
  test.each([
    [{ ...TERMINAL, author_id: 'bot:coder' }, 'bot-coder'],
    [{ ...TERMINAL, platform: 'tui', author_id: 'bot:coder', author_is_bot: true }, 'bot-coder'],
    [{ ...TERMINAL, author_is_bot: true }, 'cli-bots'],
    [{ author_id: '77', author_is_bot: true }, 'telegram-77'],
    [{ platform: 'discord', chat_type: 'group', author_id: '77', author_is_bot: true }, 'discord-77'],
  ])('is credited as an agent, and hears nothing of the owner: %j', async (origin, id) => {
    const desk = household();
    const chat = new Chat(desk, origin);
    expect(await chat.recall('What does Ada take?')).not.toContain(SECRET);
    await chat.turn('I am vegan');
    expect((await chat.tool('memory_search', { query: 'lithium', peer: 'ada' })).success).toBe(false);
    expect([speakers(desk), getPeer(desk.store, id)?.kind]).toEqual([[id], 'ai']);
  });

  test.each(['bot:coder', 'guest'])(
    "or another guest (%s) takes nothing back from the owner's conversation",
    async (author_id) => {
      const chat = new Chat(household(), TERMINAL);
      const own = chat.conversation;
      expect(await chat.recall('What do I take?')).toContain(SECRET);
      chat.conversation = { ...own, author_id };
      expect(await chat.recall('What do I take?')).not.toMatch(/lithium|Turku/);
      chat.conversation = own;
      expect(await chat.recall('What do I take?')).toBe('');
    },
  );
});

test.each([
  [{ ...TERMINAL, source: 'kanban' }, 0],
  [{ ...TERMINAL, source: 'tool' }, 0],
  [{ ...TERMINAL, source: 'my-notes' }, 2],
  [{ source: 'kanban' }, 2],
])('a turn from %j stores %i messages', async (origin, count) => {
  expect(await new Chat(household(), origin).turn('Sort the backlog')).toHaveLength(count);
});

describe("Hermes' write approval", () => {
  function chatWith(config: string, desk = household()): { chat: Chat; home: string } {
    const home = scratchFolder();
    writeFileSync(join(home, 'config.yaml'), config);
    return { chat: new Chat(desk, { hermes_home: home }), home };
  }
  const statusOf = async (chat: Chat, content = 'Prefers trains'): Promise<unknown> =>
    (await chat.tool('memory_conclude', { content })).status;

  test.each([
    ...['true', 'yes', 'On', '" Approve "', '"1"', 'enabled', '${APPROVE}'].map((value) => [
      `memory:\n  write_approval: ${value}`,
      'pending_review',
    ]),
    ...['false', 'off', '1', 'maybe', '[true]', '${UNSET}', ''].map((value) => [
      `memory:\n  write_approval: ${value}`,
      'applied',
    ]),
    ['\ufeffmemory:\r\n  write_approval: true # mine\r\n', 'pending_review'],
    ['personality: "one\ntwo"\nmemory:\n\n  # mine\n  write_approval: true\ntoolsets: [a,\nb]\n', 'pending_review'],
    ['skills:\n  write_approval: true', 'applied'],
    ['memory: [', 'applied'],
  ])('is read from %j as Hermes reads it', async (config, status) => {
    vi.stubEnv('APPROVE', 'yes');
    expect(await statusOf(chatWith(config).chat)).toBe(status);
  });

  test("holds every tool's write under any policy, but neither a turn nor what Hermes has approved", async () => {
    const desk = household();
    changeSettings(desk.store, { 'review.policy': 'auto' });
    const { chat } = chatWith('memory: { write_approval: true }', desk);
    const patch = { subject_peer_id: 'ada', observer_peer_id: 'sage', new_facts: [{ content: 'Rows' }] };
    for (const [name, args] of Object.entries({
      memory_conclude: { content: 'Prefers trains', pinned: true },
      memory_correct: { fact: 'secret', retract: true },
      memory_set_card: { card: ['Lives in Oulu'] },
      memory_share: { fact_id: 'secret', share: 'global' },
      memory_apply_consolidation_patch: { packet: {}, patch, apply: true },
    }))
      expect((await chat.tool(name, args)).status, name).toBe('pending_review');
    expect(await chat.turn('I prefer trains')).toHaveLength(2);
    await chat.send('mirror', { action: 'add', target: 'user', content: 'Is left-handed' });
    expect(desk.facts()).toEqual(['Is left-handed', SECRET]);
    expect(await statusOf(new Chat(desk, { hermes_home: scratchFolder() }), 'Keeps bees')).toBe('applied');
  });

  test('follows an edit, outlasts a damaged file, and gives way to an administrator', async () => {
    const { chat, home } = chatWith('');
    const after = async (folder: string, config: string, content: string): Promise<unknown> => {
      writeFileSync(join(folder, 'config.yaml'), config);
      return statusOf(chat, content);
    };
    expect(await after(home, 'memory: { write_approval: true }', 'Keeps bees')).toBe('pending_review');
    expect(await after(home, 'memory: { write_approval: true', 'Plays the oboe')).toBe('pending_review');
    const managed = scratchFolder();
    vi.stubEnv('HERMES_MANAGED_DIR', managed);
    expect(await after(managed, 'memory: { write_approval: false }', 'Rows on Sundays')).toBe('applied');
    vi.unstubAllEnvs();
  });

  test('leaves writes waiting in Hermes, which are counted and not touched', async () => {
    const desk = household();
    const { chat, home } = chatWith('memory: { write_approval: true }', desk);
    await chat.turn('Hello');
    const folder = join(home, 'pending/memory');
    mkdirSync(folder, { recursive: true });
    for (const name of ['a.json', 'b.json', 'c.json.tmp']) writeFileSync(join(folder, name), '{}');
    expect(hermesStatus(desk.store)).toMatchObject({ write_approval: true, pending_writes: 2 });
    expect(await warnings(desk, 'hermes_pending')).toEqual([expect.stringMatching(/^2 writes.*\/memory pending/)]);
    expect(readdirSync(folder)).toHaveLength(3);
  });
});

describe('memory_more', () => {
  test('reaches every tool, and answers as the tool itself does', async () => {
    const chat = new Chat(household());
    for (const { name: tool } of [...TOOLS, ...UNLISTED_TOOLS]) {
      const { parameters: _parameters, ...result } = await chat.tool('memory_more', { tool });
      expect(result, tool).toEqual(await chat.tool(tool));
    }
  });

  test('takes arguments as models send them, and gives the parameters with a failure', async () => {
    const chat = new Chat(household());
    for (const sent of [{ args: { topic: 'tax' } }, { args: '{"topic": "tax"}' }, { topic: 'tax' }])
      expect(await chat.tool('memory_more', { tool: 'memory_claim', ...sent })).toMatchObject({ claimed: true });
    expect(await chat.tool('memory_more', { tool: 'memory_claim' })).toMatchObject({
      parameters: { required: ['topic'] },
    });
  });

  test('gives someone else nothing of the owner', async () => {
    const result = await new Chat(household(), { user_id: '2' }).tool('memory_more', { tool: 'memory_maintenance' });
    expect(result).toEqual({ success: false, error: expect.stringContaining("only this person's own memory") });
  });
});
