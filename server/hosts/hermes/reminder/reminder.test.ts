import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { callerOf, conversationSchema, enrol } from '../../../agent/caller.ts';
import type { Job } from '../../../jobs/job.ts';
import { scanInPassing } from '../../../review/findings/scan.ts';
import { askQuestions } from '../../../review/identity/questions.ts';
import { changeSettings } from '../../../review/settings.ts';
import { createStore } from '../../../store/connection/open.ts';
import { Desk, patch } from '../../../testing/desk.ts';
import { erase, filesWith } from '../../../testing/forgetting.ts';
import { scratchHome } from '../../../testing/junk-imports.ts';
import { notePrivateChat } from './chat.ts';
import { remindingFromBridge, remindingFromDashboard } from './job.ts';
import { reminderText } from './message.ts';
import { viewReminder } from './state.ts';

const HOUR_MS = 3_600_000;
const SUCCEEDS = `console.log('A plugin has loaded\\n{"success": true}')`;

interface Sent {
  args: string[];
  text: string;
  env: Record<string, string>;
}

/** Ada is the owner and has written to Sage, and one proposal waits. The real `hermes` is in e2e/agents. */
class Household extends Desk {
  readonly home = scratchHome();
  readonly program = join(this.home, 'venv', 'hermes');

  constructor() {
    super();
    vi.stubEnv('PATH', '');
    mkdirSync(join(this.home, 'venv'));
    this.installHermes(SUCCEEDS);
    this.insert('desk_peer_marks', { peer_id: 'ada', owner: 1 });
    changeSettings(this.store, { 'reminder.enabled': true, 'time.zone': 'UTC' });
    this.propose(patch('consolidation', { new_facts: [{ content: 'Rows MEDIA:/notes.txt' }] }));
  }

  installHermes(then: string): void {
    const log = `require('fs').appendFileSync('sent', JSON.stringify({ args: process.argv.slice(2), text: require('fs').readFileSync(0, 'utf8'), env: process.env }) + '\\n')`;
    writeFileSync(this.program, `#!${process.execPath}\n${log};\n${then}`);
    chmodSync(this.program, 0o700);
  }

  writeIn(chat: object = {}): this {
    const conversation = conversationSchema.parse({
      ...{ session_id: 'chat', agent: 'sage', platform: 'telegram', user_id: 1, chat_id: 1, chat_type: 'dm' },
      ...{ hermes_home: this.home, hermes_python: join(this.home, 'venv', 'python'), ...chat },
    });
    const caller = callerOf(this.store, conversation);
    enrol(this.store, caller);
    this.store.write(() => notePrivateChat(this.store, caller, conversation));
    return this;
  }

  sent(): Sent[] {
    const log = join(this.home, 'sent');
    const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
    return lines.map((line) => JSON.parse(line) as Sent);
  }

  /** Moves the clock, runs a new job as after a restart, and counts all that was ever sent. */
  async after(hours: number, job: Job = remindingFromDashboard(undefined)): Promise<number> {
    this.time = new Date(this.time.getTime() + hours * HOUR_MS);
    await job.step(this.store, new AbortController().signal);
    return this.sent().length;
  }
}

