import { expect, test } from 'vitest';
import { dayOf, endOf, isZone, readDate, startOf } from './dates.ts';

test.each([
  ['2026-03-14', '2026-03-14'],
  [' 2026-3-4\n', '2026-03-04'],
  ['2026-03-14 09:30:00', '2026-03-14 09:30:00'],
  ['2026-03-14T09:30', '2026-03-14 09:30:00'],
  ['2026-03-14T09:30:15.250Z', '2026-03-14 09:30:15'],
  ['2026-03-14T23:30:00-07:00', '2026-03-15 06:30:00'],
  ['2026-03-14 09:30+0530', '2026-03-14 04:00:00'],
  ['2026-03-14T09:30:00+02', '2026-03-14 07:30:00'],
  ['2026-03-14 09:30:00 UTC', '2026-03-14 09:30:00'],
  ['9999-12-31', '9999-12-31'],
])('%j is read as %j', (text, date) => expect(readDate(text)).toBe(date));

test.each([
  '',
  'soon',
  '03/04/2026',
  '2026-03',
  '2026-02-30',
  '2026-13-01',
  '2026-03-14T25:00',
  '2026-03-14 x',
  '20260314',
])('%j is no date', (text) => expect(readDate(text)).toBeNull());

test.each([
  ['America/Los_Angeles', '2026-03-08', '2026-03-08T08:00:00.000Z', 23],
  ['Asia/Kathmandu', '2026-03-08', '2026-03-07T18:15:00.000Z', 24],
  ['America/Santiago', '2026-09-06', '2026-09-06T04:00:00.000Z', 23],
  ['Europe/Lisbon', '2026-10-25', '2026-10-24T23:00:00.000Z', 25],
])('in %s, %s begins at %s and lasts %i hours', (zone, day, start, hours) => {
  expect(new Date(startOf(zone, day)).toISOString()).toBe(start);
  expect((endOf(zone, day) - startOf(zone, day)) / 3_600_000).toBe(hours);
});

test("a stored time falls on a day of the person's zone, and damaged text on none", () => {
  const days = ['2026-03-11 03:00:00', '2026-03-11', 'torn'].map((date) => dayOf('America/Los_Angeles', date));
  expect(days).toEqual(['2026-03-10', '2026-03-11', null]);
  expect(['', 'UTC', 'Europe/Lisbon', 'Lisbon'].map(isZone)).toEqual([true, true, true, false]);
});
