import { termsOf } from '../../recall/text/analyse.ts';
import { queryWords } from '../../recall/text/query.ts';
import { isChoice } from './language/choices.ts';
import { isIn, namesOf } from './language/terms.ts';
import { passageOf, type Word } from './language/words.ts';

const LONGEST_READ = 10_000;

/**
 * Whether a message is likely the source of a fact: it has most of its words, and no more of the fact that this one
 * corrects. Names and numbers are left out of the first count, since they are what may be wrong.
 */
export function isDrawnFrom(fact: string, message: string, subject: string, corrected = ''): boolean {
  const [said, names] = [[passageOf(message.slice(0, LONGEST_READ))], namesOf(subject)];
  const wordsOf = (text: string): Word[] => passageOf(text).words.filter((word) => word.term && !names.has(word.text));
  const countSaid = (words: Word[]): number => words.filter((word) => isIn(said, word)).length;
  const topic = wordsOf(fact).filter((word) => !word.isName && !isChoice(word) && !/\d/.test(word.text));
  return 2 * countSaid(topic) > topic.length && countSaid(wordsOf(fact)) >= countSaid(wordsOf(corrected));
}

/** The least sign that a fact has to do with a text. */
export function sharesAWord(fact: string, text: string): boolean {
  const said = new Set(termsOf(text));
  return queryWords(fact).some(({ term, isLight }) => !isLight && said.has(term));
}