describe.skipIf(process.platform === 'win32')('the reminder', () => {
  test("holds the counts and the link alone, and goes to the owner's chat from that profile", async () => {
    const desk = new Household().writeIn();
    vi.stubEnv('MEMDESK_TOKEN', 'secret');
    vi.stubEnv('HERMES_HOME', '/another/profile');
    changeSettings(desk.store, { 'dashboard.url': 'https://desk.invalid' });
    desk.store.write(() =>
      askQuestions(desk.store, [{ peer_id: 'ben', question: 'Who is Ben?', suggested_aliases: [] }], 'sage'),
    );
    await desk.after(0);
    expect(desk.sent()).toMatchObject([
      {
        args: ['send', '--to', 'telegram:1', '--json'],
        text: 'Memdesk: 1 memory proposal and 1 identity question are waiting for you.\nhttps://desk.invalid/review',
        env: { HERMES_HOME: desk.home },
      },
    ]);
    expect(desk.sent()[0]?.env).not.toHaveProperty('MEMDESK_TOKEN');
    expect(viewReminder(desk.store)).toMatchObject({ to: 'telegram:1', last: { outcome: 'sent' } });
  });

  test.each(['', 'https://media:8443'])('has no link when the address is %j', async (address) => {
    const desk = new Household().writeIn();
    await desk.after(0, remindingFromDashboard(address));
    expect(desk.sent()[0]?.text).toBe(
      'Memdesk: 1 memory proposal is waiting for you.\nRun memdesk to open the dashboard.',
    );
  });

  test('is not sent while it is off, or while nothing waits', async () => {
    const desk = new Household().writeIn();
    changeSettings(desk.store, { 'reminder.enabled': false });
    expect([await desk.after(0), await desk.after(0, remindingFromBridge(desk.home))]).toEqual([0, 0]);
    changeSettings(desk.store, { 'reminder.enabled': true });
    desk.reject('p1');
    expect(await desk.after(0)).toBe(0);
  });

  test("counts the day's findings, and leads to them when they are all that waits", async () => {
    const desk = new Household().writeIn();
    desk.reject('p1');
    for (const dose of [10, 20]) desk.fact(`zinc-${dose}`, `Ada takes ${dose} mg of zinc a day`);
    scanInPassing(desk.store);
    expect(reminderText(desk.store, 'https://a.example')).toBe(
      'Memdesk: 1 finding is waiting for you.\nhttps://a.example/health',
    );
  });

  test("comes between nine and nine in the store's zone, and a whole day apart in any zone", async () => {
    const desk = new Household().writeIn();
    changeSettings(desk.store, { 'time.zone': 'Pacific/Honolulu' });
    expect([await desk.after(0), await desk.after(9.9), await desk.after(0.1)]).toEqual([0, 0, 1]);
    changeSettings(desk.store, { 'time.zone': 'Pacific/Kiritimati' });
    expect([await desk.after(1), await desk.after(22.9), await desk.after(0.1)]).toEqual([1, 1, 2]);
  });

  test('a clock that is set back, and then put right, brings no second one and no long silence', async () => {
    const desk = new Household().writeIn();
    const year = 365 * 24;
    expect([await desk.after(0), await desk.after(-year), await desk.after(year + 1)]).toEqual([1, 1, 1]);
    expect([await desk.after(-year), await desk.after(24)]).toEqual([1, 2]);
  });

  test('of two connections that find it due, one sends', async () => {
    const desk = new Household().writeIn();
    const second = createStore(desk.path, () => desk.time);
    onTestFinished(() => second.close());
    await Promise.all([desk.after(0), remindingFromBridge(desk.home).step(second, new AbortController().signal)]);
    expect(desk.sent()).toHaveLength(1);
  });

  test("a bridge sends for its own profile only, with the dashboard's link", async () => {
    const desk = new Household().writeIn();
    await desk.after(-1, remindingFromDashboard('https://desk.invalid'));
    expect(await desk.after(1, remindingFromBridge(join(desk.home, 'profiles', 'other')))).toBe(0);
    await desk.after(0, remindingFromBridge(desk.home));
    expect(desk.sent()[0]?.text).toContain('https://desk.invalid/review');
  });

  test('never waits for the lock', async () => {
    const desk = new Household().writeIn();
    desk.other.exec('BEGIN IMMEDIATE');
    expect(await desk.after(0)).toBe(0);
    desk.other.exec('COMMIT');
    expect(await desk.after(0)).toBe(1);
  });

  test.each<[string, object, string]>([
    ['a group', { chat_type: 'group' }, 'No private chat'],
    ['a chat of unknown kind', { chat_type: undefined }, 'No private chat'],
    ["someone else's chat", { user_id: 2, chat_id: 2 }, 'No private chat'],
    ['a chat that the owner wrote into as a guest', { user_id: 2, chat_id: 2, author_id: 1 }, 'No private chat'],
    ['an unverified account', { user_id: 3, chat_id: 3 }, 'No private chat'],
    ['a scheduled job', { agent_context: 'cron' }, 'No private chat'],
    ["Slack's group messages", { platform: 'slack', chat_id: 'C012345678' }, 'on slack'],
    ['an id that could mean the home channel', { platform: 'mattermost', chat_id: 'x7k2' }, 'on mattermost'],
  ])('does not go to %s', async (_name, chat, obstacle) => {
    const desk = new Household();
    desk.alias('telegram:3', 'ada').alias('slack:1', 'ada', true).alias('mattermost:1', 'ada', true).writeIn(chat);
    expect([await desk.after(0), viewReminder(desk.store).obstacle]).toEqual([0, expect.stringContaining(obstacle)]);
  });

  test('stops when the mark as owner is taken away', async () => {
    const desk = new Household().writeIn();
    desk.other.exec('DELETE FROM desk_peer_marks');
    expect([await desk.after(0), viewReminder(desk.store).obstacle]).toEqual([0, expect.stringContaining('owner')]);
  });

  test('a missing command is shown, and does not use up the day', async () => {
    const desk = new Household().writeIn();
    rmSync(desk.program);
    expect([await desk.after(0), viewReminder(desk.store).obstacle]).toEqual([0, expect.stringContaining('PATH')]);
    desk.installHermes(SUCCEEDS);
    expect(await desk.after(0)).toBe(1);
  });

  test.each([
    [`console.log('{"error": "Chat 4455 is closed"}'); process.exit(1)`, 'Chat … is closed', undefined],
    [`console.error('Traceback\\nImportError: yaml'); process.exit(1)`, 'ImportError: yaml', undefined],
    ['setInterval(() => {}, 1000)', 'did not answer in time', 1],
  ])('a failed send is shown, and is not tried again that day: %s', async (script, cause, mostMs) => {
    const desk = new Household().writeIn({ chat_id: 4455 });
    desk.installHermes(script);
    await expect(desk.after(0, remindingFromDashboard(undefined, mostMs))).rejects.toThrow(cause);
    expect(viewReminder(desk.store).last).toMatchObject({ outcome: 'failed', failure: expect.stringContaining(cause) });
    desk.installHermes(SUCCEEDS);
    const tried = desk.sent().length;
    expect([await desk.after(11), await desk.after(13)]).toEqual([tried, tried + 1]);
  });

  test('forgetting a person erases the note of their chat', async () => {
    const desk = new Household().writeIn({ chat_id: 987654321 });
    await desk.after(0);
    await erase(desk, { peer: 'ada' });
    expect(filesWith(desk, '987654321')).toEqual([]);
  });
});
