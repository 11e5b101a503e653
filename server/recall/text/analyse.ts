import { stemmer } from 'stemmer';
import { isAscii, plainForm } from '../../../shared/text/plain-form.ts';
import { BASE_FORMS, STOP_WORDS } from './word-lists.ts';

const LONGEST_TERM = 64;
export const MOST_CHARACTERS = 100_000;
const MOST_STEMS_KEPT = 20_000;

export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
const LETTERS = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}]\p{M}*){1,200}`;
const TOKEN = new RegExp(
  String.raw`[${UNSPACED}]{1,200}|\p{Extended_Pictographic}|\p{RI}{2}|${LETTERS}(?:[-‐]${LETTERS}){0,8}(?:\+\+|#)?`,
  'gu',
);
/** The same for plain ASCII, and several times quicker. */
const ASCII_TOKEN = /[a-z\d]{1,200}(?:-[a-z\d]{1,200}){0,8}(?:\+\+|#)?/g;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');

function withoutApostrophes(text: string): string {
  if (!/['’]/.test(text)) return text;
  return (
    text
      .replace(/['’](?<=\p{L}.)s\b/gu, '')
      // French and Italian join a small word to the next, as in l'école.
      .replace(/\b(?:[cdjlmnst]|qu|dell|all|nell)['’](?=[aehiouy])/g, '')
      .replace(/['’](?<=\p{L}.)(?=\p{L})/gu, '')
  );
}

function tokensOf(text: string): string[] {
  const folded = withoutApostrophes(plainForm(text.slice(0, MOST_CHARACTERS))).replace(/,(?<=\d,)(?=\d{3}(?!\d))/g, '');
  return folded.match(isAscii(folded) ? ASCII_TOKEN : TOKEN) ?? [];
}

/** Scripts with no spaces give each character and each neighbouring two, which is the length of most of their words. */
export function characterGrams(run: string): string[] {
  const characters = Array.from(run);
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`);
  return [...characters, ...pairs];
}

export function isUnspaced(word: string): boolean {
  return word.charCodeAt(0) > 0x7f && STARTS_UNSPACED.test(word);
}

const shortened = (word: string): string => (word.length > LONGEST_TERM ? word.slice(0, LONGEST_TERM) : word);

/** The words of a text, without case, accents, possessives or stop words. `e-mail` gives its parts and `email`. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const token of tokensOf(text)) {
    if (isUnspaced(token)) words.push(...characterGrams(token));
    else if (token.includes('-') || token.includes('‐')) {
      const parts = token.split(/[-‐]/);
      words.push(...[...parts, parts.join('')].filter((word) => !STOP_WORDS.has(word)).map(shortened));
    } else if (!STOP_WORDS.has(token)) words.push(shortened(token));
  }
  return words;
}

const stems = new Map<string, string>();

/** Hebrew writes five letters in another way at the end of a word, each one place before its usual form in Unicode. */
const withoutFinalForm = (word: string): string =>
  word.replace(/[ךםןףץ]$/, (letter) => String.fromCharCode(letter.charCodeAt(0) + 1));

/** A word as the index holds it: an English one is cut to its stem. */
export function termOf(word: string): string {
  let term = stems.get(word);
  if (term !== undefined) return term;
  term = /^[a-z]{3,}$/.test(word) ? stemmer(BASE_FORMS.get(word) ?? word) : withoutFinalForm(word);
  if (stems.size >= MOST_STEMS_KEPT) stems.clear();
  // A slice of a text keeps the whole text alive, so the cache holds copies.
  stems.set(Buffer.from(word).toString(), Buffer.from(term).toString());
  return term;
}

export function termsOf(text: string): string[] {
  return wordsOf(text).map(termOf);
}
