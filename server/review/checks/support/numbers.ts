import { quoted } from '../../../../shared/text/text.ts';
import { DAY_MS, toTimestamp } from '../../../../shared/time.ts';
import { anyOf, MONTHS, NEGATORS } from '../language/lexicon.ts';
import { type Quantity, quantitiesIn } from '../language/quantities.ts';
import { phraseOf, typed } from '../language/words.ts';
import { betterPlaced } from './nearness.ts';
import { type Doubt, type Reading, reworded } from './reading.ts';

/** Past this many numbers, almost any other is the sum or product of two. */
const MOST_COMBINED = 8;
/** Hours on the clock, and days, weeks and months in a longer time. */
const RATES = [7, 12, 52, 60, 1e3];
/** Amounts that are said without a number. */
const VAGUE = anyOf(
  `half, halved, quarters?, thirds, fifths, couple, pair, both, twins?, double[d]?, fortnight, decades?, noon, midnight, midday, another, others?, plus, except, every \\w+ but`,
);
const RELATIVE = anyOf(
  `today, tonight, tomorrow, yesterday, ago, next, last, this, now, since, (?:mon|tues|wednes|thurs|fri|satur|sun)day`,
);
const DAYS_AHEAD = new Map(Object.entries({ yesterday: -1, tomorrow: 1, tmrw: 1 }));
const OTHER_DAYS = anyOf(
  '\\w*days? (?:after|before|from)\\w*, weeks?, (?:mon|tues|wednes|thurs|fri|satur|sun)day, the \\d+',
);
const CORRECTS = anyOf(
  'now, (?:up|down|moved|changed|pushed) to, instead, actually, mean, sorry, wait, rather, make (?:it|that)',
);

const isSame = (a: number, b: number): boolean => Math.abs(a - b) < 1e-9;

function standsFor(said: Quantity, { readings, value, dimension }: Quantity): boolean {
  const hours = dimension === 'clock' || said.dimension === 'clock' ? [12, -12] : [];
  const [wanted = value] = readings;
  const years = dimension === 'year' ? [2000, 1900] : [];
  return said.readings.some((reading) => [0, ...hours, ...years].some((shift) => isSame(reading + shift, wanted)));
}

function canBeWorkedOut({ value, dimension, unit }: Quantity, said: readonly Quantity[]): boolean {
  if (dimension === 'date') return false;
  if (dimension && said.some((other) => other.dimension === dimension && other.unit !== unit)) return true;
  const values = said.slice(0, MOST_COMBINED).map((other) => other.value);
  return values.some(
    (a, index) =>
      isSame(100 / a, value) ||
      RATES.some((rate) => isSame(a * rate, value) || isSame(a / rate, value)) ||
      values.some(
        (b, other) =>
          other !== index && [a + b, a - b, a * b, a / b, a * 60 + b, a * 12 + b].some((sum) => isSame(sum, value)),
      ),
  );
}

function mismatch({ fact }: Reading, stated: Quantity, said: Quantity): Doubt {
  const [ours, theirs] = [typed(stated.words), typed(said.words)];
  // "Eight forty" is two quantities, and either alone would make a wrong suggestion.
  const isWhole = /^\d/.test(theirs) || new Set(said.readings).size === 1;
  const value = /^\d/.test(ours) && !/^\d/.test(theirs) ? String(said.value) : theirs;
  return {
    message: `The message says ${theirs}, not ${ours}.`,
    marked: [stated.words, said.words],
    suggestion: isWhole ? reworded(fact, stated.words, value) : undefined,
  };
}

function isDenied({ words: [first] }: Quantity): boolean {
  const near = [first?.previous, first?.previous?.previous];
  return near.some((word) => word?.clause === first?.clause && word?.text !== 'no' && NEGATORS.has(word?.text ?? ''));
}

function isSuperseded({ words: [first] }: Quantity): boolean {
  return /^(?:was|from|were)$/.test(first?.previous?.text ?? '');
}

/** As in "the new one" and "at first". */
const isPronoun = ({ words, dimension }: Quantity): boolean =>
  !dimension && /^(?:one|once|first|second)$/.test(phraseOf(words));

function misplaced(reading: Reading, stated: Quantity, twins: Quantity[], spare: Quantity[]): Doubt | undefined {
  const rivals = spare.filter(
    (one) =>
      !isDenied(one) &&
      !isSuperseded(one) &&
      !isPronoun(one) &&
      (one.dimension === stated.dimension || (!one.dimension && !one.unit)),
  );
  const rival = twins.every(isDenied) ? rivals[0] : betterPlaced(reading, stated.words, twins, rivals);
  const isCorrection = twins.some(
    (twin) => !isDenied(twin) && CORRECTS.test(phraseOf(twin.words[0]?.clause.words ?? [])),
  );
  return rival && !isCorrection ? mismatch(reading, stated, rival) : undefined;
}

