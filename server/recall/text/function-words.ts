import { stopwords as danish } from '@orama/stopwords/danish';
import { stopwords as finnish } from '@orama/stopwords/finnish';
import { stopwords as german } from '@orama/stopwords/german';
import { stopwords as indonesian } from '@orama/stopwords/indonesian';
import { stopwords as japanese } from '@orama/stopwords/japanese';
import { stopwords as mandarin } from '@orama/stopwords/mandarin';
import { stopwords as portuguese } from '@orama/stopwords/portuguese';
import { stopwords as swedish } from '@orama/stopwords/swedish';
import * as lists from 'stopword';
import { isAscii, plainForm } from '../../../shared/text/plain-form.ts';
import { foldCase } from '../../../shared/text/text.ts';
import { termOf } from './analyse.ts';
import { MISSING_FUNCTION_WORDS, NOT_FUNCTION_WORDS, SIMPLIFIED } from './other-word-lists.ts';
import { EVERYDAY_WORDS, LIGHT_WORDS, OTHER_STOP_WORDS, STOP_WORDS } from './word-lists.ts';

// The pronouns, particles, conjunctions and auxiliaries of languages other than English. Only a query is read for
// them, so a change here needs no new index. Of two published lists for a language, the one with fewer topics is used.

const IN_LATIN_SCRIPT = [
  ...[danish, finnish, indonesian, portuguese, swedish],
  ...[lists.ces, lists.nld, lists.nob, lists.pol, lists.ron, lists.vie],
  [...lists.fra, ...MISSING_FUNCTION_WORDS.french],
  [...german, ...MISSING_FUNCTION_WORDS.german],
  [...lists.ita, ...MISSING_FUNCTION_WORDS.italian],
  [...lists.spa, ...MISSING_FUNCTION_WORDS.spanish],
  [...lists.tur, ...MISSING_FUNCTION_WORDS.turkish],
];
const IN_OTHER_SCRIPTS = [
  ...[japanese, mandarin, MISSING_FUNCTION_WORDS.otherScripts],
  ...[lists.ara, lists.ell, lists.fas, lists.heb, lists.hin, lists.kor, lists.rus, lists.tha, lists.ukr],
];

const ENGLISH = new Set([...LIGHT_WORDS, ...EVERYDAY_WORDS].map(termOf));
/** So long a text would have some English word that the lists know, if it were English. */
const WORDS_IN_A_SENTENCE = 4;

let latin: Set<string>[] | undefined;
let others: Set<string> | undefined;

/** A word in a script that English does not share, so it needs no language. */
export function isFunctionWord(word: string): boolean {
  others ??= new Set(plainForm(IN_OTHER_SCRIPTS.flat().join('\n')).split('\n'));
  return others.has(word.replace(/\p{sc=Han}/gu, (one) => SIMPLIFIED.get(one) ?? one)) && !NOT_FUNCTION_WORDS.has(word);
}

/** Those of the language that the text seems to be in, since one language's "son" or "war" is another's topic. */
function latinFunctionWords(text: string): string[] {
  const words = [
    ...new Set(
      foldCase(text)
        .replaceAll('i\u0307', 'i')
        .match(/\p{sc=Latin}+/gu),
    ),
  ];
  const english = words.filter((word) => STOP_WORDS.has(word) || ENGLISH.has(termOf(word))).length;
  if (2 * english > words.length) return [];
  const isSentence = !words.every(isAscii) || (english === 0 && words.length >= WORDS_IN_A_SENTENCE);
  // Many type without accents. Those who use them keep "şu" apart from "su", which is water.
  latin ??= IN_LATIN_SCRIPT.map((list) => new Set(list.flatMap((word) => [foldCase(word), `~${plainForm(word)}`])));
  const unaccented = words.every(isAscii) ? '~' : '';
  const found = latin.map((list) => words.filter((word) => list.has(unaccented + word)));
  const most = Math.max(...found.map(({ length }) => length));
  return most > english && (most > 1 || isSentence) ? found.filter(({ length }) => length === most).flat() : [];
}

/** "And" is written onto the next word in Arabic and Hebrew, as is Hebrew's "that". */
const CONJUNCTION = /^[وו]|^(?:כ?ש|ف)(?=...)/;

export interface Grammar {
  /** It is in the Latin script, and not English. */
  isForeign: boolean;
  /** For a word in its plain form. */
  isSmall(word: string): boolean;
}

export function grammarOf(text: string): Grammar {
  const own = new Set(latinFunctionWords(text).map(plainForm));
  return {
    isForeign: own.size > 0,
    isSmall: (word) =>
      isAscii(word)
        ? own.has(word) || OTHER_STOP_WORDS.has(word)
        : isFunctionWord(word) || isFunctionWord(word.replace(CONJUNCTION, '')),
  };
}
