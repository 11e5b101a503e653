import { WEEKDAYS } from '../../../recall/text/relative-date.ts';
import { listed } from '../../../recall/text/word-lists.ts';
import { MONTHS } from './lexicon.ts';
import type { Word } from './words.ts';

/** Words of which a fact can have one in place of another. */
export const CHOICES = [
  WEEKDAYS,
  MONTHS,
  ...[
    'left right',
    'north south east west',
    'upper lower',
    'am pm',
    'red green blue yellow black white grey orange purple pink',
    'hourly daily weekly fortnightly monthly quarterly yearly',
  ].map(listed),
];

/** Rules out most words at a glance. */
const OPENINGS = new Set(CHOICES.flat().map((choice) => choice.slice(0, 2)));

export function isChoice(word: Word): boolean {
  return OPENINGS.has(word.text.slice(0, 2)) && CHOICES.some((choices) => choiceOf(word, choices));
}

export function choiceOf({ text, isName, raw, previous }: Word, choices: readonly string[]): string | undefined {
  if (choices.includes('am') && !/^\d/.test(previous?.text ?? '')) return undefined;
  // "May" and "march" are verbs too, and "sat" and "sun" are other things.
  if (choices === MONTHS && !isName && /^(?:may|march)$/.test(text)) return undefined;
  const isShort = (choices === WEEKDAYS || choices === MONTHS) && raw.length >= 3;
  return choices.find(
    (choice) =>
      choice === text ||
      `${choice}s` === text ||
      (isShort && choice.startsWith(text.replace(/s$/, '')) && text.length >= 3),
  );
}
