import { expect, test } from 'vitest';
import { getEntry } from '../store/ledger/history.ts';
import { Desk } from '../testing/desk.ts';
import { OPERATOR } from './draft.ts';
import { record } from './record.ts';

const ENTRY = { kind: 'edit', title: 'Renamed Ada', ...OPERATOR } as const;

test('what is written through the journal is undone with its entry', () => {
  const desk = new Desk();
  const before = desk.rows();
  const id = desk.store.write(() => {
    const journal = record(desk.store, ENTRY);
    journal.update('peers', ['ada'], { display_name: 'Countess' });
    return journal.historyId;
  });
  expect(getEntry(desk.store, id)).toMatchObject({ ...ENTRY, incomplete: false });
  expect(desk.rows()).not.toEqual(before);
  desk.undo(id);
  expect(desk.rows()).toEqual(before);
});

test('an entry cannot be opened outside a write, where its rows could be lost without it', () => {
  const { store } = new Desk();
  expect(() => record(store, ENTRY)).toThrow('in the transaction');
  expect(getEntry(store, 'h1')).toBeUndefined();
});
