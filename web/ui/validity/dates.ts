import { useQuery } from '@tanstack/react-query';
import { dayOf, isDay } from '../../../shared/dates.ts';
import type { Period } from '../../../shared/schemas/validity.ts';
import { parseTimestamp } from '../../../shared/time.ts';
import { routeQuery } from '../../api/queries.ts';

// A day is already in the person's zone, so the browser's must not move it.
const DAYS = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });

/** The zone in which the person's days begin. Empty is this machine's. */
export function useZone(): string {
  return useQuery({ ...routeQuery('settings', {}), select: ({ settings }) => settings['time.zone'] }).data ?? '';
}

export function today(zone: string): string {
  return dayOf(zone, new Date().toISOString()) ?? '';
}

/** A day, or an exact time in the zone. Damaged text is shown as it is. */
export function dateLabel(date: string, zone = ''): string {
  const time = parseTimestamp(date);
  if (Number.isNaN(time.getTime())) return date;
  if (isDay(date)) return DAYS.format(time);
  return time.toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short', timeZone: zone || undefined });
}

/** In whole days, for a row of a list. */
export function periodLabel({ first_day, last_day, phase }: Period): string {
  if (!first_day) return last_day ? `until ${dateLabel(last_day)}` : '';
  if (!last_day) return `${phase === 'upcoming' ? 'from' : 'since'} ${dateLabel(first_day)}`;
  return first_day < last_day ? DAYS.formatRange(new Date(first_day), new Date(last_day)) : dateLabel(last_day);
}
