import { describe, expect, test } from 'vitest';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import type { ValidityEdit } from '../../../shared/schemas/validity.ts';
import { countUses } from '../../store/tables/uses.ts';
import { validityOf } from '../../store/tables/validity.ts';
import { Desk, failureOf, PAIR } from '../../testing/desk.ts';
import { editAsPerson, redate, setStatus } from '../../testing/edits.ts';
import { column, importFrom } from '../../testing/forgetting.ts';
import { notesSource } from '../../testing/notes-importer.ts';
import { endChanges, newFactChange, storedFactId } from '../edits-in-place.ts';
import { statusChange } from '../ops/facts.ts';
import { listHistory, viewEntry } from './views.ts';

const OULU = 'Lives in Oulu';
const ROME = 'Is in Rome';

const conflictsOf = (desk: Desk, id: string): Conflict[] => failureOf(() => desk.undo(id)).details?.conflicts ?? [];

function add(
  desk: Desk,
  content: string,
  more: ValidityEdit & { replaces?: string } = {},
): { id: string; entry: string } {
  const change = newFactChange(desk.store, { peer: 'ada', observer: 'sage', content, kind: 'note', ...more });
  const entry = editAsPerson(desk, change);
  return { id: storedFactId(desk.store, change), entry };
}

function importNote(desk: Desk): Promise<unknown> {
  const file = { name: 'notes.txt', path: null, text: async () => ROME };
  return importFrom(desk, notesSource({ file, userPeer: 'ada', assistantPeer: 'sage' }));
}

function inOulu(validity?: ValidityEdit): Desk {
  const desk = new Desk();
  desk.fact('oulu', OULU);
  if (validity) redate(desk, 'oulu', validity);
  return desk;
}

describe('undo goes back exactly, and a redo forward again', () => {
  const replace = (desk: Desk, more = {}): string => add(desk, 'Lives in Turku', { replaces: 'oulu', ...more }).entry;
  const guess = { id: 'guess', ...PAIR, content: 'Lives in Pori', status: 'candidate' } as const;
  const replaces = { id: 'oulu', content: OULU, status: 'active' } as const;

  test.for<[string, (desk: Desk) => string]>([
    [
      'adding with dates',
      (desk) => add(desk, ROME, { valid_from: '2026-03-09', valid_until: '2026-03-14', pinned: true }).entry,
    ],
    ['a replacement that started earlier', (desk) => replace(desk, { valid_from: '2026-03-01' })],
    ['a replacement that starts now', (desk) => replace(desk)],
    ['a replacement that starts later', (desk) => replace(desk, { valid_from: '2026-03-20' })],
    ['ending', (desk) => editAsPerson(desk, ...endChanges(desk.store, { ids: ['oulu'] }))],
    ['redating', (desk) => redate(desk, 'oulu', { valid_from: null, valid_until: '2026-12-01' })],
    ['pinning', (desk) => redate(desk, 'guess', { pinned: true })],
    ['unpinning', (desk) => redate(desk, 'oulu', { pinned: false })],
    [
      'promoting with dates',
      (desk) =>
        editAsPerson(desk, {
          ...statusChange(guess, 'active'),
          replaces,
          valid_from: '2026-03-05',
          valid_until: '2026-09-01',
        }),
    ],
    ['restoring a fact that had ended', (desk) => setStatus(desk, 'rome', 'active')],
  ])('after %s', ([, act]) => {
    const desk = inOulu({ valid_from: '2020-01-01', valid_until: '2027-01-01', pinned: true });
    desk.fact(guess.id, guess.content, { status: 'candidate' });
    redate(desk, desk.fact('rome', 'Was in Rome'), { valid_until: '2026-02-20' });
    setStatus(desk, 'rome', 'superseded');
    const before = desk.rows();
    const entry = act(desk);
    const after = desk.rows();
    expect([after.desk_fact_dates, after.desk_pins]).not.toEqual([before.desk_fact_dates, before.desk_pins]);

    desk.time = new Date('2026-04-01T00:00:00Z');
    const undone = desk.undo(entry);
    expect(desk.rows()).toEqual(before);
    desk.undo(undone.id);
    expect(desk.rows()).toEqual(after);
  });
});

describe('later work on the same fact', () => {
  test('stays if it is a pin or the other date', () => {
    const desk = inOulu();
    const ended = redate(desk, 'oulu', { valid_until: '2026-03-01' });
    redate(desk, 'oulu', { pinned: true, valid_from: '2020-01-01' });
    desk.undo(ended);
    expect(validityOf(desk.store, 'oulu')).toEqual({ valid_from: '2020-01-01', valid_until: null, pinned: true });
  });

  test('is a conflict that names the fact, if it is on the same date', () => {
    const desk = inOulu();
    const ended = redate(desk, 'oulu', { valid_until: '2026-03-14' });
    redate(desk, 'oulu', { valid_until: '2026-03-20' });
    expect(conflictsOf(desk, ended)).toEqual([
      {
        message: `End of "${OULU}" changed since.`,
        was: [OULU, 'Holds until 2026-03-14'],
        now: [OULU, 'Holds until 2026-03-20'],
      },
    ]);
  });

  test('is a conflict if the fact would end before its start', () => {
    const desk = inOulu({ valid_until: '2026-03-14' });
    const prolonged = redate(desk, 'oulu', { valid_until: '2026-06-01' });
    redate(desk, 'oulu', { valid_from: '2026-05-01' });
    expect(conflictsOf(desk, prolonged)).toMatchObject([{ message: expect.stringContaining('end before its start') }]);
  });

  test('is a conflict if it superseded the fact at that end, since the fact would not come back', () => {
    const desk = inOulu();
    const ended = redate(desk, 'oulu', { valid_until: '2026-03-01' });
    const tidied = setStatus(desk, 'oulu', 'superseded');
    expect(conflictsOf(desk, ended)).toMatchObject([{ message: expect.stringContaining('superseded since') }]);
    for (const id of [tidied, ended]) desk.undo(id);
    expect(desk.context()).toContain(OULU);
  });

  test('stays if it superseded the fact before that end', () => {
    const desk = inOulu();
    const dated = redate(desk, 'oulu', { valid_until: '2027-01-01' });
    setStatus(desk, 'oulu', 'superseded');
    desk.undo(dated);
    expect([desk.facts('superseded'), desk.rows().desk_fact_dates]).toEqual([[OULU], []]);
  });
});

