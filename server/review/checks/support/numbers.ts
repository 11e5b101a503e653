import { WEEKDAYS } from '../../../recall/text/relative-date.ts';
import { anyOf, setOf } from '../language/lexicon.ts';
import { type Quantity, quantitiesIn } from '../language/quantities.ts';
import { phraseOf, typed, type Word } from '../language/words.ts';
import { miscounted } from './days.ts';
import { isDenied } from './denials.ts';
import { betterPlaced } from './nearness.ts';
import { type Doubt, type Reading, reworded } from './reading.ts';

/** Past this many numbers, almost any other is the sum or product of two. */
const MOST_COMBINED = 8;
const MOST_STATED = 12;
/** From a day, a month, a week or a minute to the next larger unit, and thousands. */
const RATES = [7, 12, 52, 60, 1e3];
/** Amounts that are said without a number. */
const VAGUE = anyOf(`
  half, halved, quarters?, thirds?, fifths?, couple, pair, both, twins?, doubled?
  fortnight, decades?, noon, midday, midnight, another, others?, plus, except, every \\w+ but`);
const RELATIVE = anyOf(`today, tonight, tomorrow, yesterday, ago, next, last, this, now, since, ${WEEKDAYS.join()}`);
const CORRECTS = anyOf(`
  now, (?:up|down|moved|changed|pushed) to, instead, rather, actually, mean, sorry, wait, make (?:it|that)`);
/** They may be a length or a multiple. */
const UNCERTAIN_UNITS = setOf('m k');

const isPlain = ({ dimension }: Quantity): boolean => dimension !== 'code';

const isSame = (a: number, b: number): boolean => Math.abs(a - b) < 1e-9;

function standsFor(said: Quantity, { value, dimension }: Quantity): boolean {
  const hours = dimension === 'clock' || said.dimension === 'clock' ? [12, -12] : [];
  const years = dimension === 'year' ? [2000, 1900] : [];
  return said.readings.some((reading) => [0, ...hours, ...years].some((shift) => isSame(reading + shift, value)));
}

function canBeWorkedOut({ value, dimension, unit }: Quantity, said: readonly Quantity[]): boolean {
  if (dimension === 'date') return false;
  if (dimension && said.some((other) => other.dimension === dimension && other.unit !== unit)) return true;
  const values = said.slice(0, MOST_COMBINED).map((other) => other.value);
  // A dose that is a thousand times too large is no conversion.
  const rates = dimension === 'mass' || dimension === 'volume' || dimension === 'dose' ? [] : RATES;
  return values.some(
    (a, index) =>
      (dimension === 'share' && [1, ...values].some((part) => Math.round((100 * part) / a) === value)) ||
      rates.some((rate) => isSame(a * rate, value) || isSame(a / rate, value)) ||
      values.some(
        (b, other) =>
          other !== index && [a + b, a - b, a * b, a / b, a * 60 + b, a * 12 + b].some((sum) => isSame(sum, value)),
      ),
  );
}

function mismatch({ fact }: Reading, stated: Quantity, said: Quantity): Doubt {
  const [ours, theirs] = [typed(stated.words), typed(said.words)];
  // "Eight forty" is two quantities, and either alone would make a wrong suggestion.
  const isWhole = said.isInDigits || new Set(said.readings).size === 1;
  const isIsoDay = stated.dimension === 'date' && fact.source[(stated.words[0]?.start ?? 0) - 1] === '-';
  const inDigits = isIsoDay ? String(said.value).padStart(2, '0') : String(said.value);
  const value = isIsoDay || (stated.isInDigits && !said.isInDigits) ? inDigits : theirs;
  return {
    message: `The message says ${theirs}, not ${ours}.`,
    marked: [stated.words, said.words],
    suggestion: isWhole ? reworded(fact, stated.words, value) : undefined,
  };
}

