import { describe, expect, test } from 'vitest';
import type { Change, Op } from '../../../shared/changes/changes.ts';
import { kindOf } from '../../../shared/changes/table.ts';
import { addCases } from '../../recall/golden/keep-cases.ts';
import { runCase } from '../../recall/golden/run-cases.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import { Desk, PAIR } from '../../testing/desk.ts';
import { seedTargets, TRIALS } from '../../testing/op-trials.ts';
import { type Scenario, seed } from '../../testing/scenarios.ts';
import { casesAtRisk } from '../checks/cases-at-risk.ts';
import { submit } from '../submit.ts';

// The compiler makes each kind give every answer. These tests hold the answers to what the kind does.

const TEXT = 'Grows figs';
const GIVEN: Scenario = { messages: [], facts: [], cards: [], dice: [0, 0, 0], texts: [TEXT], newCard: [TEXT] };
const CONTEXT = { in: 'context', query: 'diary figs', peer: PAIR.subject_peer_id, session: 'chat' };
const CASES = [
  { query: 'diary', expected: 'Keeps a diary' },
  { query: 'figs', forbidden: TEXT, min_results: 0 },
  { ...CONTEXT, owner: PAIR.observer_peer_id, forbidden: TEXT },
];

function waiting(op: Op): { desk: Desk; change: Change; id: string } {
  const desk = new Desk();
  seed(desk, GIVEN);
  seedTargets(desk);
  const { change } = TRIALS[op](desk, GIVEN);
  const { proposal_id } = submit(
    desk.store,
    { type: 'test', changes: [change] },
    { actor: 'sage', via: 'test' },
    'propose',
  );
  return { desk, change, id: proposal_id };
}

describe.each(Object.keys(TRIALS) as Op[])('%s', (op) => {
  test('names each field that holds a peer', () => {
    const { change } = waiting(op);
    const fields = Object.entries(change).filter(([field]) => field.endsWith('peer_id'));
    expect(kindOf(change).peers(change)).toMatchObject(Object.fromEntries(fields));
  });

  test('takes a new wording if it calls that editable, and refuses one otherwise', () => {
    const { desk, change, id } = waiting(op);
    const reword = (): unknown => desk.edit(id, 'c1', { content: 'Grows pears' }).changes;
    if (kindOf(change).editable(change).includes('content'))
      expect(reword()).toMatchObject([{ content: 'Grows pears' }]);
    else expect(reword).toThrow(`content does not apply to this ${op} change`);
  });

  test('is rehearsed for each golden case that it breaks', () => {
    const { desk, change, id } = waiting(op);
    addCases(desk.store, CASES);
    const cases = storedCases(desk.store);
    const failing = (): typeof cases => cases.filter((one) => !runCase(desk.store, one).passed);
    expect(failing()).toEqual([]);
    const atRisk = casesAtRisk(desk.store, cases, [change]);
    desk.approve(id);
    expect(atRisk).toEqual(expect.arrayContaining(failing()));
  });
});
