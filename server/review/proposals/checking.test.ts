import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Flag, ProposalSummary } from '../../../shared/schemas/proposals.ts';
import type { Job } from '../../jobs/job.ts';
import { atOnce } from '../../jobs/turns.ts';
import { addCases } from '../../recall/golden/keep-cases.ts';
import { indexNextBatch } from '../../recall/search/indexer.ts';
import { openForReading, openForWriting } from '../../store/connection/open.ts';
import type { Store } from '../../store/store.ts';
import { setSetting } from '../../store/tables/settings.ts';
import { Desk, patch } from '../../testing/desk.ts';
import { erase, filesWith } from '../../testing/forgetting.ts';
import type { Check, CheckInput } from '../checks/check.ts';
import { CHECKS } from '../checks/table.ts';
import { REVIEWER } from '../draft.ts';
import { queueChecking } from './checking.ts';
import { approveMany } from './decide.ts';
import { type Freshness, listing } from './list.ts';

const extra = vi.hoisted(() => ({ checked: [] as string[] }));

// One more row, which counts what is checked.
vi.mock('../checks/table.ts', async (original) => {
  const count = (_store: Store, { statement }: CheckInput): Flag[] => {
    extra.checked.push(statement?.content ?? '');
    return [];
  };
  const row: Check = { name: 'count', codes: [], when: 'now', reads: 'memory', run: count };
  return { CHECKS: [...(await original<{ CHECKS: Check[] }>()).CHECKS, row] };
});

beforeEach(() => void extra.checked.splice(0));

const learning = (content: string): object =>
  patch('consolidation', { new_facts: [{ content, evidence_message_ids: [1] }] });
const hobby = (index: number): string => `Collects kind${index} sort${index} type${index}`;

function withQueue(length: number): Desk {
  const desk = new Desk();
  // In a language that the rules do not read, so that it supports any fact.
  desk.say('ada', 'Je vais te parler de moi');
  desk.store.write(() => setSetting(desk.store, 'review.policy', 'strict'));
  for (let index = 1; index <= length; index++) desk.send(learning(hobby(index)));
  return desk;
}

function list(store: Store, freshness: Freshness = 'lagging'): ProposalSummary[] {
  return atOnce(listing(store, 'pending', { limit: -1 }, freshness)).items;
}

function flagged(store: Store, freshness?: Freshness): string[] {
  return list(store, freshness).flatMap(({ id, flag_count }) => (flag_count > 0 ? id : []));
}

/** As another process would find it, with nothing in memory. */
async function reopened(desk: Desk): Promise<Store> {
  const store = await openForWriting(desk.path);
  onTestFinished(() => store.close());
  return store;
}

async function runOnce(store: Store, job: Job): Promise<void> {
  await job.step(store, new AbortController().signal);
}

const storedFor = (desk: Desk, id: string): number =>
  desk.store.number('SELECT count(*) FROM desk_check_results WHERE proposal_id = ?', id);

