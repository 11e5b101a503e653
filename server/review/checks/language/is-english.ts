import { OTHER_STOP_WORDS, STOP_WORDS } from '../../../recall/text/word-lists.ts';
import { setOf } from './lexicon.ts';

const SAMPLE = 2_000;
const ALSO_ENGLISH = setOf('per die con non os den hat van op mi pas e o y u');
/** Even terse English has a small word in every ten. */
const MOST_WORDS_FOR_EACH = 10;

/** By its small words and its letters. A name says nothing, so words with a capital are left out, in the Latin script. */
export function isEnglish(text: string): boolean {
  const words = (text.slice(0, SAMPLE).match(/\p{L}+/gu) ?? [])
    .filter((word) => !/^\p{Lu}\p{sc=Latin}+$/u.test(word))
    .map((word) => word.toLowerCase());
  const english = words.filter((word) => STOP_WORDS.has(word)).length;
  const foreign = words.filter(
    (word) => /[^a-z]/.test(word) || (OTHER_STOP_WORDS.has(word) && !ALSO_ENGLISH.has(word)),
  ).length;
  return foreign <= english / 2 && words.length <= MOST_WORDS_FOR_EACH * (english + 1);
}
