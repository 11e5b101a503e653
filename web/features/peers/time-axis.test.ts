import { expect, test } from 'vitest';
import { timeAxis } from './time-axis.ts';

test('a fact ends where its successor starts, and one with no end runs to the edge', () => {
  const axis = timeAxis(['2026-01-01', null], '2026-06-30');
  const old = axis.spanOf({ first_day: '2026-01-01', last_day: '2026-03-09' });
  expect(old.start).toBe(0);
  expect(axis.spanOf({ first_day: '2026-03-10', last_day: null })).toEqual({ start: old.end, end: 1 });
});

test('a date far ahead leaves most of the axis to the past', () => {
  const axis = timeAxis(['2026-01-01', '9999-12-31'], '2026-06-30');
  expect(axis.placeOf('2026-06-30')).toBeCloseTo(2 / 3);
  expect(axis.spanOf({ first_day: '9999-12-31', last_day: null })).toEqual({ start: 1, end: 1 });
});

test('in a young store, two ends in the coming weeks are apart', () => {
  const axis = timeAxis(['2026-03-01', '2026-03-19', '2026-04-01'], '2026-03-02');
  expect(axis.placeOf('2026-04-01') - axis.placeOf('2026-03-19')).toBeGreaterThan(0.2);
});
