import { listed } from '../../../recall/text/word-lists.ts';
import { MONTHS } from './lexicon.ts';
import type { Passage, Word } from './words.ts';

export interface Quantity {
  words: Word[];
  value: number;
  isInDigits: boolean;
  /** Every number that it may stand for: "four fifty" is also 4.50 and 450. */
  readings: number[];
  /** What it counts: a measure, a month, `year`, `time`, a currency, or else the next word. */
  unit: string | null;
  /** What that measures, if it is a measure. */
  dimension: string | undefined;
}

const numbered = (words: string, valueAt: (index: number) => number): [string, number][] =>
  listed(words).flatMap((forms, index) => forms.split('/').map((form): [string, number] => [form, valueAt(index)]));

const NUMBER_WORDS = new Map([
  ...numbered(
    `zero one/first/once two/second/twice three/third four/fourth five/fifth six/sixth seven/seventh eight/eighth
     nine/ninth ten/tenth eleven/eleventh twelve/twelfth thirteen/thirteenth fourteen/fourteenth fifteen/fifteenth
     sixteen/sixteenth seventeen/seventeenth eighteen/eighteenth nineteen/nineteenth`,
    (index) => index,
  ),
  ...numbered(
    'twenty/twentieth thirty/thirtieth forty/fortieth fifty/fiftieth sixty/sixtieth seventy/seventieth eighty/eightieth ninety/ninetieth',
    (index) => 20 + 10 * index,
  ),
]);
const MULTIPLIERS = new Map(Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, grand: 1e3, million: 1e6 }));
const SHORT_MULTIPLIERS = new Map(Object.entries({ k: 1e3, m: 1e6, mil: 1e6 }));

/** Each line is a dimension and its units, each with its spellings. */
const MEASURES = new Map(
  `mass mcg/microgram/mic/ug mg/milligram g/gram kg/kilo/kilogram lb/pound oz/ounce stone ton/tonne
   length mm/millimetre/millimeter cm/centimetre/centimeter m/metre/meter km/k/kilometre/kilometer inch/inche ft/foot/feet mile/mi yard
   volume ml/millilitre/milliliter l/litre/liter gallon pint cup cubic
   duration ms/millisecond sec/second min/minute h/hr/hour day/night week/wk fortnight month yr/year decade
   temperature °/degree c/celsius f/fahrenheit
   data kb/kilobyte mb/meg/megabyte gb/gig/gigabyte tb/terabyte
   money $/dollar/buck/usd £/quid/gbp €/euro/eur cent/p/pence
   dose iu/unit
   share %/percent/per
   clock time/am/pm/oclock`
    .split('\n')
    .flatMap((line) => {
      const [dimension = '', ...units] = listed(line);
      return units.flatMap((unit) =>
        unit.split('/').map((form, _, [name = '']) => [form, { unit: name, dimension }] as const),
      );
    }),
);

export function monthOf(word: Word | undefined): string | undefined {
  return word && word.text.length >= 3 ? MONTHS.find((month) => month.startsWith(word.text)) : undefined;
}

const JOINS_NUMBERS = /^(?:point|oh|pounds?|dollars?|euros?|quid|bucks|h)$/;

const isOrdinalEnding = (word: Word | undefined): boolean => /^(?:st|nd|rd|th)$/.test(word?.text ?? '');

type Unit = Pick<Quantity, 'unit' | 'dimension'>;

const textAround = ({ clause, start, end }: Word, before: number, after: number): [string, string] => {
  const { source } = clause.sentence.passage;
  return [source.slice(Math.max(0, start - before), start), source.slice(end, end + after)];
};

/** A part of a date in digits. Only the day of "2026-03-11" is certain, since "3/11" is read either way round. */
function partOfDate(word: Word): Unit | undefined {
  const [before, after] = textAround(word, 8, 6);
  const month = /^\d{4}-(\d\d)-$/.exec(before)?.[1];
  if (month) return { unit: MONTHS[Number(month) - 1] ?? null, dimension: 'date' };
  const isPart = /\d{4}-$|\d\/$/.test(before) || /^-\d\d-\d\d|^\/\d/.test(after);
  return isPart ? { unit: null, dimension: 'code' } : undefined;
}

function measureOf(word: Word | undefined): Unit | undefined {
  if (!word || word.text === 'times' || (word.text === 'per' && word.next?.text !== 'cent')) return undefined;
  return MEASURES.get(word.text) ?? MEASURES.get(word.text.replace(/s$/, ''));
}

