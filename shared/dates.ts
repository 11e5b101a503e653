import { DAY_MS, parseTimestamp, toTimestamp } from './time.ts';

// A date is a day in the person's zone, as `YYYY-MM-DD`, or an exact time in the store's format.
// A zone is an IANA name, or empty for this machine's.

const WRITTEN = /^(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

const offsetFormats = new Map<string, Intl.DateTimeFormat>();

function offsetMs(zone: string, ms: number): number {
  if (zone === '') return -new Date(ms).getTimezoneOffset() * 60_000;
  const format =
    offsetFormats.get(zone) ?? new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' });
  offsetFormats.set(zone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(ms)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

export function isZone(zone: string): boolean {
  try {
    offsetMs(zone, 0);
    return true;
  } catch {
    return false;
  }
}

export function isDay(date: string): boolean {
  return date.length === 10;
}

export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

/** The end of what lasts up to a start. */
export function eveOf(start: string): string {
  return isDay(start) ? addDays(start, -1) : start;
}

/** The day on which a date falls, or `null` for damaged text. */
export function dayOf(zone: string, date: string): string | null {
  const ms = parseTimestamp(date).getTime();
  if (Number.isNaN(ms)) return null;
  return isDay(date) ? date : new Date(ms + offsetMs(zone, ms)).toISOString().slice(0, 10);
}

export function hourOf(zone: string, ms: number): number {
  return new Date(ms + offsetMs(zone, ms)).getUTCHours();
}

function midnightAt(zone: string, wallMs: number): number {
  const guess = wallMs - offsetMs(zone, wallMs);
  const midnight = wallMs - offsetMs(zone, guess);
  // Where the clocks go forward at midnight, the day begins at one.
  return midnight + offsetMs(zone, midnight) === wallMs ? midnight : Math.max(guess, midnight);
}

/** The first instant of what starts on a date, in milliseconds. */
export function startOf(zone: string, date: string): number {
  return isDay(date) ? midnightAt(zone, Date.parse(date)) : parseTimestamp(date).getTime();
}

/** The first instant after what lasts until a date. A day counts whole. */
export function endOf(zone: string, date: string): number {
  return isDay(date) ? midnightAt(zone, Date.parse(date) + DAY_MS) : parseTimestamp(date).getTime();
}

/** A date as ISO 8601 writes it, in the form above, or `null`. A time with no offset is UTC, as stored times are. */
export function readDate(text: string): string | null {
  const [, year, month = '', date = '', time, offset = 'Z'] = WRITTEN.exec(text.trim()) ?? [];
  const day = `${year}-${month.padStart(2, '0')}-${date.padStart(2, '0')}`;
  // `Date` takes 30 February for a day in March.
  if (Number.isNaN(Date.parse(day)) || addDays(day, 0) !== day) return null;
  if (time === undefined) return day;
  const exact = new Date(`${day}T${time}${/\d/.test(offset) ? offset.replace(':', '').padEnd(5, '0') : 'Z'}`);
  return /^\d{4}-/.test(exact.toJSON() ?? '') ? toTimestamp(exact) : null;
}
