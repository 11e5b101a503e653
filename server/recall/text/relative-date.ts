import { addDays } from '../../../shared/dates.ts';
import { listed } from './word-lists.ts';

// English phrases that count from the day on which they are said. Days are `YYYY-MM-DD`, and a week begins on Monday.

export const WEEKDAYS = listed('sunday monday tuesday wednesday thursday friday saturday');
const COUNTS = listed('zero one two three four five six seven eight nine ten eleven twelve');
const DAYS_AHEAD: Record<string, number> = { yesterday: -1, today: 0, tonight: 0, tomorrow: 1 };
const STEPS: Record<string, number> = { last: -1, past: -1, this: 0, coming: 1, next: 1 };

const PART = 'morning|afternoon|evening|night';
const UNIT = 'minute|hour|day|week|month|year';
const PERIOD = `week(?:end)?|month|year|spring|summer|autumn|fall|winter|${PART}|${WEEKDAYS.join('|')}`;
const COUNT = String.raw`an?|(?:a )?few|(?:a )?couple(?: of)?|\d+|${COUNTS.slice(1).join('|')}`;
const PHRASE = new RegExp(
  String.raw`\b(?:${[
    `(?<twice>(?:the )?day (?:after (?=tomorrow)|before (?=yesterday)))?(?<day>${Object.keys(DAYS_AHEAD).join('|')})(?: (?<part>${PART}))?`,
    `(?<!the )(?<which>last|next|this)(?: (?<side>coming|past))? (?<period>${PERIOD})`,
    `(?:(?<count>${COUNT}) )?(?<unit>${UNIT})s? (?<way>ago|from now)`,
    `in (?<countOn>${COUNT}) (?<unitOn>${UNIT})s?(?:['’]s? time| from now)?`,
  ].join('|')})\b`,
  'gi',
);
/** Every phrase has one of these, and most texts have none. */
const HINT = /day|night|morrow|week|month|year|hour|minute|last |next |this /i;
/** "Her last week", "last year of school" and "twenty three days ago" are not what the phrase alone would be. */
const CHANGED_BY = {
  owner: /(?:\b(?:my|your|his|her|its|our|their|very)|['’]s) $/i,
  number: /(?:\d[.,/–-]|\b(?:\w+ty|hundred|thousand|half|and|or|to)[ -])$/i,
  whole: /^ of\b/i,
};
const LOOK_BACK = 20;
/** A count has three digits at most, so from these years it ends in one of four digits. */
const COUNTABLE_YEAR = /^[1-8]/;

export interface Span {
  unit: 'day' | 'weekend' | 'week' | 'month' | 'year';
  first: string;
  last: string;
  /** Such as "morning". */
  part?: string | undefined;
  /** It was counted in round units, as "two weeks ago" is. */
  isRough?: boolean;
  /** People differ on what it means, as on "next Friday" said on a Tuesday. This is the nearer meaning. */
  isAmbiguous?: boolean;
}

export interface RelativeDate {
  text: string;
  index: number;
  /** `null` if it names no days that can be told, as "last summer" and "in an hour" do. */
  spanFrom: (today: string) => Span | null;
}

export function weekdayOf(day: string): number {
  return new Date(day).getUTCDay();
}

const sinceMonday = (weekday: number): number => (weekday + 6) % 7;

function days(unit: Span['unit'], first: string, length = 1): Span {
  return { unit, first, last: addDays(first, length - 1) };
}

function calendarSpan(unit: 'month' | 'year', today: string, steps: number): Span {
  const months = unit === 'year' ? 12 : 1;
  const month = unit === 'year' ? 0 : Number(today.slice(5, 7)) - 1;
  const start = (step: number): string =>
    new Date(Date.UTC(Number(today.slice(0, 4)), month + step * months)).toISOString().slice(0, 10);
  return { unit, first: start(steps), last: addDays(start(steps + 1), -1) };
}

/** "Last Friday" and "next weekend". `length` days begin on that weekday. */
function weekdaySpan(today: string, weekday: number, length: number, word: string): Span {
  const ahead = sinceMonday(weekday) - sinceMonday(weekdayOf(today));
  const thisWeeks = ahead > 0 ? 1 : ahead + length > 0 ? 0 : -1;
  const step = STEPS[word] ?? 0;
  const isThisWeeks = step === 0 || step === thisWeeks || (word === 'coming' && length > 1 && thisWeeks === 0);
  const isAmbiguous = step === 0 ? thisWeeks < 0 : isThisWeeks && (word === 'last' || word === 'next');
  const first = addDays(today, ahead + (isThisWeeks ? 0 : 7 * step));
  return { ...days(length > 1 ? 'weekend' : 'day', first, length), isAmbiguous };
}

function periodSpan(today: string, word: string, period: string): Span | null {
  const step = STEPS[word] ?? 0;
  if (WEEKDAYS.includes(period)) return weekdaySpan(today, WEEKDAYS.indexOf(period), 1, word);
  if (period === 'weekend') return weekdaySpan(today, WEEKDAYS.indexOf('saturday'), 2, word);
  // "This past year" may be the twelve months up to today.
  const isAmbiguous = word === 'past' || word === 'coming';
  if (period === 'month' || period === 'year') return { ...calendarSpan(period, today, step), isAmbiguous };
  if (period === 'week') {
    const weekday = weekdayOf(today);
    const week = days('week', addDays(today, 7 * step - sinceMonday(weekday)), 7);
    // For many, a Sunday begins the week.
    return { ...week, isAmbiguous: isAmbiguous || (weekday === 0 && step < 1) };
  }
  const isPart = PART.split('|').includes(period) && (word === 'this' || word === 'last');
  return isPart ? { ...days('day', addDays(today, step)), part: period } : null;
}

function countedSpan(today: string, count: string, unit: string, sign: number): Span | null {
  const number = /^an?$/.test(count) ? 1 : /^\d{1,3}$/.test(count) ? Number(count) : COUNTS.indexOf(count);
  if (number < 0) return null;
  const steps = sign * number;
  if (unit === 'day') return days('day', addDays(today, steps));
  if (unit === 'week') return { ...days('week', addDays(today, 7 * steps - 3), 7), isRough: true };
  return unit === 'month' || unit === 'year' ? { ...calendarSpan(unit, today, steps), isRough: true } : null;
}

function spanOf({ groups = {}, index, input, 0: text }: RegExpExecArray, today: string): Span | null {
  const said = (name: string): string => groups[name]?.toLowerCase() ?? '';
  const before = input.slice(Math.max(0, index - LOOK_BACK), index);
  if (groups.day) {
    const ahead = (DAYS_AHEAD[said('day')] ?? 0) * (groups.twice ? 2 : 1);
    const part = said('day') === 'tonight' ? 'evening' : said('part') || undefined;
    return { ...days('day', addDays(today, ahead)), part };
  }
  if (groups.period) {
    const isOrdinal = CHANGED_BY.owner.test(before) || CHANGED_BY.whole.test(input.slice(index + text.length));
    return isOrdinal && said('which') !== 'this'
      ? null
      : periodSpan(today, said('side') || said('which'), said('period'));
  }
  if (groups.unitOn) return countedSpan(today, said('countOn'), said('unitOn'), 1);
  if (CHANGED_BY.number.test(before)) return null;
  return countedSpan(today, said('count'), said('unit'), said('way') === 'ago' ? -1 : 1);
}

export function relativeDatesIn(text: string): RelativeDate[] {
  if (!HINT.test(text)) return [];
  return [...text.matchAll(PHRASE)].map((match) => ({
    text: match[0],
    index: match.index,
    spanFrom: (today) => (COUNTABLE_YEAR.test(today) ? spanOf(match, today) : null),
  }));
}