describe('a long queue', () => {
  test('of 500 proposals is listed with no check, before an approval and after it', async () => {
    const desk = withQueue(500);
    const store = await reopened(desk);
    extra.checked.splice(0);
    expect(list(store)).toHaveLength(500);
    expect(extra.checked).toEqual([]);

    desk.approve('p1');
    extra.checked.splice(0);
    expect(list(store)).toHaveLength(499);
    expect(extra.checked).toEqual([]);
  });

  test('stops lagging at 50 proposals, and listing writes nothing', () => {
    const desk = withQueue(51);
    desk.fact('twin', `${hobby(51)} too, always`);
    expect(flagged(desk.store)).toEqual([]);

    desk.approve('p1');
    extra.checked.splice(0);
    const version = desk.store.version();
    expect(flagged(desk.store)).toEqual(['p51']);
    expect(extra.checked).toHaveLength(50);
    expect(desk.store.version()).toBe(version);
  });

  test('lags in flags and order until the job has stored them, which raises no revision', async () => {
    const desk = withQueue(120);
    desk.fact('twin', `${hobby(120)} too, always`);
    expect(flagged(await reopened(desk))).toEqual([]);
    expect(flagged(await reopened(desk), 'exact')).toEqual(['p120']);

    await runOnce(desk.store, queueChecking());
    extra.checked.splice(0);
    expect(list(await reopened(desk))[0]).toMatchObject({ id: 'p120', flag_count: 1, revision: 1 });
    expect(extra.checked).toEqual([]);
  });

  test('never lags in what is stale or has become a no-op', () => {
    const desk = withQueue(60);
    desk.fact('tea', 'Drinks tea');
    const { id } = desk.propose(patch('consolidation', { retract_fact_ids: ['tea'] }));
    for (let index = 61; index <= 120; index++) desk.send(learning(`${hobby(index)} tomorrow`));
    list(desk.store);
    desk.other.exec(`UPDATE facts SET content = 'Drinks green tea' WHERE id = 'tea'`);
    desk.fact('known', hobby(60));
    const queue = list(desk.store);
    expect(queue.filter(({ stale }) => stale)).toMatchObject([{ id }]);
    expect(queue.map((proposal) => proposal.id)).not.toContain('p60');
  });

  test('does not let a flag that the list has yet to show be approved', async () => {
    const desk = withQueue(60);
    desk.fact('twin', `${hobby(60)} too, always`);
    const seen = list(desk.store).slice(-2);
    expect(seen).toMatchObject([{ id: 'p59' }, { id: 'p60', flag_count: 0 }]);
    expect(desk.view('p60').flag_count).toBe(1);
    expect(await approveMany(desk.store, seen, REVIEWER)).toMatchObject([
      { error: null },
      { error: { code: 'conflict' } },
    ]);
  });

  test('with no stored results is checked in full, so that nothing passes for unflagged', () => {
    const desk = withQueue(60);
    const { id } = desk.propose(learning('Moves house tomorrow'));
    desk.other.exec('DELETE FROM desk_check_results');
    const reader = openForReading(desk.path);
    onTestFinished(() => reader.close());
    expect(flagged(reader)).toEqual([id]);
  });

  test('leaves many golden cases to the job', async () => {
    const desk = withQueue(29);
    desk.fact('home', 'Ada lives in Porto');
    const { id } = desk.propose(patch('consolidation', { retract_fact_ids: ['home'] }));
    const cases = Array.from({ length: 10 }, (_, index) => ({ id: `c${index}`, query: 'Porto', expected: 'Porto' }));
    addCases(desk.store, cases);
    expect(flagged(desk.store)).toEqual([]);
    await runOnce(desk.store, queueChecking());
    expect(list(await reopened(desk))[0]).toMatchObject({ id, flag_keys: desk.view(id).flag_keys });
    expect(desk.view(id).changes[0]?.flags).toHaveLength(10);
  });
});

describe('stored results', () => {
  test('follow a rejection, an edit and a card that lines are added to', () => {
    const desk = withQueue(0);
    const first = desk.propose(learning('Keeps bees on the roof'));
    const second = desk.propose(learning('Keeps bees on the roof now'));
    const card = desk.propose(patch('candidate-review', { card_additions: ['Sails tomorrow', 'Cooks'] }));
    expect(flagged(desk.store)).toEqual([card.id]);
    desk.reject(first.id);
    desk.setCard(['Sails tomorrow']);
    expect(flagged(desk.store)).toEqual([second.id]);
    desk.edit(second.id, 'c1', { content: 'Plays chess' });
    expect(flagged(desk.store)).toEqual([]);
  });

  test('are worked out again once the search index has caught up', async () => {
    const desk = withQueue(0);
    desk.other.transaction(() => {
      for (let index = 0; index < 1_100; index++) desk.fact(`f${index}`, hobby(index));
    })();
    desk.fact('sport', 'Ran, swam');
    const { id } = desk.propose(learning('Runs, swims'));
    expect(flagged(desk.store)).toEqual([]);
    while (indexNextBatch(desk.store));
    await runOnce(desk.store, queueChecking());
    expect(flagged(await reopened(desk))).toEqual([id]);
  });

  test('are worked out again by a build in which a row differs, though its codes do not', async () => {
    const desk = withQueue(0);
    const { id } = desk.propose(learning('Moves house tomorrow'));
    expect(flagged(await reopened(desk))).toEqual([id]);
    const row = CHECKS.find(({ name }) => name === 'relative date')!;
    onTestFinished(() => void Object.assign(row, { when: 'now' }));
    Object.assign(row, { when: 'rehearsed' });
    expect(flagged(await reopened(desk))).toEqual([]);
  });

  test('go when their proposal is decided', () => {
    const desk = withQueue(3);
    desk.approve('p1');
    desk.reject('p2');
    expect(['p1', 'p2', 'p3'].map((id) => storedFor(desk, id))).toEqual([0, 0, 1]);
  });

  test('keep nothing of a forgotten fact that they quoted', async () => {
    const desk = withQueue(0);
    desk.fact('secret', 'Keeps bees on the roof in Zanzibar');
    desk.propose(learning('Keeps bees on the roof'));
    const quoting = `SELECT count(*) FROM desk_check_results WHERE flags_json LIKE '%Zanzibar%'`;
    expect(desk.store.number(quoting)).toBe(1);
    await erase(desk, { fact: 'secret' });
    await runOnce(desk.store, queueChecking());
    expect(filesWith(desk, 'Zanzibar')).toEqual([]);
  });
});
