import { expect, test } from 'vitest';
import { setSetting } from '../store/tables/settings.ts';
import { Desk } from '../testing/desk.ts';
import { type Draft, OPERATOR } from './draft.ts';
import { editDraft, newFactChange } from './edits-in-place.ts';
import { isNewInQueue, submit } from './submit.ts';

function adding({ store }: Desk, ...contents: string[]): Draft {
  return editDraft(
    contents.map((content) => newFactChange(store, { peer: 'ada', observer: 'sage', kind: 'note', content })),
  );
}

test.each([
  ['dry-run', 'auto', 'dry_run', [], 0],
  ['apply', 'strict', 'applied', ['Rows'], 0],
  ['propose', 'auto', 'pending_review', [], 1],
  ['policy', 'auto', 'applied', ['Rows'], 0],
  ['policy', 'strict', 'pending_review', [], 1],
] as const)('the mode %s under the policy %s ends as %s', (mode, policy, status, facts, waiting) => {
  const desk = new Desk();
  setSetting(desk.store, 'review.policy', policy);
  expect(submit(desk.store, adding(desk, 'Rows'), OPERATOR, mode).status).toBe(status);
  expect([desk.facts(), desk.queue().length]).toEqual([facts, waiting]);
});

test('only a draft with something new to ask is new in the queue', () => {
  const desk = new Desk();
  const propose = (...contents: string[]): unknown => {
    const receipt = submit(desk.store, adding(desk, ...contents), OPERATOR, 'propose');
    return [receipt.status, receipt.proposal_id, isNewInQueue(receipt)];
  };
  expect(propose('Rows')).toEqual(['pending_review', 'p1', true]);
  expect(propose('Rows')).toEqual(['pending_review', 'p1', false]);
  expect(propose('Rows', 'Paints')).toEqual(['pending_review', 'p2', true]);
  desk.reject('p2');
  expect(propose('Paints')).toEqual(['nothing_new', 'p3', false]);
});

test('applying overrules a rejection only if the draft is not a suggestion', () => {
  const desk = new Desk();
  const draft = adding(desk, 'Rows');
  desk.reject(submit(desk.store, draft, OPERATOR, 'propose').proposal_id);
  expect(submit(desk.store, { ...draft, suggested: true }, OPERATOR, 'apply').status).toBe('nothing_new');
  expect(submit(desk.store, draft, OPERATOR, 'apply').status).toBe('applied');
  expect(desk.facts()).toEqual(['Rows']);
});