function isSuperseded({ words: [first] }: Quantity): boolean {
  return /^(?:was|from|were)$/.test(first?.previous?.text ?? '');
}

/** As in "the new one" and "at first". */
const isPronoun = ({ words, dimension }: Quantity): boolean =>
  !dimension && /^(?:one|once|first|second)$/.test(phraseOf(words));

/** A quantity with the word or sign that gives its unit. */
function withUnit({ words, dimension }: Quantity): Word[] | undefined {
  const [before, after] = [words[0]?.previous, words.at(-1)?.next];
  if (dimension === 'money' && before?.term === null && /^[$£€]$/.test(before.text)) return [before, ...words];
  return after &&
    /^(?:mass|length|volume|duration|data|money)$/.test(dimension ?? '') &&
    !UNCERTAIN_UNITS.has(after.text)
    ? [...words, after]
    : undefined;
}

/** 50 mg for 50 mcg, 3 weeks for 3 months, or dollars for euros. */
function otherUnit({ fact }: Reading, stated: Quantity, twins: Quantity[]): Doubt | undefined {
  const differs = ({ value, dimension, unit }: Quantity): boolean =>
    value === stated.value && dimension === stated.dimension && unit !== stated.unit;
  const [claimed, said] = [withUnit(stated), twins[0] && withUnit(twins[0])];
  if (!claimed || !said || !twins.every(differs)) return undefined;
  return {
    message: `The message says ${typed(said)}, not ${typed(claimed)}.`,
    marked: [claimed, said],
    suggestion: reworded(fact, claimed, typed(said)),
  };
}

/** The first number of an answer, or the one after a "but", where the fact has taken another. */
function answerOrOutcome(
  { promptOf, echoedBy }: Reading,
  [twin, another]: Quantity[],
  rivals: Quantity[],
): Quantity | undefined {
  const place = twin?.words[0];
  if (!place || another) return undefined;
  const { sentence } = place.clause;
  const isAnswer = ({ words: [first] }: Quantity): boolean =>
    first?.clause === sentence.passage.words[0]?.clause &&
    first?.clause !== place.clause &&
    echoedBy(promptOf(sentence.passage)?.words ?? []).length > 0;
  const isOutcome = ({ words: [first] }: Quantity): boolean =>
    first !== undefined &&
    first.clause.sentence === sentence &&
    first.start > place.start &&
    first.clause.words[0]?.text === 'but' &&
    first.clause !== place.clause;
  return rivals.find((rival) => isAnswer(rival) || isOutcome(rival));
}

function misplaced(reading: Reading, stated: Quantity, twins: Quantity[], spare: Quantity[]): Doubt | undefined {
  const rivals = spare.filter(
    (one) =>
      !isSuperseded(one) && !isPronoun(one) && (one.dimension === stated.dimension || (!one.dimension && !one.unit)),
  );
  // "Three hours for four guests" has a four, but not of hours.
  const countsOther =
    stated.dimension !== undefined &&
    twins.every(({ unit, dimension }) => unit !== null && dimension !== stated.dimension);
  const ofSameUnit = countsOther ? rivals.find(({ unit }) => unit === stated.unit) : undefined;
  const rival = twins.every(({ words }) => isDenied(words))
    ? rivals[0]
    : (ofSameUnit ?? betterPlaced(reading, stated.words, twins, rivals) ?? answerOrOutcome(reading, twins, rivals));
  const isCorrection = twins.some(
    (twin) => !isDenied(twin.words) && CORRECTS.test(phraseOf(twin.words[0]?.clause.words ?? [])),
  );
  return rival && !isCorrection ? mismatch(reading, stated, rival) : undefined;
}

/** The message has one date, and the fact another in another month. */
function otherDate(stated: Quantity, said: readonly Quantity[]): Doubt | undefined {
  const [date, another] = said.filter(({ dimension }) => dimension === 'date');
  if (
    !date ||
    another ||
    date.words[0]?.clause.sentence.words.some(({ text }) => /^(?:days?|weeks?|after|before|from)$/.test(text))
  )
    return undefined;
  return { message: 'The message has another date.', marked: [stated.words, date.words] };
}