describe('undo leaves no row without its fact', () => {
  test.for<[string, (desk: Desk) => unknown]>([
    ['added', (desk) => add(desk, ROME)],
    ['imported', importNote],
  ])('a fact that was %s stays until its later pin and end are undone', async ([, bring]) => {
    const desk = new Desk();
    await bring(desk);
    const id = String(column(desk, 'SELECT id FROM facts')[0]);
    const dated = redate(desk, id, { valid_until: '2026-03-14', pinned: true });
    desk.store.write(() => countUses(desk.store, [id]));
    expect(conflictsOf(desk, 'h1')).toEqual([
      {
        message: 'Fact about Ada added, and later work depends on it.',
        was: [ROME],
        now: [ROME, 'Holds until 2026-03-14', 'Always in the prompt'],
      },
    ]);
    for (const entry of [dated, 'h1']) desk.undo(entry);
    expect(desk.rows()).toMatchObject({ facts: [], desk_fact_dates: [], desk_pins: [] });
    expect(column(desk, 'SELECT fact_id FROM desk_fact_uses')).toEqual([]);
  });

  test('a fact that stays keeps the dates that it came with', () => {
    const desk = new Desk();
    const { id, entry } = add(desk, ROME, { valid_until: '2026-03-14' });
    redate(desk, id, { pinned: true });
    desk.undo(entry, { skip_conflicts: true });
    expect(validityOf(desk.store, id)).toMatchObject({ valid_until: '2026-03-14', pinned: true });
  });

  test('a pin does not come back for a fact that has gone', () => {
    const desk = new Desk();
    const { id, entry } = add(desk, ROME, { pinned: true });
    const unpinned = redate(desk, id, { pinned: false });
    desk.undo(entry);
    expect(conflictsOf(desk, unpinned)).toMatchObject([
      { message: expect.stringContaining('is no longer in the store'), was: [ROME, 'Always in the prompt'] },
    ]);
  });
});

describe('undo makes no twin', () => {
  test.for([{}, { valid_from: '2026-06-01' }])('of words that were stored again after their end: %o', (again) => {
    const desk = inOulu();
    const ended = redate(desk, 'oulu', { valid_until: '2026-03-01' });
    const { entry } = add(desk, OULU, again);
    expect(conflictsOf(desk, ended)).toMatchObject([
      { message: `End of "${OULU}" added, and another has taken its place since.`, now: [OULU] },
    ]);
    for (const id of [entry, ended]) desk.undo(id);
    expect(desk.facts()).toEqual([OULU]);
  });

  test('and says so once, when a replacement is undone', () => {
    const desk = inOulu();
    const { entry } = add(desk, 'Lives in Turku', { replaces: 'oulu', valid_from: '2026-03-01' });
    add(desk, OULU);
    expect(conflictsOf(desk, entry)).toHaveLength(1);
  });

  test.for(['2026-03-01', '2026-03-14'])('but brings back another spell of them, until %s', (valid_until) => {
    const desk = inOulu({ valid_until });
    const retracted = setStatus(desk, 'oulu', 'retracted');
    add(desk, OULU, { valid_from: '2026-06-01' });
    desk.undo(retracted);
    expect(desk.facts()).toEqual([OULU, OULU]);
  });
});

test('history says which fact was ended or pinned', () => {
  const desk = inOulu();
  const entry = redate(desk, 'oulu', { valid_until: '2026-03-14', pinned: true });
  expect(viewEntry(desk.store, entry).diff).toEqual([
    { label: 'End of a fact added', before: [OULU], after: [OULU, 'Holds until 2026-03-14'], fact_id: 'oulu' },
    { label: 'Pin of a fact added', before: [OULU], after: [OULU, 'Always in the prompt'], fact_id: 'oulu' },
  ]);
  expect(listHistory(desk.store, {}, { limit: 1 }).items).toMatchObject([{ excerpt: OULU }]);
});

test('importing again leaves the end, the pin and the status that a fact has been given', async () => {
  const desk = new Desk();
  await importNote(desk);
  const id = String(column(desk, 'SELECT id FROM facts')[0]);
  redate(desk, id, { valid_until: '2026-03-01', pinned: true });
  for (const status of ['active', 'superseded'] as const) {
    setStatus(desk, id, status);
    const before = desk.rows();
    await importNote(desk);
    expect(desk.rows()).toEqual(before);
  }
});
