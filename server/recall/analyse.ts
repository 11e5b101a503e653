import { stemmer } from 'stemmer';
import { foldCase } from '../../shared/text.ts';
import { STOP_WORDS } from './stop-words.ts';

const LONGEST_TERM = 64;
const MOST_CHARACTERS = 100_000;
const MOST_REMEMBERED = 4_000;
const LONGEST_REMEMBERED = 500;

/** Letters that Unicode does not split into a base and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ł: 'l', đ: 'd', ø: 'o', æ: 'ae', œ: 'oe', ð: 'd', þ: 'th', ı: 'i' };

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}])\p{M}*`;
const TOKEN = new RegExp(
  String.raw`(?<unspaced>[${UNSPACED}]+)|(?<emoji>\p{Extended_Pictographic})|(?:${LETTER})+(?:\+\+|#)?`,
  'gu',
);

function fold(text: string): string {
  const lower = foldCase(text.slice(0, MOST_CHARACTERS).normalize('NFKC'));
  const plain = /^[ -~\s]*$/.test(lower)
    ? lower
    : lower
        .normalize('NFD')
        .replace(/[\u0300-\u036f\ufe00-\ufe0f]/g, '')
        .normalize('NFC')
        .replace(/[łđøæœðþı]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
  return plain.replace(/(?<=\p{L})['’]s\b/gu, '').replace(/(?<=\p{L})['’](?=\p{L})/gu, '');
}

/** Scripts with no spaces give each character and each neighbouring two, which is the length of most of their words. */
function characterGrams(run: string): string[] {
  const characters = Array.from(run);
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`);
  return [...characters, ...pairs];
}

/** The words of a text, without case, accents, possessives or stop words. */
export function wordsOf(text: string): string[] {
  return [...fold(text).matchAll(TOKEN)].flatMap(({ 0: token, groups }) => {
    if (groups?.unspaced) return characterGrams(token);
    return STOP_WORDS.has(token) ? [] : [token.slice(0, LONGEST_TERM)];
  });
}

const recentTerms = new Map<string, string[]>();

/** What the index holds and a query looks for: the words, with English ones cut to their stems. */
export function termsOf(text: string): readonly string[] {
  const known = recentTerms.get(text);
  if (known) return known;
  const terms = wordsOf(text).map((word) => (/^[a-z]{3,}$/.test(word) ? stemmer(word) : word));
  // One search after another ranks the same few facts.
  if (recentTerms.size >= MOST_REMEMBERED) recentTerms.clear();
  if (text.length <= LONGEST_REMEMBERED) recentTerms.set(text, terms);
  return terms;
}
