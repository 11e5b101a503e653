import type { Period } from '../../../shared/schemas/validity.ts';
import { DAY_MS } from '../../../shared/time.ts';

const LEAST_PAST_MS = 7 * DAY_MS;
/** Plans this near are told apart, however short the past is. */
const NEAR_FUTURE_MS = 60 * DAY_MS;
/** The room for the future, as shares of the past. One far date must not squeeze the rest. */
const FUTURE = { least: 0.1, most: 0.5 };

/** Places run from 0 to 1. */
export interface TimeAxis {
  first: string;
  /** Where a day ends. */
  placeOf: (day: string) => number;
  spanOf: (period: Pick<Period, 'first_day' | 'last_day'>) => { start: number; end: number };
}

/** An axis that takes in these days and today. */
export function timeAxis(days: (string | null | undefined)[], today: string): TimeAxis {
  const times = days.map((day) => Date.parse(day ?? '')).filter(Number.isFinite);
  const now = Date.parse(today) + DAY_MS;
  const from = Math.min(now - LEAST_PAST_MS, ...times);
  const past = now - from;
  const ahead = Math.max(now, ...times) - now + past * FUTURE.least;
  const length = past + Math.min(ahead, Math.max(past * FUTURE.most, NEAR_FUTURE_MS));
  const place = (ms: number): number => Math.min(Math.max((ms - from) / length, 0), 1);
  const placeOf = (day: string): number => place(Date.parse(day) + DAY_MS);
  return {
    first: new Date(from).toISOString().slice(0, 10),
    placeOf,
    spanOf({ first_day, last_day }) {
      const start = first_day ? place(Date.parse(first_day)) : 0;
      return { start, end: Math.max(start, last_day ? placeOf(last_day) : 1) };
    },
  };
}