/** Such as "tomorrow", counted from the day on which it was said. The person's own day may be one off. */
function miscounted({ cited, saidAt }: Reading, { words, unit, value }: Quantity): Doubt | undefined {
  const all = cited.flatMap((passage) => passage.words);
  const [relative, another] = all.filter(({ text }) => DAYS_AHEAD.has(text));
  if (!relative || another || OTHER_DAYS.test(phraseOf(all)) || Number.isNaN(saidAt.getTime())) return undefined;
  const dayAt = (slack: number): Date =>
    new Date(saidAt.getTime() + ((DAYS_AHEAD.get(relative.text) ?? 0) + slack) * DAY_MS);
  if ([-1, 0, 1].map(dayAt).some((day) => day.getUTCDate() === value && MONTHS[day.getUTCMonth()] === unit))
    return undefined;
  return {
    message: `The message says ${quoted(relative.raw)}, which was ${toTimestamp(dayAt(0)).slice(0, 10)}.`,
    marked: [words, [relative]],
  };
}

/** As 17 is in "pg17". */
function isInsideWord({ cited }: Reading, { value }: Quantity): boolean {
  return cited.some(({ words }) => words.some(({ text }) => text.match(/(?<=\p{L})\d+/gu)?.includes(String(value))));
}

function absent(reading: Reading, stated: Quantity, said: Quantity[], spare: Quantity[]): Doubt | undefined {
  const phrase = reading.cited.map(({ words }) => phraseOf(words)).join(' ');
  if (canBeWorkedOut(stated, said) || isPronoun(stated) || isInsideWord(reading, stated)) return undefined;
  const rival = spare.find(({ unit }) => unit !== null && unit === stated.unit);
  if (stated.dimension === 'date') return rival ? mismatch(reading, stated, rival) : miscounted(reading, stated);
  if (stated.dimension === 'year')
    return rival && !RELATIVE.test(phrase) ? mismatch(reading, stated, rival) : undefined;
  if (VAGUE.test(phrase)) return undefined;
  if (rival) return mismatch(reading, stated, rival);
  // "Once a day" and "two children" are often said with no number, and a stored fact may have given one.
  const isKnown = reading.known.some((fact) => quantitiesIn(fact).some((other) => standsFor(other, stated)));
  const isInDigits = /^\d/.test(typed(stated.words));
  if (isKnown || stated.value <= (isInDigits ? 1 : 2)) return undefined;
  const [only, second] = spare.filter(
    ({ dimension, value }) => (!dimension || dimension === stated.dimension) && value !== 1,
  );
  if (only && !second) return mismatch(reading, stated, only);
  return isInDigits
    ? { message: `The message does not say ${typed(stated.words)}.`, marked: [stated.words] }
    : undefined;
}

/** A number that the evidence lacks, or gives to something else. */
export function numberDoubt(reading: Reading): Doubt | undefined {
  const stated = quantitiesIn(reading.fact);
  const said = reading.cited.flatMap(quantitiesIn);
  const earlier = reading.earlier.flatMap(quantitiesIn);
  const spare = reading.own.flatMap(quantitiesIn).filter((quantity) => !stated.some((one) => standsFor(quantity, one)));
  for (const one of stated) {
    const twins = said.filter((quantity) => standsFor(quantity, one));
    if (twins.length === 0 && earlier.some((quantity) => standsFor(quantity, one))) continue;
    const doubt = twins.length > 0 ? misplaced(reading, one, twins, spare) : absent(reading, one, said, spare);
    if (doubt) return doubt;
  }
  return undefined;
}

/** Digits read the same in any language. Only a number with the same word beside it is taken for a rival. */
export function digitDoubt(reading: Reading): Doubt | undefined {
  const inDigits = ({ words }: Quantity): boolean => /^\d/.test(typed(words));
  const stated = quantitiesIn(reading.fact).filter(inDigits);
  const said = [...reading.cited, ...reading.earlier].flatMap(quantitiesIn).filter(inDigits);
  const spare = reading.cited
    .flatMap(quantitiesIn)
    .filter((one) => inDigits(one) && !stated.some((other) => standsFor(one, other)));
  for (const one of stated) {
    if (one.dimension === 'year' || said.some((other) => standsFor(other, one)) || canBeWorkedOut(one, said)) continue;
    const rival = spare.find(({ unit }) => unit !== null && unit === one.unit);
    if (rival) return mismatch(reading, one, rival);
  }
  return undefined;
}
