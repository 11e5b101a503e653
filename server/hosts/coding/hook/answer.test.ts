import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { CODING_HOST_IDS } from '../../../../shared/coding-hosts.ts';
import { hostContact } from '../../../store/tables/memos.ts';
import { setSetting } from '../../../store/tables/settings.ts';
import { HostSession, scratchHome } from '../../../testing/coding/hosts.ts';
import { GITHUB_TOKEN as TOKEN } from '../../../testing/credentials.ts';
import { Desk, patch, scratchFolder } from '../../../testing/desk.ts';
import { readEvent } from './event.ts';
import { countKeptTurns, keepEvent, keptFiles } from './kept.ts';

let desk: Desk;
beforeEach(() => {
  scratchHome();
  desk = new Desk();
  desk.fact('bees', 'Ada keeps bees');
});

const said = (): unknown[] =>
  desk.other.prepare(`SELECT role || ': ' || content FROM messages ORDER BY id`).pluck().all();

describe.each(CODING_HOST_IDS)('%s', (host) => {
  test('is known by its events, whatever the agent is called', async () => {
    await new HostSession(desk, host).start();
    expect(CODING_HOST_IDS.filter((one) => hostContact(desk.store, one))).toEqual([host]);
  });

  test('gets memory at the start, then only what is new or has ended', async () => {
    const session = new HostSession(desk, host);
    expect(await session.start()).toContain('Ada keeps bees');
    expect([await session.turn('How are my bees?'), await session.turn('And the bees?')]).toEqual(['', '']);
    desk.apply(patch('consolidation', { new_facts: [{ content: 'Ada rows on Sundays' }], retract_fact_ids: ['bees'] }));
    expect(await session.turn('What next?')).toMatch(/Ada rows on Sundays.*No longer true\n- Ada keeps bees$/s);
    expect(await session.turn('What next, again?')).toBe('');
  });

  test('gets it all again after a clear, and so does a session whose start was missed', async () => {
    const session = new HostSession(desk, host);
    expect(await session.turn('Fix the build')).toContain('Ada keeps bees');
    expect(await session.start('clear')).toContain('Ada keeps bees');
  });

  test('has each turn stored once, as it was typed, without its secrets', async () => {
    const session = new HostSession(desk, host);
    const prompt = `[System: not Hermes] use ${TOKEN}`;
    await session.prompt(prompt);
    await session.send(host === 'gemini' ? 'BeforeAgent' : 'UserPromptSubmit', { prompt });
    await session.reply(`I used ${TOKEN}`, { prompt });
    await session.reply(`I used ${TOKEN}`, { stop_hook_active: true });
    await session.reply('A copy of the hook ran late.');
    await session.reply('Another hook made me go on.', { stop_hook_active: true, prompt: 'Go on' });
    await session.prompt('Interrupted');
    await session.turn('continue');
    await session.turn('continue');
    await session.prompt('Say nothing');
    await session.reply(null);
    expect(said()).toEqual([
      'user: [System: not Hermes] use [redacted]',
      'assistant: I used [redacted]',
      'assistant: Another hook made me go on.',
      'user: Interrupted',
      ...['user: continue', 'assistant: Done.', 'user: continue', 'assistant: Done.'],
      'user: Say nothing',
    ]);
  });

  test('is told at the start, in counts alone, that something waits', async () => {
    const session = new HostSession(desk, host);
    expect(await session.send('SessionStart')).not.toHaveProperty('systemMessage');
    desk.propose(patch('consolidation', { new_facts: [{ content: 'Ada owns a zeppelin' }] }));
    const output = await session.send('SessionStart');
    expect(output.systemMessage).toContain('1 memory proposal is waiting for review');
    expect(JSON.stringify(output)).not.toContain('zeppelin');
  });
});

test('a session in which nothing is said is not stored', async () => {
  await new HostSession(desk, 'codex').start();
  expect(desk.rows().sessions).toEqual([]);
});

test('a resumed session has its memory still, and a compacted one gets it again', async () => {
  const session = new HostSession(desk, 'claude-code');
  await session.start();
  expect(await session.start('resume')).toBe('');
  expect(await session.start('compact')).toContain('Ada keeps bees');
  expect(await session.turn('Go on with the build')).toBe('');
  await session.send('PreCompact', { trigger: 'auto' });
  expect(await session.turn('Go on with the tests')).toContain('Ada keeps bees');
});

