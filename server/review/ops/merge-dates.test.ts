import { expect, test } from 'vitest';
import type { ValidityEdit } from '../../../shared/schemas/validity.ts';
import { validityOf } from '../../store/tables/validity.ts';
import { Desk } from '../../testing/desk.ts';
import { merge, redate } from '../../testing/edits.ts';
import { countDuplicateFacts } from './merge.ts';

const ROME = 'Is in Rome';
const JUNE = { valid_from: '2026-06-01', valid_until: '2026-06-05' };

function bothInRome(resident: ValidityEdit, arriving: ValidityEdit): Desk {
  const desk = new Desk();
  redate(desk, desk.fact('resident', ROME), resident);
  redate(desk, desk.fact('arriving', ROME, { subject_peer_id: 'ben' }), arriving);
  return desk;
}

const duplicatesIn = ({ store }: Desk): number =>
  countDuplicateFacts(store, { from_peer_id: 'ben', to_peer_id: 'ada' });

test.for<[ValidityEdit, ValidityEdit]>([
  [{ valid_until: '2026-03-14' }, JUNE],
  [{}, JUNE],
  [JUNE, { valid_from: '2026-06-06', pinned: true }],
  [{}, { valid_until: '2026-03-01' }],
  [{ valid_until: '2026-03-01' }, {}],
])('a merge keeps two spells of the same words apart: %o and %o', ([resident, arriving]) => {
  const desk = bothInRome(resident, arriving);
  const { desk_fact_dates, desk_pins } = desk.rows();
  expect(duplicatesIn(desk)).toBe(0);
  merge(desk, 'ben', 'ada');
  expect(desk.facts()).toEqual([ROME, ROME]);
  expect(desk.rows()).toMatchObject({ desk_fact_dates, desk_pins });
});

test.for<[ValidityEdit, ValidityEdit, ValidityEdit]>([
  [{}, { valid_until: '2026-03-14', pinned: true }, { valid_until: '2026-03-14', pinned: true }],
  [{ valid_until: '2026-03-14', pinned: true }, {}, { valid_until: '2026-03-14', pinned: true }],
  [JUNE, { valid_from: '2026-06-03', valid_until: '2026-06-09' }, { ...JUNE, valid_until: '2026-06-09' }],
])('a merge folds one spell into a fact with the dates and pin of both: %o and %o', ([resident, arriving, both]) => {
  const desk = bothInRome(resident, arriving);
  const before = desk.rows();
  expect(duplicatesIn(desk)).toBe(1);
  const merged = merge(desk, 'ben', 'ada');
  expect(desk.facts()).toEqual([ROME]);
  expect(validityOf(desk.store, 'resident')).toMatchObject(both);
  desk.undo(merged);
  expect(desk.rows()).toEqual(before);
});

test('a fact is folded with its own spell among several', () => {
  const desk = bothInRome({ valid_until: '2026-03-14' }, { pinned: true });
  redate(desk, desk.fact('june', ROME, { created_at: '2026-03-01 10:00:00' }), JUNE);
  merge(desk, 'ben', 'ada');
  expect(['resident', 'june'].map((id) => validityOf(desk.store, id).pinned)).toEqual([true, false]);
});