function unitOf(first: Word, last: Word, value: number): Unit {
  const after = last.next?.clause === last.clause ? last.next : undefined;
  const before = first.previous?.text === 'the' ? first.previous.previous : first.previous;
  // A version or an address.
  if (/\..*[.:]/.test(first.raw) && !/^\d{1,3}(?:\.\d{3})+$/.test(first.raw)) return { unit: null, dimension: 'code' };
  const month = monthOf(after?.text === 'of' ? after.next : after) ?? monthOf(before);
  if (month && Number.isInteger(value) && value <= 31) return { unit: month, dimension: 'date' };
  if (first.raw.includes(':') || /^ ?[ap]\.?m\b/i.test(textAround(last, 0, 5)[1]))
    return { unit: 'time', dimension: 'clock' };
  const known =
    partOfDate(first) ??
    measureOf(/^[$£€]$/.test(before?.text ?? '') ? before : after) ??
    (/^(?:full|whole|more|working)$/.test(after?.text ?? '') ? measureOf(after?.next) : undefined);
  if (known) return known;
  if (/^(?:19|20)\d\d$/.test(first.raw)) return { unit: 'year', dimension: 'year' };
  const isTimes = last.text === 'once' || last.text === 'twice' || after?.text === 'times';
  return { unit: isTimes ? 'times' : (after?.term ?? null), dimension: undefined };
}

/** A comma or a point may part thousands or decimals, and a colon's two sides may be spoken apart. */
function readingsOfDigits(raw: string): number[] {
  const whole = /^\d{1,3}(?:,\d{3})+(?:\.\d+)?$/.test(raw) ? raw.replaceAll(',', '') : raw.replace(/[:,]/, '.');
  const joined = /:|^[1-9]\d*(?:\.\d{3})+$/.test(raw) ? [Number(raw.replace(/\D/g, ''))] : [];
  return [Number.parseFloat(whole), ...joined, ...(raw.includes(':') ? raw.split(':').map(Number) : [])];
}

/** Reads on while the words make one number, as "two hundred and five" does and "four fifty" does not. */
function numberAt(first: Word): { words: Word[]; value: number } | undefined {
  const words: Word[] = [];
  let [total, part, room] = [0, 0, Infinity];
  for (let word: Word | undefined = first; word?.clause === first.clause; word = word.next) {
    const isDigits = word === first && /^\d/.test(word.raw);
    const number = isDigits ? readingsOfDigits(word.raw)[0] : NUMBER_WORDS.get(word.text);
    const multiplier = word === first && word.text === 'grand' ? undefined : MULTIPLIERS.get(word.text);
    if (number !== undefined && number < room) {
      part += number;
      room = !isDigits && number >= 20 ? 10 : 0;
    } else if (multiplier) {
      part = (part || 1) * multiplier;
      if (multiplier >= 1e3) [total, part] = [total + part, 0];
      room = multiplier;
    } else if (word.text === 'and' && room >= 100 && room < Infinity && NUMBER_WORDS.has(word.next?.text ?? ''))
      continue;
    else if (!isOrdinalEnding(word) || words.length === 0) break;
    words.push(word);
  }
  return words.length > 0 ? { words, value: total + part } : undefined;
}

/** As in "eight forty", "six pounds fifty" and "two point five". */
function follows({ previous }: Word, { words }: Quantity): boolean {
  const last = words.at(-1);
  return (
    previous === last || (previous !== undefined && previous.previous === last && JOINS_NUMBERS.test(previous.text))
  );
}

export function quantitiesIn({ words: all }: Passage): Quantity[] {
  const quantities: Quantity[] = [];
  /** The numbers that have come one after another, as in "eight two five". */
  let digits = '';
  for (const first of all) {
    const before = quantities.at(-1);
    const { words = [], value = 0 } = (before?.words.includes(first) ? undefined : numberAt(first)) ?? {};
    const last = words.at(-1);
    if (!last) continue;
    const isInDigits = /^\d/.test(first.raw);
    const shortened = value * (SHORT_MULTIPLIERS.get(last.next?.text ?? '') ?? 1);
    const readings = [value, shortened, ...(isInDigits ? readingsOfDigits(first.raw) : [])];
    const isJoined = before !== undefined && follows(first, before);
    digits = `${isJoined ? digits : ''}${value}`;
    if (isJoined) {
      const joined = [
        before.value + value / 100,
        Number(`${before.value}.${value}`),
        before.value * 100 + value,
        Number(digits),
      ];
      before.readings.push(...joined);
      readings.push(...joined);
    }
    quantities.push({ words, value, isInDigits, readings, ...unitOf(first, last, value) });
  }
  return quantities;
}
