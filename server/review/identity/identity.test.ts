import { describe, expect, test } from 'vitest';
import type { Answer, Question } from '../../../shared/schemas/questions.ts';
import { comparePeers } from '../../browse/comparison.ts';
import { buildPacket } from '../../patches/packets/build.ts';
import { allPeers, getAlias, resolvePeer } from '../../store/tables/peers.ts';
import { Desk, failureOf, PAIR, patch } from '../../testing/desk.ts';
import { REVIEWER } from '../draft.ts';
import { mergeKeepingName } from '../edits-in-place.ts';
import { statusOf } from '../status.ts';
import { titleOf } from '../titles.ts';
import { answerQuestion } from './answer.ts';
import { listQuestions } from './question-views.ts';

const open = (desk: Desk): Question[] => listQuestions(desk.store, 'open', { limit: -1 }).items;
const about = (desk: Desk, peerId: string): Question | undefined =>
  open(desk).find(({ peer_id }) => peer_id === peerId);
const answer = (desk: Desk, peerId: string, given: Answer): Question =>
  answerQuestion(desk.store, about(desk, peerId)?.id ?? '', given, REVIEWER);
const packetOf = (desk: Desk): object => buildPacket(desk.store, 'peer-review', {});

/** As the Python package's provider makes a first-seen user: named after the account, and already verified. */
const withNewcomer = (name = '42'): Desk => new Desk().peer('discord-42', name).alias('discord:42', 'discord-42', true);

describe('questions', () => {
  test('a new identity on any platform is asked about, and a person with one doubtful alias is still offered', () => {
    const desk = withNewcomer()
      .alias('honcho:Ada', 'ada')
      .peer('cli-default')
      .alias('cli:default', 'cli-default', true);
    expect(open(desk).map(({ question }) => question)).toEqual(['Who is discord:42?', 'Is honcho:Ada really Ada?']);
    expect(packetOf(desk)).toMatchObject({
      unverified_peers: [{ id: 'discord-42' }, { id: 'ada' }],
      candidate_canonical_peers: [{ id: 'ada' }, { id: 'ben' }, { id: 'cli-default' }, { id: 'sage' }],
    });
  });

  test("an agent's question takes the place of our own, once however it is worded", () => {
    const desk = withNewcomer();
    const ask = (question: string): string[] =>
      desk.propose(
        patch('peer-review', {
          human_prompts: [{ peer_id: 'discord-42', question, suggested_aliases: ['telegram:1'] }],
        }),
      ).question_ids;
    expect(ask('Is this Ada?')).toEqual(ask('Could this be Ada?'));
    expect(open(desk)).toMatchObject([
      { question: 'Is this Ada?', suggestions: [{ peer_id: 'ada', reason: 'The agent suggested it.' }] },
    ]);
    answer(desk, 'discord-42', { answer: 'different' });
    ask('Surely it is Ada?');
    expect(open(desk)).toEqual([]);
  });

  test("an imported agent is offered the store's own agents, and no person", () => {
    const desk = new Desk().peer('honcho-hermes', 'hermes', 'ai').alias('honcho:hermes', 'honcho-hermes');
    expect(about(desk, 'honcho-hermes')?.suggestions).toMatchObject([
      { peer_id: 'sage', reason: 'It is an agent of this store.' },
    ]);
  });

  test.each(['Name: Cleo', 'full name : cleo (she/her)', 'The user’s name is Cleo.'])(
    'the card line %j names a peer that has no name, and a merge gives it one until that is undone',
    (line) => {
      const desk = withNewcomer('Cleo').peer('owner', 'User').peer('other', 'default');
      desk.apply(patch('card-review', { subject_peer_id: 'owner', card_replace: ['Likes tea', line] }));
      desk.apply(patch('card-review', { subject_peer_id: 'other', card_replace: ["Cat's name: Cleo"] }));
      expect(about(desk, 'discord-42')?.suggestions).toMatchObject([
        { peer_id: 'owner', reason: expect.stringMatching(/^Both are called "cleo", going by a card\.$/i) },
      ]);
      expect(comparePeers(desk.store, 'discord-42', 'owner')).toMatchObject({
        other: { card: { lines: ['Likes tea', line], total: 2 } },
        merge: { new_name: 'Cleo' },
      });
      expect(comparePeers(desk.store, 'discord-42', 'ada').merge?.new_name).toBeNull();

      const { history_id } = answer(desk, 'discord-42', { answer: 'same', peer_id: 'owner', merge: true });
      expect(resolvePeer(desk.store, 'discord:42')).toMatchObject({ id: 'owner', display_name: 'Cleo' });
      desk.undo(history_id ?? '');
      expect(resolvePeer(desk.store, 'owner')?.display_name).toBe('User');
    },
  );

  test('a merge that passes a name on is titled as a merge', () => {
    const { store } = withNewcomer('Cleo').peer('owner', 'User');
    const changes = mergeKeepingName(store, 'discord-42', 'owner');
    expect(changes).toHaveLength(2);
    expect(titleOf(store, changes)).toBe('Merge Cleo into User');
  });

  test('suggestions state their signals, strongest first, and never rest on similar spelling', () => {
    const desk = withNewcomer('Ada L.')
      .alias('honcho:42', 'ben', true)
      .peer('adam', 'Adam')
      .peer('cleo', 'Cleo')
      .alias('slack:43', 'adam', true);
    desk.peer('discord-43').alias('discord:43', 'discord-43').peer('discord-44').alias('discord:44', 'discord-44');
    expect(about(desk, 'discord-44')?.suggestions).toEqual([]);
    desk.say('cleo', 'Hi');
    desk.say('discord-42', 'Hi');
    desk.say('sage', 'Hi');
    expect(about(desk, 'discord-42')?.suggestions.map(({ peer_id, reason }) => [peer_id, reason])).toEqual([
      ['ben', 'discord:42 has the same id as honcho:42.'],
      ['ada', 'Both names contain "ada".'],
      ['cleo', 'Both took part in 1 session.'],
    ]);
  });
});