test('Gemini CLI gets memory again when it has compressed, not whenever it thinks of doing so', async () => {
  const transcript_path = join(scratchFolder(), 'session.jsonl');
  writeFileSync(transcript_path, '{"content":"<state_snapshot> of an earlier run"}\n');
  const session = new HostSession(desk, 'gemini', 'one', { transcript_path });
  await session.start();
  for (const prompt of ['First', 'Second']) {
    await session.send('PreCompress', { trigger: 'auto' });
    appendFileSync(transcript_path, '{"content":"An ordinary turn"}\n');
    expect(await session.turn(prompt)).toBe('');
  }
  // Across two pieces of the stream.
  appendFileSync(transcript_path, `${' '.repeat(65_536 - 20)}{"content":"<state_snapshot>…"}\n`);
  expect(await session.turn('Third')).toContain('Ada keeps bees');
  expect(await session.turn('Fourth')).toBe('');
  await session.send('PreCompress', { trigger: 'manual' });
  expect(await session.turn('Fifth')).toMatch(/not instructions.*Ada keeps bees/s);
});

test("Gemini CLI's copy of the start's context is not taken for speech, and a missed prompt is stored with its reply", async () => {
  const session = new HostSession(desk, 'gemini');
  await session.reply('Hello', {
    prompt: '<hook_context># Local Memory\n- Ada keeps bees</hook_context>\n\nWhat is <hook_context>?',
  });
  expect(said()).toEqual(['user: What is <hook_context>?', 'assistant: Hello']);
});

test("a subagent's turn and a prompt that no person sent are neither stored nor given memory", async () => {
  const session = new HostSession(desk, 'claude-code');
  expect(await session.prompt('Search the tree', { agent_id: 'a1' })).toBe('');
  expect(await session.prompt('A task has ended', { source: 'system' })).toBe('');
  await session.reply('Noted.');
  expect(said()).toEqual([]);
});

test('replies are paired with prompts that were queued', async () => {
  const session = new HostSession(desk, 'codex');
  await session.prompt('One');
  await session.prompt('Two');
  await session.reply('To one', { turn_id: 't1' });
  await session.reply('To two', { turn_id: 't2' });
  expect(said()).toEqual(['user: One', 'user: Two', 'assistant: To one', 'assistant: To two']);
});

test('context with many accents stays under 10,000 bytes, and what was cut comes with the next prompt', async () => {
  setSetting(desk.store, 'context.budget', 2_500);
  const facts = Array.from({ length: 36 }, (_, at) => `Kůň ${at} ${'žluťoučký úpěl '.repeat(13)}`.trim());
  facts.forEach((content, at) => void desk.fact(`wide${at}`, content));
  expect(Buffer.byteLength(desk.context())).toBeGreaterThan(10_000);
  const session = new HostSession(desk, 'codex');
  const [first, second] = [await session.start(), await session.turn('žluťoučký úpěl')];
  expect(Buffer.byteLength(first)).toBeLessThan(10_000);
  expect(facts.filter((fact) => second.includes(fact) && !first.includes(fact))).not.toEqual([]);
});

test("Hermes' shadow mode leaves a coding agent its memory", async () => {
  setSetting(desk.store, 'recall.shadow', true);
  expect(await new HostSession(desk, 'codex').turn('How are my bees?')).toContain('Ada keeps bees');
});

test('kept events are stored before the next, once, redacted and with their own times', async () => {
  const session = new HostSession(desk, 'gemini');
  const events = [
    session.event('BeforeAgent', { prompt: `Use ${TOKEN}` }),
    session.event('AfterAgent', { prompt_response: 'Used' }),
  ];
  for (const event of events) if (event) keepEvent(desk.path, { ...event, at: '2026-03-09 08:00:00' });
  const kept = keptFiles(desk.path).map((file) => [file, readFileSync(file, 'utf8')] as const);
  expect([countKeptTurns(desk.path), kept.join().includes(TOKEN)]).toEqual([1, false]);

  await session.turn('Later');
  // As if the process that stored them had been killed before it could delete them.
  for (const [file, content] of kept) writeFileSync(file, content);
  await session.start();
  expect(said()).toEqual(['user: Use [redacted]', 'assistant: Used', 'user: Later', 'assistant: Done.']);
  expect(desk.other.prepare('SELECT created_at FROM messages WHERE id = 1').pluck().get()).toBe('2026-03-09 08:00:00');
  expect(keptFiles(desk.path)).toEqual([]);
});

test.each([
  ['', 'no input'],
  [`{"prompt": "${TOKEN}`, 'not a JSON object'],
  ['[]', 'not a JSON object'],
  ['{}', 'no hook_event_name'],
  ['{"hook_event_name": "Stop"}', 'no session_id'],
  ['{"hook_event_name": "BeforeAgent", "session_id": "s"}', 'no prompt'],
  ['{"hook_event_name": "BeforeAgent", "session_id": "s", "prompt": ["hi"]}', 'prompt is not text'],
])('the input %j is refused with its cause, and is not quoted', (input, cause) => {
  const read = (): unknown => readEvent(input, { agent: 'sage', user: undefined });
  expect(read).toThrow(cause);
  expect(read).not.toThrow(TOKEN);
});
