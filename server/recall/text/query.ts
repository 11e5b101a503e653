import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { allPeers } from '../../store/tables/peers.ts';
import { characterGrams, isUnspaced, termOf, wordsOf } from './analyse.ts';
import { grammarOf, isFunctionWord } from './function-words.ts';
import { unspacedTopicsIn } from './unspaced-words.ts';
import { LIGHT_WORDS } from './word-lists.ts';
import { attachesWords, basesOf, compoundsIn } from './word-parts.ts';

export interface QueryWord {
  /** For saying why a row matched. */
  word: string;
  term: string;
  /** It turns up whatever the topic. */
  isLight: boolean;
  /** What other forms of the word begin with, if it is long enough to tell. */
  root: string | null;
  /** What it may be built on, in Arabic and Hebrew. */
  bases: string[];
  /** For a piece of a longer word, the terms of all the pieces. One alone is no sign of that word. */
  pieces: string[];
  /** It was not typed by itself, but is inside an identifier that was. */
  isInner: boolean;
}

export interface NamedPeer {
  id: string;
  name: string;
  /** The query's term that names the peer. */
  term: string;
}

/** A pasted page is searched by this many of its words, from its two ends, where the question is. */
const MOST_WORDS = 120;
const CHARACTERS_AT_EACH_END = 3_000;
/** A first name that more peers share is no name, but a pattern such as "Guest 12". */
const MOST_NAMESAKES = 3;

const LIGHT_TERMS = new Set(LIGHT_WORDS.map(termOf));

/** Two characters of these are a word, or most of one. Two letters of Thai or of katakana are not. */
const DENSE = /^[\p{sc=Han}\p{sc=Hangul}]/u;

/** The characters and pairs that carry a topic, each with its `pieces`. */
function tellingGramsIn(text: string): Map<string, string[]> {
  return new Map(
    unspacedTopicsIn(text).flatMap((word) => {
      const grams = characterGrams(word);
      const pairs = grams.length === 1 ? grams : grams.slice((grams.length + 1) / 2);
      if (!DENSE.test(word) && grams.length === 1) return [];
      return pairs.map((pair) => [pair, DENSE.test(word) ? [] : pairs] as const);
    }),
  );
}

/** English has been stemmed, so little more of it may differ. Turkish and Finnish put one ending after another. */
function rootOf(term: string, isForeign: boolean): string | null {
  if (!/^[\p{L}\p{M}]+$/u.test(term) || isUnspaced(term) || attachesWords(term)) return null;
  const shortest = /^[a-z]+$/.test(term) && !isForeign ? 5 : 4;
  const ending = isForeign ? Math.max(2, Math.floor(term.length * 0.4)) : 2;
  return term.length >= shortest ? term.slice(0, Math.max(shortest, term.length - ending)) : null;
}

function bothEnds<Item>(items: Item[], most: number): Item[] {
  return items.length <= most ? items : [...items.slice(0, most / 2), ...items.slice(-most / 2)];
}

export function shortenedQuery(query: string): string {
  const each = CHARACTERS_AT_EACH_END;
  return query.length <= 2 * each ? query : `${query.slice(0, each)} ${query.slice(-each)}`;
}

/** One word for each distinct term. */
export function queryWords(query: string): QueryWord[] {
  const words = bothEnds([...new Map(wordsOf(query).map((word) => [termOf(word), word])).values()], MOST_WORDS);
  const grammar = grammarOf(query);
  const grams = words.some(isUnspaced) ? tellingGramsIn(query) : undefined;
  // In the middle of a sentence, "Go" and "Will" are names.
  const names = new Set(query.match(/(?<=\p{Ll} )\p{Lu}\p{Ll}+/gu)?.map((name) => name.toLowerCase()));
  return words.map((word) => {
    const term = termOf(word);
    const isLight = isUnspaced(word)
      ? words.length > 1 && !grams?.has(word)
      : (grammar.isSmall(word) || LIGHT_TERMS.has(term)) && !names.has(word);
    const bases = isLight ? [] : basesOf(term).filter((base) => !isFunctionWord(base));
    return {
      word,
      term,
      isLight,
      root: rootOf(term, grammar.isForeign),
      bases,
      pieces: grams?.get(word) ?? [],
      isInner: false,
    };
  });
}

/** The same and the words inside its identifiers, so that `fetchUserProfile` also finds "user profile". */
export function searchWords(query: string): QueryWord[] {
  const inner = compoundsIn(query).flatMap((compound) => {
    const words = queryWords(compound);
    const pieces = words.map(({ term }) => term);
    // All that "YouTube" leaves is "tube".
    return words.map((word) => ({ ...word, isLight: word.isLight || words.length === 1, pieces, isInner: true }));
  });
  const typed = queryWords(query);
  const byTerm = new Map([...inner.slice(0, MOST_WORDS - typed.length), ...typed].map((word) => [word.term, word]));
  return [...byTerm.values()];
}

const peersByFirstName = cached('memory changes', (store) => {
  const peers = new Map<string, NamedPeer[]>();
  for (const { id, display_name, kind } of allPeers(store)) {
    const [first] = wordsOf(String(display_name));
    if (first === undefined || isUnspaced(first) || (kind !== 'human' && kind !== 'ai')) continue;
    const namesakes = peers.get(first) ?? [];
    namesakes.push({ id, name: display_name, term: termOf(first) });
    peers.set(first, namesakes);
  }
  return peers;
});

/** The people and agents whose first name is among the words. */
export function peersNamed(store: Store, words: readonly QueryWord[]): NamedPeer[] {
  const byFirstName = peersByFirstName(store);
  return words.flatMap(({ word, isLight, isInner }) => {
    const namesakes = byFirstName.get(word) ?? [];
    return isLight || isInner || namesakes.length > MOST_NAMESAKES ? [] : namesakes;
  });
}
