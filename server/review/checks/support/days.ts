import { quoted } from '../../../../shared/text/text.ts';
import { DAY_MS, toTimestamp } from '../../../../shared/time.ts';
import { anyOf, MONTHS, WEEKDAYS } from '../language/lexicon.ts';
import type { Quantity } from '../language/quantities.ts';
import { phraseOf, type Word } from '../language/words.ts';
import type { Doubt, Reading } from './reading.ts';

const DAYS_AHEAD = new Map(Object.entries({ yesterday: -1, tomorrow: 1, tmrw: 1 }));
/** The fact's date may have been counted from the named day, or come from elsewhere. */
const COUNTS_ON = anyOf(`
  days?, nights?, weeks?, weekend, fortnight, months?, today, tonight, morning, the \\d+, ${MONTHS.join()}`);
/** "Next Friday" and "last Friday" are within this many days, however they are meant. */
const FARTHEST = 14;

/** The days that a word may mean, counted from when it was said. The person's own day may be one off. */
function daysMeantBy({ text }: Word, saidAt: Date): Date[] {
  const dayAt = (ahead: number): Date => new Date(saidAt.getTime() + ahead * DAY_MS);
  const ahead = DAYS_AHEAD.get(text);
  if (ahead !== undefined) return [ahead, ahead - 1, ahead + 1].map(dayAt);
  return Array.from({ length: 2 * FARTHEST + 1 }, (_, index) => dayAt(index - FARTHEST)).filter(
    (day) => WEEKDAYS[day.getUTCDay()] === text,
  );
}

/** The message names one day, such as "tomorrow" or "Friday", and the fact's date is not that day. */
export function miscounted({ cited, saidAt }: Reading, { words, unit, value }: Quantity): Doubt | undefined {
  const all = cited.flatMap((passage) => passage.words);
  const [named, another] = all.filter(({ text }) => DAYS_AHEAD.has(text) || WEEKDAYS.includes(text));
  if (!named || another || COUNTS_ON.test(phraseOf(all)) || Number.isNaN(saidAt.getTime())) return undefined;
  const days = daysMeantBy(named, saidAt);
  if (days.some((day) => day.getUTCDate() === value && MONTHS[day.getUTCMonth()] === unit)) return undefined;
  return {
    message: `The message says ${quoted(named.raw)} on ${toTimestamp(saidAt).slice(0, 10)}, which is another day.`,
    marked: [words, [named]],
  };
}
