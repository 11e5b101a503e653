import { expect, test } from 'vitest';
import type { Proposal } from '../../../shared/schemas/proposals.ts';
import { compilePatch } from '../../patches/compile.ts';
import { addCases } from '../../recall/golden/keep-cases.ts';
import { setSetting } from '../../store/tables/settings.ts';
import { Desk, patch } from '../../testing/desk.ts';
import { REVIEWER } from '../draft.ts';
import { approveMany } from '../proposals/decide.ts';
import { listProposals } from '../proposals/list.ts';
import { submit } from '../submit.ts';

const HOME = { query: 'Where does Ada live?', expected: 'Porto', forbidden: 'Leeds' };

function guarded(...cases: object[]): Desk {
  const desk = new Desk();
  desk.fact('home', 'Ada lives in Porto');
  desk.fact('tea', 'Drinks oolong');
  desk.say('ada', 'Let me tell you about myself');
  addCases(desk.store, cases);
  return desk;
}

function learning(...contents: string[]): object {
  const facts = contents.map((content) => ({ subject_peer_id: 'ada', content, evidence_message_ids: [1] }));
  return patch('reflection', { new_candidate_facts: facts });
}

const retracting = (...ids: string[]): object => patch('consolidation', { retract_fact_ids: ids });

function breaks({ changes }: Proposal): string[][] {
  return changes.map(({ flags }) => flags.filter(({ code }) => code === 'breaks_case').map(({ message }) => message));
}

test('the change that breaks a case is flagged until it is skipped, and nothing is written', () => {
  const desk = guarded(HOME, { query: 'oolong', expected: 'sencha' });
  const before = desk.rows();
  const proposal = desk.propose(retracting('tea', 'home'));
  expect(breaks(proposal)).toEqual([[], [expect.stringContaining('"Where does Ada live?": "Porto" is missing')]]);
  expect(listProposals(desk.store, 'pending', { limit: -1 }).items).toMatchObject([{ flag_count: 1 }]);
  expect(breaks(desk.edit(proposal.id, 'c1', { decision: 'reject' })).map((flags) => flags.length)).toEqual([0, 1]);
  expect(desk.edit(proposal.id, 'c2', { decision: 'reject' }).flag_count).toBe(0);
  expect(desk.rows()).toEqual(before);
});

test('each broken case is blamed on its own change, and rewording that change lifts the flag', () => {
  const desk = guarded(HOME, { query: 'drinks', forbidden: 'gin' });
  const proposal = desk.propose(learning('Runs', 'Drinks gin', 'Paints', 'Ada lives near Leeds', 'Sings'));
  const counts = (view: Proposal): number[] => breaks(view).map((flags) => flags.length);
  expect(counts(proposal)).toEqual([0, 1, 0, 1, 0]);
  expect(counts(desk.edit(proposal.id, 'c4', { content: 'Ada lives near a river' }))).toEqual([0, 1, 0, 0, 0]);
});

test('a new fact that would crowd the expected one out of the results is flagged', () => {
  const desk = guarded({ query: 'drinks green tea', expected: 'oolong', limit: 1 });
  expect(breaks(desk.propose(learning('Paints', 'Drinks green tea')))).toEqual([
    [],
    ['Breaks the check for "drinks green tea": "oolong" is missing.'],
  ]);
});

test('a case that is stored later flags a proposal that is already waiting, and moves it up the queue', () => {
  const desk = guarded();
  desk.setCard(['Vegan', 'Cyclist', 'Tall', 'Left-handed']);
  const other = desk.propose(patch('candidate-review', { card_additions: ['Likes maps'] }));
  const { id } = desk.propose(patch('card-review', { card_replace: ['Cyclist', 'Tall', 'Left-handed', 'Cook'] }));
  expect(desk.queue()).toEqual([other.id, id]);
  addCases(desk.store, { in: 'context', query: '', peer: 'ada', owner: 'sage', expected: 'vegan' });
  expect(breaks(desk.view(id))).toEqual([['Breaks a check of the context: "vegan" is missing.']]);
  expect(desk.queue()).toEqual([id, other.id]);
});

test('applying in bulk leaves a proposal that breaks a case only after an earlier one', async () => {
  const desk = guarded(HOME);
  desk.fact('flat', 'Ada lives by the bridge of Porto');
  const proposals = [desk.propose(retracting('home')), desk.propose(retracting('flat'))];
  expect(proposals.flatMap(breaks)).toEqual([[], []]);
  const [first, second] = await approveMany(desk.store, proposals, REVIEWER);
  expect(first?.error).toBeNull();
  expect(second?.error?.message).toContain('"Porto" is missing');
  expect(desk.facts()).toContain('Ada lives by the bridge of Porto');
});

test("under the balanced policy, an agent's conclusion waits only if it breaks a case", () => {
  const desk = guarded({ query: 'drinks', forbidden: 'gin' });
  const conclude = (content: string): object => {
    const draft = compilePatch(desk.store, learning(content));
    const changes = draft.changes.map((change) => Object.assign(change, { status: 'active', basis: 'turn' }));
    return submit(desk.store, { ...draft, changes, window: null }, { actor: 'sage', via: 'test' }, 'policy');
  };
  expect(conclude('Drinks gin on Fridays')).toMatchObject({ status: 'pending_review', dropped: [] });
  expect(conclude('Paints boats')).toHaveProperty('history_id', 'h1');
  expect(desk.facts()).toEqual(['Ada lives in Porto', 'Drinks oolong', 'Paints boats']);
  setSetting(desk.store, 'review.policy', 'auto');
  expect(conclude('Often drinks sloe gin with friends')).toHaveProperty('history_id', 'h2');
});
