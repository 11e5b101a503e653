import { expect, test } from 'vitest';
import { OPERATOR } from '../review/draft.ts';
import type { Mode } from '../review/submit.ts';
import { Desk, PAIR, patch } from '../testing/desk.ts';
import { consolidate, maintain, type PairResult } from './maintenance-results.ts';
import { reflectionPlan } from './packets/reflection-plan.ts';

const CANDIDATE = { status: 'candidate', confidence: 0.95 } as const;

const run = (desk: Desk, mode: Mode = 'apply', limit = 500): PairResult =>
  consolidate(desk.store, PAIR, { promote_candidates: true, limit }, mode, OPERATOR);

test('a short conversation is due for reflection once it has gone quiet', () => {
  const desk = new Desk();
  desk.say('ada', 'Finished', { session: 'over', at: '2026-03-09 20:00:00' });
  desk.say('ada', 'Still going', { session: 'live', at: '2026-03-10 08:55:00' });
  const { packets } = reflectionPlan(desk.store, 'sage', {
    min_messages: 20,
    max_messages: 100,
    max_packets: -1,
    max_chars: -1,
  });
  expect(packets).toMatchObject([{ session: { id: 'over' } }]);
});

test('a reflected fact is promoted only if its author stated the confidence', () => {
  const desk = new Desk();
  const about = { subject_peer_id: 'ada', evidence_message_ids: [desk.say('ada', 'Hello')] };
  const facts = [{ content: 'Rows', confidence: 1 }, { content: 'Sails' }, { content: 'Dives', source: 'nightly' }];
  desk.apply(patch('reflection', { new_candidate_facts: facts.map((fact) => ({ ...about, ...fact })) }));
  desk.fact('theirs', 'Surfs', { status: 'candidate', source: 'agent-reflection' });
  expect(run(desk).held_for_review.map(({ reason }) => reason)).toEqual(Array(3).fill('confidence_not_stated'));
  expect(desk.facts()).toEqual(['Rows']);
});

test('only a candidate that makes the same claim is a duplicate', () => {
  const desk = new Desk();
  const pairs = [
    ['Uses C++', 'Uses C#'],
    ['Balance is -5', 'Balance is 5'],
    ['काम', 'कीम'],
    ['Likes green tea', 'Preference: likes green-tea!'],
  ];
  for (const [index, [active = '', candidate = '']] of pairs.entries()) {
    desk.fact(`a${index}`, active);
    desk.fact(`c${index}`, candidate, CANDIDATE);
  }
  expect(run(desk).candidate_supersedes).toMatchObject([{ id: 'c3' }]);
});

test('what was retracted or rejected is not promoted, and a card line that repeats it is named', () => {
  const desk = new Desk();
  desk.setCard(['Lives in Turin']);
  desk.fact('gone', 'Lives in Turin', { status: 'retracted' });
  desk.fact('again', 'lives in Turin.', CANDIDATE);
  desk.reject(
    desk.propose(patch('candidate-review', { promote_fact_ids: [desk.fact('no', 'Hates opera', CANDIDATE)] })).id,
  );
  desk.fact('secret', 'password: FAKE-12345', CANDIDATE);
  expect(run(desk)).toMatchObject({
    held_for_review: [{ reason: 'retracted_before' }, { reason: 'rejected_before' }, { reason: 'secret' }],
    retracted_card_lines: ['Lives in Turin'],
  });
  expect(desk.facts()).toEqual([]);
});

test('a candidate that only the card repeats is kept as a fact, and a card with lines never grows', () => {
  const desk = new Desk();
  desk.setCard(['Likes tea']);
  desk.fact('tea', 'Likes tea', CANDIDATE);
  desk.fact('rows', 'Rows', CANDIDATE);
  run(desk);
  expect([desk.facts(), desk.card()]).toEqual([['Likes tea', 'Rows'], ['Likes tea']]);
});

test('every fact is examined, and a limit on changes says what it left', () => {
  const desk = new Desk();
  for (let index = 0; index < 510; index += 1) {
    desk.fact(`h${index}`, `Imported ${index}`, {
      ...CANDIDATE,
      source: 'honcho-api-conclusion',
      updated_at: '2026-03-01 00:00:00',
    });
  }
  for (const content of ['Rows', 'Sails']) desk.fact(content, content, CANDIDATE);
  expect(run(desk, 'dry-run', 1).counts).toMatchObject({ candidate_promotions: 1, deferred: 1 });
  expect(run(desk).counts).toMatchObject({ candidate_facts: 512, candidate_promotions: 2, deferred: 0 });
});

test('a first card is short and starts with the name, and an emptied card stays empty', () => {
  const desk = new Desk();
  for (let index = 0; index < 60; index += 1) desk.fact(`p${index}`, `Likes thing ${index}`, { kind: 'preference' });
  desk.fact('new', 'Rows', CANDIDATE);
  run(desk);
  expect([desk.card().slice(0, 2), desk.card().length]).toEqual([['Name: Ada', 'Rows'], 40]);
  desk.setCard([]);
  run(desk);
  expect(desk.card()).toEqual([]);
});

test('a plan is one history entry when applied, and one proposal for each pair, once, when proposed', () => {
  const desk = new Desk();
  for (const subject_peer_id of ['ada', 'ben']) desk.fact(subject_peer_id, 'Rows', { ...CANDIDATE, subject_peer_id });
  const everyPair = (mode: Mode): ReturnType<typeof maintain> =>
    maintain(desk.store, { promote_candidates: true, limit: 500 }, mode, OPERATOR);
  const before = desk.rows();
  for (let nights = 0; nights < 2; nights += 1) expect(everyPair('propose').proposal_ids).toEqual(['p1', 'p2']);
  expect([everyPair('dry-run').writes, desk.rows()]).toEqual([[], before]);

  const { history_id, writes } = everyPair('apply');
  expect([writes, desk.queue()]).toMatchObject([{ pairs_applied: 2, candidate_promotions: 2 }, []]);
  desk.undo(history_id ?? '');
  expect(desk.rows()).toEqual(before);
});
