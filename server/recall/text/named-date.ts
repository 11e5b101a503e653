import { addDays, dayOf, endOf, startOf } from '../../../shared/dates.ts';
import { DAY_MS, toTimestamp } from '../../../shared/time.ts';
import { relativeDatesIn } from './relative-date.ts';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
/** People tell of a day in the week that follows it, or of their plans on its eve. */
const DAYS_AROUND = [-1, 0, 1, 2, 3, 4, 5, 6, 7];

const MONTH = `(?<name>${MONTHS.map((month) => `${month}|${month.slice(0, 3)}`).join('|')})`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:,? (?<year>(?:19|20)\d\d))`;
/** A month needs a number or a preposition beside it, since "may", "march" and "April" are other things too. */
const FORMS = [
  String.raw`\b(?<year>(?:19|20)\d\d)-(?<month>[01]\d)(?:-(?<day>[0-3]\d))?\b`,
  String.raw`(?:(?<year>\d{4})[年년] ?)?(?<month>1?\d)[月월](?: ?(?<day>[0-3]?\d)[日号일])?`,
  String.raw`\b${DAY}\.? (?:of )?${MONTH}\b${YEAR}?`,
  String.raw`\b${MONTH}\.? ${DAY}\b${YEAR}?`,
  String.raw`\b${MONTH}${YEAR}\b`,
  String.raw`\b(?<=(?:in|of|during|last|this|since|early|late|mid)[ -])${MONTH}\b`,
].map((form) => new RegExp(form, 'i'));

/** Where and when the query is asked. */
export interface Present {
  zone: string;
  now: string;
}

/** From one stored time, and up to another. */
export type Between = [from: string, before: string];

/** The days that a query names, in the person's zone. */
export interface NamedDate {
  text: string;
  /** How near to it a row of that time is. */
  nearness(timestamp: string): 'day' | 'month' | null;
  /** The UTC months (`MM`) and days (`MM-DD`) that hold its rows. Each group is read apart, so none crowds out another. */
  inUtc: string[][];
  /** Given for a relative date, whose groups also hold rows of other years and hours. */
  between?: Between;
}

const monthDay = (day: string): string => day.slice(5, 10);
const utcDayAt = (ms: number): string => new Date(ms).toISOString().slice(0, 10);

/** Without a year, it is that month or day in any year. */
function calendarDate(text: string, zone: string, year: string | undefined, month: number, day?: string): NamedDate {
  const dayIn = (inMonth: number, date: number): string => utcDayAt(Date.UTC(Number(year ?? 2024), inMonth - 1, date));
  const around = day ? DAYS_AROUND.map((offset) => dayIn(month, Number(day) + offset)) : [];
  const [first = dayIn(month, 1), last = dayIn(month + 1, 0)] = [around[0], around.at(-1)];
  const [days, mm] = [around.map(monthDay), String(month).padStart(2, '0')];
  const edges = [utcDayAt(startOf(zone, first)), utcDayAt(endOf(zone, last) - 1)].filter(
    (one) => one < first || one > last,
  );
  return {
    text,
    inUtc: [day ? days : [mm], ...edges.map((edge) => [monthDay(edge)])],
    nearness(timestamp) {
      const own = dayOf(zone, timestamp) ?? '';
      if (year && !own.startsWith(year)) return null;
      if (days.includes(monthDay(own))) return 'day';
      return own.slice(5, 7) === mm ? 'month' : null;
    },
  };
}

/** The first day or month that a text names. */
export function calendarDateIn(
  text: string,
): { text: string; year: string | undefined; month: number; day: string | undefined } | null {
  for (const form of FORMS) {
    const match = form.exec(text);
    if (!match?.groups) continue;
    const { name, year, day } = match.groups;
    const month = name
      ? MONTHS.findIndex((full) => full.startsWith(name.toLowerCase())) + 1
      : Number(match.groups.month);
    if (month >= 1 && month <= 12) return { text: match[0], year, month, day };
  }
  return null;
}

export function namedDateIn(query: string, present: () => Present): NamedDate | null {
  const date = calendarDateIn(query);
  return date && calendarDate(date.text, present().zone, date.year, date.month, date.day);
}

/** The first such phrase as "yesterday" whose days have begun. No row is dated tomorrow, so that stays a word. */
export function relativeDateIn(query: string, present: () => Present): NamedDate | null {
  for (const { text, spanFrom } of relativeDatesIn(query)) {
    const { zone, now } = present();
    const today = dayOf(zone, now);
    const span = today && spanFrom(today);
    if (!span || span.first > today) continue;
    // Last night is told of in the morning.
    const last = span.part === 'night' ? addDays(span.last, 1) : span.last;
    const [from, before] = [startOf(zone, span.first), endOf(zone, last)];
    const isLong = span.unit === 'month' || span.unit === 'year';
    const inUtc = new Set<string>();
    for (let ms = Date.parse(utcDayAt(from)); ms < before; ms += DAY_MS)
      inUtc.add(utcDayAt(ms).slice(5, isLong ? 7 : 10));
    return {
      text,
      inUtc: [[...inUtc]],
      between: [toTimestamp(new Date(from)), toTimestamp(new Date(before))],
      nearness(timestamp) {
        const own = dayOf(zone, timestamp) ?? '';
        if (own < span.first || own > last) return null;
        return isLong ? 'month' : 'day';
      },
    };
  }
  return null;
}
