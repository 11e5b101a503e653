import { stemmer } from 'stemmer';
import { foldCase, normalised } from '../../../shared/text/text.ts';
import { BASE_FORMS, STOP_WORDS } from './word-lists.ts';

const LONGEST_TERM = 64;
const MOST_CHARACTERS = 100_000;
const MOST_STEMS_KEPT = 20_000;

/** Letters that Unicode does not split into a base and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ł: 'l', đ: 'd', ø: 'o', æ: 'ae', œ: 'oe', ð: 'd', þ: 'th', ı: 'i' };
/** Accents, Hebrew and Arabic vowel points, and invisible characters that only steer how a word is drawn. */
const DECORATION = /\p{Default_Ignorable_Code_Point}|[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]/gu;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
const LETTERS = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}]\p{M}*){1,200}`;
const TOKEN = new RegExp(
  String.raw`[${UNSPACED}]{1,200}|\p{Extended_Pictographic}|\p{RI}{2}|${LETTERS}(?:[-‐]${LETTERS}){0,8}(?:\+\+|#)?`,
  'gu',
);
/** The same for plain ASCII, and several times quicker. */
const ASCII_TOKEN = /[a-z\d]{1,200}(?:-[a-z\d]{1,200}){0,8}(?:\+\+|#)?/g;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');

const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

function withoutAccents(text: string): string {
  const folded = foldCase(normalised(text, 'NFKC')).replaceAll('\u200b', ' ');
  return normalised(normalised(folded, 'NFD').replace(DECORATION, ''), 'NFC').replace(
    /[łđøæœðþı]/g,
    (letter) => PLAIN_LETTERS[letter] ?? letter,
  );
}

/** Without case or accents. */
export function plainForm(text: string): string {
  return isAscii(text) ? text.toLowerCase() : withoutAccents(text);
}

function tokensOf(whole: string): string[] {
  const text = whole.slice(0, MOST_CHARACTERS);
  const folded = plainForm(text)
    .replace(/['’](?<=\p{L}.)s\b/gu, '')
    .replace(/,(?<=\d,)(?=\d{3}(?!\d))/g, '')
    // French and Italian join an article to its noun, as in l'école.
    .replace(/\b(?:[dl]|qu|dell|all|nell)['’](?=[aehiou])/g, '')
    .replace(/['’](?<=\p{L}.)(?=\p{L})/gu, '');
  return folded.match(isAscii(folded) ? ASCII_TOKEN : TOKEN) ?? [];
}

/** Scripts with no spaces give each character and each neighbouring two, which is the length of most of their words. */
function characterGrams(run: string): string[] {
  const characters = Array.from(run);
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`);
  return [...characters, ...pairs];
}

export function isUnspaced(word: string): boolean {
  return word.charCodeAt(0) > 0x7f && STARTS_UNSPACED.test(word);
}

/** The words of a text, without case, accents, possessives or stop words. `e-mail` gives its parts and `email`. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  const keep = (word: string): unknown => STOP_WORDS.has(word) || words.push(word.slice(0, LONGEST_TERM));
  for (const token of tokensOf(text)) {
    if (isUnspaced(token)) words.push(...characterGrams(token));
    else if (token.includes('-') || token.includes('‐')) {
      const parts = token.split(/[-‐]/);
      for (const word of [...parts, parts.join('')]) keep(word);
    } else keep(token);
  }
  return words;
}

const stems = new Map<string, string>();

/** A word as the index holds it: an English one is cut to its stem. */
export function termOf(word: string): string {
  let term = stems.get(word);
  if (term !== undefined) return term;
  term = /^[a-z]{3,}$/.test(word) ? stemmer(BASE_FORMS.get(word) ?? word) : word;
  if (stems.size >= MOST_STEMS_KEPT) stems.clear();
  // A slice of a text keeps the whole text alive, so the cache holds copies.
  stems.set(Buffer.from(word).toString(), Buffer.from(term).toString());
  return term;
}

export function termsOf(text: string): string[] {
  return wordsOf(text).map(termOf);
}
