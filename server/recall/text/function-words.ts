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
  ...[lists.ces, lists.nld, lists.nob, lists.pol, lists.ron],
  [...lists.vie, ...MISSING_FUNCTION_WORDS.vietnamese],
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

let latin: Record<'accented' | 'plain', Set<string>>[] | undefined;
let others: Set<string> | undefined;

/** These letters keep the names Ali, Mona and Aya apart from "on", "from me" and "which". */
const spelled = (text: string): string => plainForm(text.replace(/[ىةآ]/g, '$&!'));
const TOPICS = new Set(NOT_FUNCTION_WORDS.map(spelled));

/** A word as it was typed, in a script that English does not share, so it needs no language. */
export function isFunctionWord(word: string): boolean {
  others ??= new Set(spelled(IN_OTHER_SCRIPTS.flat().join('\n')).split('\n'));
  const key = spelled(word).replace(/\p{sc=Han}/gu, (one) => SIMPLIFIED.get(one) ?? one);
  return others.has(key) && !TOPICS.has(key);
}

/** Those of the language that the words seem to be in, since one language's "son" or "war" is another's topic. */
function latinFunctionWords(typed: string[]): string[] {
  const lower = (word: string): string =>
    isAscii(word) ? word.toLowerCase() : foldCase(word).replaceAll('i\u0307', 'i');
  const words = [...new Set(typed.map(lower))];
  const english = words.filter((word) => STOP_WORDS.has(word) || ENGLISH.has(termOf(word))).length;
  if (2 * english >= words.length) return [];
  const hasAccents = !words.every(isAscii);
  // Many type without accents. Those who use them keep "şu" apart from "su", which is water.
  latin ??= IN_LATIN_SCRIPT.map((list) => ({
    accented: new Set(list.map(foldCase)),
    plain: new Set(list.map(plainForm)),
  }));
  const found = latin.map(({ accented, plain }) => words.filter((word) => (hasAccents ? accented : plain).has(word)));
  // Ben, Dan and Ada are function words too, somewhere.
  const signs = new Set(typed.filter((word, at) => /^\p{Ll}/u.test(word) || (at === 0 && hasAccents)).map(lower));
  const counts = found.map((own) => own.filter((word) => signs.has(word)).length);
  const most = Math.max(...counts);
  const isSentence = hasAccents || (english === 0 && words.length >= WORDS_IN_A_SENTENCE);
  if (most <= english || (most === 1 && !isSentence)) return [];
  return found.flatMap((own, at) => (counts[at] === most ? own.filter((word) => !TOPICS.has(spelled(word))) : []));
}

/** "And" is written onto the next word in Arabic and Hebrew, as is Hebrew's "that". */
const CONJUNCTION = /^[وו]|^(?:כ?ש|ف)(?=...)/;
const WORD = /(?<!\p{L}['’](?=s\b))[\p{L}\p{M}\u200c]{1,200}/gu;
const HYPHENATED = /(?<!\p{L})\p{L}{1,20}(?:-\p{L}{1,20}){1,3}/gu;
/** Most English has one, which spares it the lists. */
const ONLY_ENGLISH = /\b(?:the|and|with|you|your|that|this|what|when|where|which|who|why|how|does|did|would)\b/i;
const LATIN = /^\p{sc=Latin}/u;

export interface Grammar {
  /** It is in the Latin script, and not English. */
  isForeign: boolean;
  /** For a word in its plain form. */
  isSmall: (word: string) => boolean;
}

export function grammarOf(text: string): Grammar {
  if (isAscii(text) && ONLY_ENGLISH.test(text))
    return { isForeign: false, isSmall: (word) => OTHER_STOP_WORDS.has(word) };
  const typed = [...new Set(text.match(WORD))];
  const foreign = latinFunctionWords(typed.filter((word) => LATIN.test(word)));
  const inOtherScripts = typed.filter(
    (word) => !LATIN.test(word) && (isFunctionWord(word) || isFunctionWord(word.replace(CONJUNCTION, ''))),
  );
  const own = new Set([...foreign, ...inOtherScripts].map(plainForm));
  // A search also has the parts of "что-то" as one word.
  for (const parts of (own.size > 0 ? (text.match(HYPHENATED) ?? []) : []).map((word) => plainForm(word).split('-')))
    if (parts.every((part) => own.has(part))) own.add(parts.join(''));
  return { isForeign: foreign.length > 0, isSmall: (word) => own.has(word) || OTHER_STOP_WORDS.has(word) };
}