describe('an answer', () => {
  test('"same" moves the alias alone, unless it is a merge', () => {
    const desk = withNewcomer();
    desk.fact('f', 'Sails', { subject_peer_id: 'discord-42' });
    const before = desk.rows();
    const moved = answer(desk, 'discord-42', { answer: 'same', peer_id: 'ada' });
    expect([resolvePeer(desk.store, 'discord:42')?.id, desk.facts(), open(desk)]).toEqual(['ada', [], []]);
    expect(failureOf(() => answerQuestion(desk.store, moved.id, { answer: 'new' }, REVIEWER)).code).toBe('conflict');

    desk.undo(moved.history_id ?? '');
    expect([desk.rows(), about(desk, 'discord-42')?.id]).toEqual([before, moved.id]);
    const merged = answer(desk, 'discord-42', { answer: 'same', peer_id: 'telegram:1', merge: true });
    expect(desk.facts()).toEqual(['Sails']);
    expect(packetOf(desk)).toMatchObject({
      unverified_peers: [],
      answered_questions: [{ peer_id: 'discord-42', answer: 'same', answer_peer_id: 'ada' }],
    });
    expect(desk.undo(merged.history_id ?? '').title).toBe('Undo: 42 is Ada');
    expect(desk.rows()).toEqual(before);
  });

  test('"new" names the person and vouches for their account', () => {
    const desk = new Desk().peer('slack-U9').alias('slack:U9', 'slack-U9');
    answer(desk, 'slack-U9', { answer: 'new', display_name: 'Cleo' });
    expect([
      resolvePeer(desk.store, 'slack:U9')?.display_name,
      getAlias(desk.store, 'slack:U9')?.verified,
      open(desk),
    ]).toEqual(['Cleo', 1, []]);
    expect(packetOf(desk)).toMatchObject({ unverified_peers: [] });
  });

  test('"different" is remembered from both sides, and no patch may join the two', () => {
    const desk = withNewcomer('Kim').peer('telegram-7', 'Kim').alias('telegram:7', 'telegram-7');
    const peers = allPeers(desk.store);
    expect(about(desk, 'telegram-7')?.suggestions).toMatchObject([
      { peer_id: 'discord-42', reason: 'Both are called "Kim".' },
    ]);
    answer(desk, 'telegram-7', { answer: 'different', peer_id: 'discord-42' });

    expect(open(desk)).toMatchObject([{ peer_id: 'discord-42', suggestions: [] }]);
    expect(packetOf(desk)).toMatchObject({
      unverified_peers: [{ different_from: ['telegram-7'] }, { different_from: ['discord-42'] }],
    });
    const merge = patch('peer-review', { peer_merges: [{ from_peer_id: 'discord-42', to_peer_id: 'telegram-7' }] });
    expect(desk.errors(merge)).toEqual([expect.stringContaining('are different people')]);
    expect(allPeers(desk.store)).toEqual(peers);
  });

  test('"later" keeps the question, and stops counting it for a week', () => {
    const desk = withNewcomer();
    answer(desk, 'discord-42', { answer: 'later' });
    expect(open(desk)).toMatchObject([{ status: 'open', deferred: true }]);
    expect(statusOf(desk.store).counts).toMatchObject({ open_questions: 1, due_questions: 0 });
    desk.time = new Date('2026-03-18T00:00:00Z');
    expect(open(desk)).toMatchObject([{ deferred: false }]);
  });

  test('that names nobody, or somebody unknown, changes nothing', () => {
    const desk = withNewcomer();
    const before = desk.rows();
    expect(failureOf(() => answer(desk, 'discord-42', { answer: 'same' })).message).toContain('peer_id is required');
    expect(failureOf(() => answer(desk, 'discord-42', { answer: 'same', peer_id: 'Adda' })).message).toContain(
      'Did you mean "ada"',
    );
    expect([desk.rows(), open(desk).length]).toEqual([before, 1]);
  });
});

test('a comparison says what would move, and what the account would newly be told', () => {
  const desk = withNewcomer();
  desk.say('discord-42', 'Hello');
  desk.setCard(['Selling her boat'], PAIR);
  for (const [id, subject_peer_id, content] of [
    ['a', 'ada', 'Likes tea'],
    ['b', 'discord-42', 'Likes tea'],
    ['c', 'discord-42', 'Sails'],
  ] as const) {
    desk.fact(id, content, { subject_peer_id });
  }
  expect(comparePeers(desk.store, 'discord-42', 'ada')).toMatchObject({
    peer: { messages: [{ content: 'Hello' }] },
    merge: { aliases: ['discord:42'], messages: 1, facts: 2, duplicate_facts: 1 },
    newly_told: [{ observer_name: 'Sage', lines: ['Selling her boat'] }],
  });
});
