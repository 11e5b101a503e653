import { isAscii } from '../../../shared/text/plain-form.ts';
import { MOST_CHARACTERS, termsOf } from './analyse.ts';

// The words inside a word: those of an identifier, and what Arabic and Hebrew attach their small words to.

/** It stands before a part among a row's terms, so that a whole word can count for more. No text yields such a term. */
export const PART = '#';

const SEMITIC = String.raw`[\p{sc=Arabic}\p{sc=Hebrew}]`;
const HAS_SEMITIC = new RegExp(SEMITIC, 'u');
/** `URLs` is one word, and `parseURLString` three. Persian ends a word with a joiner before what is added to it. */
const SEAM = new RegExp(
  String.raw`(?<=\p{Ll}\d{0,4}|\p{Lu}\d{1,4}(?=.\p{Ll}))(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})|\u200c|(?<=[A-Za-z\d])(?=${SEMITIC})|(?<=${SEMITIC}\u0640?)(?=[A-Za-z\d])`,
  'gu',
);
/** Several times quicker, and it rules out nearly every English text. */
const MAY_HAVE_SEAM = /[a-z\d][A-Z]|[A-Z]{2}[a-z]|[À-\u1fff\u200c]/;
const LONG_WORD = /[\p{L}\p{M}\p{N}\u200c]{3,200}/gu;

/** A conjunction, then a preposition, then the article, any of which may be missing. */
const PREFIXES = /^(?:[وف]?(?:[بك]?ال|لل|[بكل])?|ו?(?:[כמ]?ש)?(?:[בכלמ]|מ?ה)?)$/;
const LONGEST_PREFIX = 5;
/** Of plurals and of possession. Persian's are among the Arabic ones. */
const ENDING = /(?<=...)(?:هاي|ت?(?:ها|هم|نا|[هيك])|ات|ون|[يا]ن|ا?[مشت]|ימ|ות|ת?י|[הת])$/;
const SHORTEST_BASE = 2;
/** Before only two letters, any other is far more often the word's own: a dog is not "like a heart". */
const SURE_PREFIX = /(?:ال|لل|[הבלו])$/;

export function splitAtSeams(text: string): string {
  return text.replace(SEAM, ' ');
}

/** Each word that is made of several, such as `fetchUserProfile`, with those apart. */
export function compoundsIn(text: string): string[] {
  if (!MAY_HAVE_SEAM.test(text)) return [];
  const words = text
    .slice(0, MOST_CHARACTERS)
    .match(LONG_WORD)
    ?.filter((word) => MAY_HAVE_SEAM.test(word));
  return [...new Set(words)].map(splitAtSeams).filter((word) => word.includes(' '));
}

export function attachesWords(word: string): boolean {
  return !isAscii(word) && HAS_SEMITIC.test(word);
}

function isPrefix(letters: string, lettersLeft: number): boolean {
  return PREFIXES.test(letters) && (lettersLeft > SHORTEST_BASE || letters === '' || SURE_PREFIX.test(letters));
}

/** All that an Arabic or Hebrew term may be built on. Each is a guess, since the letters may be the word's own. */
export function basesOf(term: string): string[] {
  if (!attachesWords(term)) return [];
  const cuts = Array.from({ length: Math.min(LONGEST_PREFIX, term.length - SHORTEST_BASE) + 1 }, (_, cut) => cut);
  const bare = cuts.filter((cut) => isPrefix(term.slice(0, cut), term.length - cut)).map((cut) => term.slice(cut));
  return [...new Set([...bare, ...bare.map((base) => base.replace(ENDING, ''))])].filter((base) => base !== term);
}

/** What a row is found by: its terms, and after them the parts of its words. */
export function searchTermsOf(text: string): string[] {
  const terms = termsOf(text);
  if (!MAY_HAVE_SEAM.test(text)) return terms;
  const inner = compoundsIn(text).flatMap(termsOf);
  const parts = attachesWords(text) ? [...inner, ...[...terms, ...inner].flatMap(basesOf)] : inner;
  return [...terms, ...[...new Set(parts)].map((part) => PART + part)];
}
