import { distance } from 'fastest-levenshtein';
import { termOf } from '../../../recall/text/analyse.ts';
import { LIGHT_WORDS, listed } from '../../../recall/text/word-lists.ts';
import { PEOPLE, SAME_AS } from './lexicon.ts';
import { type Passage, passageOf, type Word } from './words.ts';

/** A fact's own scaffolding, which no speaker need have used. */
const UNTELLING = new Set(
  [...LIGHT_WORDS, ...listed('suffers currently named called longer per plans owns regularly usually')].map(termOf),
);

export const isUntelling = ({ term }: Word): boolean => term === null || UNTELLING.has(term);

/** Allows for typing slips, and for forms that the stemmer leaves apart. */
export function isAlike({ term: a }: Word, { term: b }: Word): boolean {
  if (!a || !b) return false;
  if (a === b) return true;
  if (a[0] !== b[0] || /\d/.test(a + b)) return false;
  const shorter = Math.min(a.length, b.length);
  return (
    (shorter >= 4 && (a.startsWith(b) || b.startsWith(a))) ||
    (shorter >= 6 && distance(a, b) <= 1 + Number(shorter > 8))
  );
}

export function personOf(word: Word | undefined): string | undefined {
  const base = word && (SAME_AS.get(word.text) ?? word.text);
  return base && PEOPLE.has(base) ? base : undefined;
}

export function isIn(passages: readonly Passage[], word: Word): boolean {
  return passages.some(({ words }) => words.some((other) => other.text === word.text || isAlike(word, other)));
}

/** The words by which a fact may name its subject. */
export function namesOf(subject: string): ReadonlySet<string> {
  return new Set(passageOf(`${subject} user`).words.map(({ text }) => text));
}
