import { foldCase, normalised } from './text.ts';

/** Letters that Unicode does not split into a base and an accent, and those that Arabic and Persian keyboards mix up. */
const PLAIN_LETTERS = new Map(
  'ł:l đ:d ø:o æ:ae œ:oe ð:d þ:th ı:i ة:ه ى:ي ی:ي ک:ك'.split(' ').map((pair) => [pair.charAt(0), pair.slice(2)]),
);
const OTHER_LETTER = new RegExp(`[${[...PLAIN_LETTERS.keys()].join('')}]`, 'g');
/** Accents, Hebrew and Arabic vowel points, and the characters that only steer how a word is drawn. */
const DECORATION =
  /\p{Default_Ignorable_Code_Point}|[\u0300-\u036f]|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]|[\u064b-\u065f\u0670]|\u0640/gu;
const EASTERN_DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;
const LONGEST_QUERY = 1_000;

export const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

/** Without case or accents. Every search compares texts in this form. */
export function plainForm(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  const folded = foldCase(normalised(text, 'NFKC')).replaceAll('\u200b', ' ');
  return normalised(normalised(folded, 'NFD').replace(DECORATION, ''), 'NFC')
    .replace(OTHER_LETTER, (letter) => PLAIN_LETTERS.get(letter) ?? letter)
    .replace(EASTERN_DIGIT, (digit) => String(digit.charCodeAt(0) % 16));
}

/** For a field that narrows a list: whether a text has each of the typed words somewhere in it, in any order. */
export function matcherOf(query: string): (text: string) => boolean {
  const words = plainForm(query.slice(0, LONGEST_QUERY)).split(/\s+/);
  return (text) => {
    const plain = plainForm(text);
    return words.every((word) => plain.includes(word));
  };
}
