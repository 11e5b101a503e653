import { listed } from '../../../recall/text/word-lists.ts';
import { MONTHS } from './lexicon.ts';
import type { Passage, Word } from './words.ts';

export interface Quantity {
  words: Word[];
  value: number;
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
   share %/percent/per
   clock time/am/pm/oclock`
    .split('\n')
    .flatMap((line) => {
      const [dimension = '', ...units] = listed(line);
      return units.flatMap((unit) =>
        unit.split('/').map((form, _, [name = '']) => [form, { name, dimension }] as const),
      );
    }),
);

export function monthOf(word: Word | undefined): string | undefined {
  return word && word.text.length >= 3 ? MONTHS.find((month) => month.startsWith(word.text)) : undefined;
}

const JOINS_NUMBERS = /^(?:point|oh|pounds?|dollars?|euros?|quid|bucks|h)$/;

const isOrdinalEnding = (word: Word | undefined): boolean => /^(?:st|nd|rd|th)$/.test(word?.text ?? '');

function unitOf(words: Word[], value: number): Pick<Quantity, 'unit' | 'dimension'> {
  const [first, last] = [words[0], words.at(-1)];
  const after = last?.next?.clause === last?.clause ? last?.next : undefined;
  const before = first?.previous?.text === 'the' ? first.previous.previous : first?.previous;
  const month = monthOf(after?.text === 'of' ? after.next : after) ?? monthOf(before);
  if (month && Number.isInteger(value) && value <= 31) return { unit: month, dimension: 'date' };
  if (
    first?.raw.includes(':') ||
    /^[ap]\.?m\b/i.test(after?.clause.sentence.passage.source.slice(after.start, after.start + 4) ?? '')
  )
    return { unit: 'time', dimension: 'clock' };
  const named = /^[$£€]$/.test(before?.text ?? '') ? before : after;
  const measure = named && (MEASURES.get(named.text) ?? MEASURES.get(named.text.replace(/s$/, '')));
  if (measure && named.text !== 'times' && (named.text !== 'per' || named.next?.text === 'cent'))
    return { unit: measure.name, dimension: measure.dimension };
  if (/^(?:19|20)\d\d$/.test(first?.raw ?? '')) return { unit: 'year', dimension: 'year' };
  if (last?.text === 'once' || last?.text === 'twice') return { unit: 'times', dimension: undefined };
  return { unit: after?.text === 'times' ? 'times' : (after?.term ?? null), dimension: undefined };
}

/** A comma may part thousands or decimals, and a colon's two sides may be spoken apart. */
function readingsOfDigits(raw: string): number[] {
  const parts = raw.split(/[.,:]/).map(Number);
  const whole = /^\d{1,3}(?:,\d{3})+(?:\.\d+)?$/.test(raw) ? raw.replaceAll(',', '') : raw.replace(/[:,]/, '.');
  const value = Number.parseFloat(whole);
  return [value, Number(raw.replace(/\D/g, '')), ...(raw.includes(':') ? parts : [])];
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

export function quantitiesIn({ words: all }: Passage): Quantity[] {
  const quantities: Quantity[] = [];
  let spoken = '';
  for (const first of all) {
    const last = quantities.at(-1);
    const lastWord = last?.words.at(-1);
    const number = lastWord && lastWord.end > first.start ? undefined : numberAt(first);
    if (!number) continue;
    const { words, value } = number;
    const quantity = { words, value, readings: [value], ...unitOf(words, value) };
    if (/^\d/.test(first.raw)) quantity.readings.push(...readingsOfDigits(first.raw));
    quantity.readings.push(value * (SHORT_MULTIPLIERS.get(words.at(-1)?.next?.text ?? '') ?? 1));
    // "Eight forty", "six pounds fifty", "two point five" and "twenty twenty six".
    if (
      last &&
      lastWord &&
      (first.previous === lastWord ||
        (first.previous?.previous === lastWord && JOINS_NUMBERS.test(first.previous.text)))
    ) {
      spoken += value;
      const joined = [
        last.value + value / 100,
        Number(`${last.value}.${value}`),
        last.value * 100 + value,
        Number(spoken),
      ];
      last.readings.push(...joined);
      quantity.readings.push(...joined);
    } else spoken = String(value);
    quantities.push(quantity);
  }
  return quantities;
}
