import { addDays } from '../../../../shared/dates.ts';
import { quoted } from '../../../../shared/text/text.ts';
import { WEEKDAYS, weekdayOf } from '../../../recall/text/relative-date.ts';
import { anyOf, MONTHS } from '../language/lexicon.ts';
import type { Quantity } from '../language/quantities.ts';
import { phraseOf, type Word } from '../language/words.ts';
import type { Doubt, Reading } from './reading.ts';

const DAYS_AHEAD = new Map(Object.entries({ yesterday: -1, tomorrow: 1, tmrw: 1 }));
/** The fact's date may have been counted from the named day, or come from elsewhere. */
const COUNTS_ON = anyOf(`
  days?, nights?, weeks?, weekend, fortnight, months?, today, tonight, morning, the \\d+, ${MONTHS.join()}`);
/** "Next Friday" and "last Friday" are within this many days, however they are meant. */
const FARTHEST = 14;

/** The days that a word may mean, counted from when it was said. The speaker may be up late, or away from their zone. */
function daysMeantBy({ text }: Word, saidOn: string): string[] {
  const dayAt = (ahead: number): string => addDays(saidOn, ahead);
  const ahead = DAYS_AHEAD.get(text);
  if (ahead !== undefined) return [ahead, ahead - 1, ahead + 1].map(dayAt);
  return Array.from({ length: 2 * FARTHEST + 1 }, (_, index) => dayAt(index - FARTHEST)).filter(
    (day) => WEEKDAYS[weekdayOf(day)] === text,
  );
}

/** The message names one day, such as "tomorrow" or "Friday", and the fact's date is not that day. */
export function miscounted({ cited, saidOn }: Reading, { words, unit, value }: Quantity): Doubt | undefined {
  const all = cited.flatMap((passage) => passage.words);
  const [named, another] = all.filter(({ text }) => DAYS_AHEAD.has(text) || WEEKDAYS.includes(text));
  if (!named || another || COUNTS_ON.test(phraseOf(all)) || saidOn === null) return undefined;
  const isStated = (day: string): boolean =>
    Number(day.slice(8)) === value && MONTHS[Number(day.slice(5, 7)) - 1] === unit;
  if (daysMeantBy(named, saidOn).some(isStated)) return undefined;
  return {
    message: `The message says ${quoted(named.raw)} on ${saidOn}, which is another day.`,
    marked: [words, [named]],
  };
}
