import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import type { Fact } from '../../shared/schemas/rows.ts';
import { test } from '../support/fixtures.ts';
import { type Hooks, startPluginHost } from '../support/plugin-host.ts';

const [LEEDS, OSLO] = ['Lives in Leeds', 'Lives in Oslo'];
const [LOW_DOSE, HIGH_DOSE] = ['Takes 10 mg of lisinopril daily', 'Takes 20 mg of lisinopril daily'];
const [ROME, COURSE] = ['Is on a trip to Rome', 'Attends a pottery course'];
const FACTS = [LEEDS, OSLO, LOW_DOSE, HIGH_DOSE, ROME, COURSE];

/** Preloaded into every Node process. It puts the clock ahead by the milliseconds in a file. */
const movableClock = (file: string): string => `
import { readFileSync } from 'node:fs';
const now = ((real) => () => real() + Number(readFileSync(${JSON.stringify(file)}, 'utf8')))(Date.now);
globalThis.Date = new Proxy(Date, {
  construct: (Real, args) => new Real(...(args.length > 0 ? args : [now()])),
  get: (Real, key) => (key === 'now' ? now : Real[key]),
});`;

interface Reply {
  status: string;
  history_id: string;
  results: Fact[];
}

const factsIn = (text: string): string[] => FACTS.filter((fact) => text.includes(`- ${fact}`));

async function tool(chat: Hooks, name: string, args: object): Promise<Reply> {
  return JSON.parse(await chat('handle_tool_call', [name, args])) as Reply;
}

/** What a chat is told on a turn that is about none of it. */
async function news(chat: Hooks): Promise<{ told: string[]; withdrawn: string[] }> {
  const [told = '', withdrawn = ''] = (await chat('prefetch', ['Tell me a joke'])).split('## No longer true');
  return { told: factsIn(told), withdrawn: factsIn(withdrawn) };
}

test('over a month a person moves, changes a dose and ends a trip, and an open chat follows', async ({
  sandbox,
  memdesk,
  python: _skipsWithoutPython,
}) => {
  test.setTimeout(300_000);
  const hermes_home = sandbox.env.HERMES_HOME ?? '';
  const moveTo = (day: string): string => sandbox.write('ahead', String(Date.parse(`${day}T12:00Z`) - Date.now()));
  const clock = sandbox.write('clock.mjs', movableClock(moveTo('2031-03-01')));
  Object.assign(sandbox.env, { NODE_OPTIONS: `--import=${pathToFileURL(clock).href}`, TZ: 'UTC' });
  await memdesk.output(['install-shim']);
  const host = startPluginHost(sandbox, hermes_home);
  const chats: Hooks[] = [];

  const begin = async (): Promise<Hooks> => {
    const session = `chat-${chats.length}`;
    const chat = host.agent(session);
    chats.push(chat);
    await chat('initialize', [session], { hermes_home, platform: 'cli', agent_identity: 'default' });
    return chat;
  };
  /** One turn in a chat of its own. Returns the history id of what the agent wrote. */
  const tell = async (said: string, name: string, args: object): Promise<string> => {
    const chat = await begin();
    const reply = await tool(chat, name, args);
    expect(reply).toMatchObject({ status: 'applied' });
    await chat('sync_turn', [said, 'Noted.']);
    await expect.poll(() => memdesk.output(['messages', '--json'])).toContain(said);
    return reply.history_id;
  };

  try {
    await tell('I live in Leeds', 'memory_conclude', { content: LEEDS });
    await tell('I take 10 mg of lisinopril daily', 'memory_conclude', { content: LOW_DOSE });
    await tell('I am on a trip to Rome', 'memory_conclude', { content: ROME });
    await tell('My pottery course runs to the 25th', 'memory_conclude', { content: COURSE, valid_until: '2031-03-25' });
    const open = await begin();
    const prompt = await open('prefetch', ['Hello']);
    expect(factsIn(prompt)).toEqual([LEEDS, LOW_DOSE, ROME, COURSE]);
    const lineOf = (fact: string): string | undefined => prompt.split('\n').find((line) => line.includes(fact));

    moveTo('2031-03-06');
    const trip = await tell('I am back from Rome', 'memory_correct', { fact: lineOf(ROME), valid_until: 'now' });
    expect(await news(open)).toEqual({ told: [], withdrawn: [ROME] });

    moveTo('2031-03-12');
    const moved = { content: OSLO, replaces: lineOf(LEEDS), valid_from: '2031-03-10' };
    const move = await tell('We moved to Oslo on Monday', 'memory_conclude', moved);
    expect(await news(open)).toEqual({ told: [OSLO], withdrawn: [LEEDS] });

    moveTo('2031-03-20');
    const dose = await tell('My dose is 20 mg now', 'memory_correct', { fact: LOW_DOSE, content: HIGH_DOSE });
    expect(await news(open)).toEqual({ told: [HIGH_DOSE], withdrawn: [LOW_DOSE] });

    await test.step('the course ends by the clock alone', async () => {
      moveTo('2031-03-25');
      expect(await news(open)).toEqual({ told: [], withdrawn: [] });
      moveTo('2031-03-26');
      expect(await news(open)).toEqual({ told: [], withdrawn: [COURSE] });
      expect(await memdesk.json<Fact[]>(['facts'])).toContainEqual(
        expect.objectContaining({ content: COURSE, status: 'active' }),
      );
    });

    await test.step('the prompt has what holds, and a search what held', async () => {
      moveTo('2031-03-31');
      const query = 'lives lisinopril Rome pottery';
      expect(factsIn(await (await begin())('prefetch', [query]))).toEqual([OSLO, HIGH_DOSE]);
      const states: Record<string, string[]> = {
        '2031-02-28': [],
        '2031-03-05': [LEEDS, LOW_DOSE, ROME, COURSE],
        '2031-03-09': [LEEDS, LOW_DOSE, COURSE],
        '2031-03-10': [OSLO, LOW_DOSE, COURSE],
        '2031-03-20': [OSLO, HIGH_DOSE, COURSE],
        '2031-03-26': [OSLO, HIGH_DOSE],
      };
      for (const [as_of, held] of Object.entries(states)) {
        const { results } = await tool(open, 'memory_search', { query, as_of });
        expect(results.map(({ content }) => content).sort(), as_of).toEqual(held.toSorted());
      }
    });

    await test.step('each change is undone, and the open chat is told again', async () => {
      for (const [id, told, withdrawn] of [
        [move, [LEEDS], [OSLO]],
        [trip, [ROME], []],
        [dose, [LOW_DOSE], [HIGH_DOSE]],
      ] as const) {
        await memdesk.output(['undo', id]);
        expect(await news(open)).toEqual({ told, withdrawn });
      }
    });
    for (const chat of chats) await chat('shutdown');
  } finally {
    // The bridge leaves when its pipe closes.
    host.process.kill();
  }
});
