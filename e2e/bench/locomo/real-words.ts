import { Random } from '../generator/random.ts';
import { readLocomo } from './read.ts';
import { type Splicer, splicer } from './splice.ts';

/** What a suite says to a spliced store. No query is given twice, so none is answered from a cache. */
export interface RealWords extends Splicer {
  question: () => string;
  /** The two longest words of a question. */
  keywords: () => string;
}

const SEED = 7;

export function realWords(locomo: string): RealWords {
  const random = new Random(SEED);
  const conversations = readLocomo(locomo);
  const unasked = [...new Set(conversations.flatMap(({ questions }) => questions.map(({ text }) => text)))];
  const given = new Set<string>();

  // The file has them by conversation and topic, and neighbours share words.
  function question(): string {
    const [text] = unasked.splice(random.below(unasked.length), 1);
    if (text === undefined) throw new Error(`${locomo} has too few questions to ask each only once.`);
    return text;
  }

  function keywords(): string {
    const words = question().match(/[\p{L}\p{N}]+/gu) ?? [];
    const query = words
      .toSorted((a, b) => b.length - a.length)
      .slice(0, 2)
      .join(' ');
    if (given.has(query)) return keywords();
    given.add(query);
    return query;
  }

  return { ...splicer(random, conversations), question, keywords };
}