/** As 17 is in "pg17". */
function isInsideWord({ cited }: Reading, { value }: Quantity): boolean {
  return cited.some(({ words }) => words.some(({ text }) => text.match(/(?<=\p{L})\d+/gu)?.includes(String(value))));
}

function absent(reading: Reading, stated: Quantity, said: Quantity[], spare: Quantity[]): Doubt | undefined {
  const phrase = reading.cited.map(({ words }) => phraseOf(words)).join(' ');
  if (canBeWorkedOut(stated, said) || isPronoun(stated) || isInsideWord(reading, stated)) return undefined;
  const rival = spare.find(({ unit }) => unit !== null && unit === stated.unit);
  if (stated.dimension === 'date')
    return rival ? mismatch(reading, stated, rival) : (otherDate(stated, said) ?? miscounted(reading, stated));
  if (stated.dimension === 'year')
    return rival && !RELATIVE.test(phrase) ? mismatch(reading, stated, rival) : undefined;
  if (VAGUE.test(phrase)) return undefined;
  if (rival) return mismatch(reading, stated, rival);
  // "Once a day" and "two children" are often said with no number, and a stored fact may have given one.
  const isKnown = reading.known.some((fact) => quantitiesIn(fact).some((other) => standsFor(other, stated)));
  const { isInDigits } = stated;
  if (isKnown || stated.value <= (isInDigits ? 1 : 2)) return undefined;
  const [only, second] = spare.filter(
    ({ dimension, value }) => (!dimension || dimension === stated.dimension) && value !== 1,
  );
  // A lone number is its rival if it measures the same, stands before the same word, or is all of an answer.
  const isBare = only?.unit === null && only.words.length === only.words[0]?.clause.words.length;
  const nextOf = ({ words }: Quantity): string | undefined => words.at(-1)?.next?.text;
  if (
    only &&
    !second &&
    (isBare || nextOf(only) === nextOf(stated) || (only.dimension && only.dimension === stated.dimension))
  )
    return mismatch(reading, stated, only);
  // As in "ISO 8601", it is part of a name.
  if (/^\p{Lu}{2,}$/u.test(stated.words[0]?.previous?.raw ?? '') || (!isInDigits && !only)) return undefined;
  return { message: `The message does not say ${typed(stated.words)}.`, marked: [stated.words] };
}

/** A number that the evidence lacks, or gives to something else. */
export function numberDoubt(reading: Reading): Doubt | undefined {
  const stated = quantitiesIn(reading.fact).filter(isPlain).slice(0, MOST_STATED);
  const said = reading.cited.flatMap(quantitiesIn);
  const earlier = reading.earlier.flatMap(quantitiesIn);
  const spare = reading.own
    .flatMap(quantitiesIn)
    .filter(
      (quantity) => isPlain(quantity) && !isDenied(quantity.words) && !stated.some((one) => standsFor(quantity, one)),
    );
  for (const one of stated) {
    const twins = said.filter((quantity) => standsFor(quantity, one));
    if (twins.length === 0 && earlier.some((quantity) => standsFor(quantity, one))) continue;
    const doubt =
      twins.length > 0
        ? (otherUnit(reading, one, twins) ?? misplaced(reading, one, twins, spare))
        : absent(reading, one, said, spare);
    if (doubt) return doubt;
  }
  return undefined;
}

/** Digits read the same in any language. Only a number with the same word beside it is taken for a rival. */
export function digitDoubt(reading: Reading): Doubt | undefined {
  const inDigits = ({ isInDigits, dimension }: Quantity): boolean => isInDigits && dimension !== 'code';
  const stated = quantitiesIn(reading.fact).filter(inDigits).slice(0, MOST_STATED);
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
