import { describe, expect, test } from 'vitest';
import type { HistoryFilter } from '../../../shared/schemas/history.ts';
import { Desk, failureOf, patch } from '../../testing/desk.ts';
import { setStatus, share } from '../../testing/edits.ts';
import { reopen } from '../proposals/decide.ts';
import { activityOf, listHistory, viewEntry } from './views.ts';

const adding = (...contents: string[]): object =>
  patch('consolidation', { new_facts: contents.map((content) => ({ content })) });
const idsIn = (desk: Desk, filter: HistoryFilter): string[] =>
  listHistory(desk.store, filter, { limit: -1 }).items.map(({ id }) => id);

describe('rejections', () => {
  /** An entry, a rejection with a reason, one by skipping, and another entry, a minute apart. */
  function decided(): Desk {
    const desk = new Desk();
    const steps = [
      () => desk.apply(adding('Rows')),
      () => desk.reject(desk.propose(adding('Is a spy')).id, 'A joke at dinner'),
      () => {
        const { id, changes } = desk.propose({
          ...patch('card-review', { card_replace: ['Owns a yacht'] }),
          subject_peer_id: 'ben',
        });
        desk.edit(id, changes[0]?.id ?? '', { decision: 'reject' });
        desk.approve(id);
      },
      () => desk.apply(adding('Sails')),
    ];
    for (const step of steps) {
      step();
      desk.time = new Date(desk.time.getTime() + 60_000);
    }
    return desk;
  }

  test('are found by their reason, text, peer and kind', () => {
    const desk = decided();
    const filters: HistoryFilter[] = [{ q: 'joke' }, { q: 'a spy' }, { q: 'yacht' }, { peer: 'ben', rejections: true }];
    expect(filters.map((filter) => idsIn(desk, filter))).toEqual([['p1'], ['p1'], ['p2'], ['p2']]);
    expect(listHistory(desk.store, { kind: 'rejection' }, { limit: 5 }).items).toMatchObject([
      { id: 'p2', excerpt: 'Owns a yacht', reason: null },
      {
        id: 'p1',
        title: 'Rejected: Ada: add 1 fact',
        excerpt: 'Is a spy',
        reason: 'A joke at dinner',
        actor: 'reviewer',
      },
    ]);
    expect(activityOf(desk.store, 1, 0).days).toMatchObject([{ entries: 4 }]);
  });

  test('are listed in their place only when asked for, so that the newest entry can always be undone', () => {
    const desk = decided();
    const paged: string[] = [];
    let cursor: string | undefined;
    do {
      const page = listHistory(desk.store, { rejections: true }, { limit: 1, cursor });
      paged.push(...page.items.map(({ id }) => id));
      cursor = page.next ?? undefined;
    } while (cursor);
    expect(paged).toEqual(['h2', 'p2', 'p1', 'h1']);
    expect([idsIn(desk, {}), idsIn(desk, { peer: 'ada' })]).toEqual(Array(2).fill(['h2', 'h1']));
  });

  test('show what was turned down, and are taken back by reopening rather than by undo', () => {
    const desk = decided();
    expect(viewEntry(desk.store, 'p1')).toMatchObject({
      proposal_id: 'p1',
      diff: [],
      changes: [{ change: { content: 'Is a spy' }, decision: 'reject' }],
      names: { ada: 'Ada' },
    });
    expect(failureOf(() => desk.undo('p1')).message).toContain('Review again');
    reopen(desk.store, 'p1');
    expect(idsIn(desk, { q: 'joke' })).toEqual([]);
  });
});

test('an undo and a redo are found by the text that they wrote or removed', () => {
  const desk = new Desk();
  const writes = {
    bees: desk.apply(adding('Keeps bees')),
    '"Bass"': desk.apply(patch('card-review', { card_replace: ['Plays "Bass"'] })),
    kayak: setStatus(desk, desk.fact('k', 'Owns a kayak'), 'retracted'),
    chess: share(desk, desk.fact('c', 'Plays chess'), 'global'),
  };
  for (const [q, id] of Object.entries(writes)) {
    const undone = desk.undo(id).id;
    expect([desk.undo(undone).id, undone, id]).toEqual(idsIn(desk, { q }));
  }
});

test('an entry counts what it wrote, and not what was skipped or already there', () => {
  const desk = new Desk();
  const { id, changes } = desk.propose(adding('Rows', 'Sails', 'Swims', 'Dives'));
  desk.edit(id, changes[1]?.id ?? '', { content: 'Rows' });
  desk.edit(id, changes[2]?.id ?? '', { decision: 'reject' });
  const entry = desk.approve(id);
  expect([viewEntry(desk.store, entry).title, desk.undo(entry).title]).toEqual([
    'Ada: add 2 facts',
    'Undo: Ada: add 2 facts',
  ]);
});
