import { describe, expect, test } from 'vitest';
import type { ShadowRecord } from '../../../shared/schemas/shadow.ts';
import { listFacts } from '../../store/tables/facts.ts';
import { setSetting } from '../../store/tables/settings.ts';
import { shadowRecords } from '../../store/tables/shadow-log.ts';
import { Chat } from '../../testing/chat.ts';
import { Desk, failureOf, PAIR, scratchFolder } from '../../testing/desk.ts';
import { writeMemoryFile } from '../../testing/hermes-home.ts';
import { compareTurn, mayReadAll, type ShadowTurn } from './compare.ts';
import { summarise } from './gates.ts';
import { incumbentEntries } from './incumbent.ts';
import { type Replay, replayTurns } from './replay.ts';

const TURN: ShadowTurn = {
  timestamp: '2026-03-10 09:00:00',
  phase: 'replay',
  query: 'How are the newts?',
  session_id: 'chat',
  requester: { agentId: 'sage', audience: { kind: 'person', peerId: 'ada' } },
  pair: PAIR,
};

function newtKeeper(): Desk {
  const desk = new Desk();
  desk.fact('newts', 'Ada keeps newts.', { source: 'hermes-mirror' });
  return desk;
}

function inShadow(): { desk: Desk; chat: Chat; home: string; ask: (query: string) => Promise<string> } {
  const desk = newtKeeper();
  const home = scratchFolder();
  writeMemoryFile(home, 'USER.md', 'Ada keeps newts\n§\nAda drinks oolong');
  writeMemoryFile(home, 'MEMORY.md', 'The newt tank is in the shed');
  setSetting(desk.store, 'recall.shadow', true);
  setSetting(desk.store, 'mirror.enabled', false);
  const chat = new Chat(desk, { hermes_home: home });
  const ask = async (query: string): Promise<string> => {
    const injected = await chat.recall(query);
    await chat.turn(query);
    return injected;
  };
  return { desk, chat, home, ask };
}

describe('a live turn', () => {
  test('is captured and logged with the entries that it missed, and gets no memory', async () => {
    const { desk, ask } = inShadow();
    expect(await ask(TURN.query)).toBe('');
    expect(shadowRecords(desk.store)).toMatchObject([
      {
        phase: 'live',
        query: TURN.query,
        legacy_count: 2,
        candidate_count: 1,
        top_k_hit_rate: 0.5,
        missed: ['The newt tank is in the shed'],
        context: expect.stringContaining('Ada keeps newts.'),
        go_no_go: expect.stringMatching(/^WATCH/),
      },
    ]);
    const count = (table: string): unknown => desk.other.prepare(`SELECT count(*) FROM ${table}`).pluck().get();
    expect(['messages', 'desk_sent', 'desk_injections'].map(count)).toEqual([2, 0, 0]);
  });

  test('is logged without its credentials, and only for as long as injections are', async () => {
    const { desk, ask } = inShadow();
    const token = `ghp_${'a1B2'.repeat(9)}`;
    await ask(`My token is ${token}`);
    expect(shadowRecords(desk.store)).toHaveLength(1);
    expect(JSON.stringify(shadowRecords(desk.store))).not.toContain(token);

    setSetting(desk.store, 'recall.shadow', false);
    desk.time = new Date('2026-04-10T09:00:00Z');
    await ask(TURN.query);
    expect(shadowRecords(desk.store)).toEqual([]);

    setSetting(desk.store, 'recall.shadow', true);
    setSetting(desk.store, 'injections.keep_days', 0);
    await ask(TURN.query);
    expect(shadowRecords(desk.store)).toEqual([]);
  });
});

describe('a replay', () => {
  test('gives the records that the live turns gave', async () => {
    const { desk, home, ask } = inShadow();
    await ask('ok');
    for (const query of [TURN.query, 'Any oolong left?', 'Book a taxi']) await ask(query);
    const untimed = (record: ShadowRecord): unknown[] =>
      Object.entries(record).filter(([key, value]) => !/_ms$|phase|go_no_go/.test(key) && value !== undefined);
    const replayed = replayTurns(desk.store, { limit: -1 }, incumbentEntries(home));
    expect(replayed.map((record) => record.top_k_hit_rate)).toEqual([0.5, 0, null]);
    expect(replayed.map(untimed)).toEqual(shadowRecords(desk.store).map(untimed));
  });

  test('takes the latest turns that the filters leave, and none from a group', () => {
    const desk = new Desk();
    for (const [session, ...speakers] of [
      ['one', 'ada'],
      ['two', 'ben'],
      ['three', 'ada'],
      ['group', 'ada', 'ben'],
    ])
      for (const peer of [...speakers, 'sage']) desk.say(peer, `In ${session}`, { session });
    const queries = (replay: Partial<Replay>): string[] =>
      replayTurns(desk.store, { limit: -1, ...replay }, []).map(({ query }) => query);
    expect(queries({ limit: 2 })).toEqual(['In two', 'In three']);
    expect(queries({ peer: 'telegram:1' })).toEqual(['In one', 'In three']);
    expect(queries({ session: 'two' })).toEqual(['In two']);
    expect(queries({ observer: 'ben' })).toEqual(['In two']);
  });

  test('asks for an observer when it cannot tell the agent', () => {
    const desk = new Desk();
    desk.say('ada', TURN.query);
    expect(failureOf(() => replayTurns(desk.store, { limit: 1 }, [])).message).toContain('--observer');
    expect(replayTurns(desk.store, { limit: 1, observer: 'sage' }, [])).toMatchObject([PAIR]);
  });
});

describe('a comparison', () => {
  test('counts an entry that a card line holds, and not one that only begins a word of a fact', () => {
    const desk = newtKeeper();
    desk.setCard(['Pets: two NEWTS, one cat']);
    expect(compareTurn(desk.store, TURN, ['Two newts', 'Ada keeps newt']).missed).toEqual(['Ada keeps newt']);
  });

  test.each([
    ['another person', { agentId: 'sage', audience: { kind: 'person', peerId: 'ben' } }],
    ['another agent', { agentId: 'pip', audience: { kind: 'owner' } }],
    ['a group', { agentId: 'sage', audience: { kind: 'nobody' } }],
  ] as const)('would count it a leak if a private fact went to %s', (_, requester) => {
    const { store } = newtKeeper();
    const { items } = listFacts(store, { status: 'active' }, { limit: -1 });
    expect([TURN.requester, requester].map((reader) => mayReadAll(store, reader, items))).toEqual([true, false]);
    expect(compareTurn(store, { ...TURN, requester }, []).context).not.toContain('newt');
  });

  test('blocks the switch if the context cannot be built', () => {
    const desk = newtKeeper();
    desk.other.exec('DROP TABLE cards');
    const record = compareTurn(desk.store, TURN, []);
    expect(record.error).toContain('cards');
    expect(summarise([record]).activation_gate).toBe('NO_GO_HAS_BLOCKING_RECORDS');
  });
});
