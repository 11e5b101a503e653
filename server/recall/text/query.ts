import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { allPeers } from '../../store/tables/peers.ts';
import { isUnspaced, termOf, wordsOf } from './analyse.ts';
import { LIGHT_WORDS, OTHER_STOP_WORDS } from './word-lists.ts';

export interface QueryWord {
  /** For saying why a row matched. */
  word: string;
  term: string;
  /** It turns up whatever the topic. */
  isLight: boolean;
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

/** Hiragana is mostly grammar, as are these Korean endings, and two letters of an alphabet such as Thai are no word. */
const GRAMMAR = /^[\p{sc=Hiragana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+$|[요다까]$/u;
/** With more characters of substance than this, a query is made of longer words, and one character is only a part. */
const MOST_LONE_CHARACTERS = 3;

function lightTest(words: readonly string[]): (word: string) => boolean {
  const isGrammar = (word: string): boolean =>
    GRAMMAR.test(word) || Array.from(word).every((one) => OTHER_STOP_WORDS.has(one));
  const characters = words.filter((word) => word.length === 1 && isUnspaced(word) && !isGrammar(word));
  const standAlone = characters.length <= MOST_LONE_CHARACTERS && characters.every((one) => /\p{sc=Han}/u.test(one));
  return (word) => {
    if (!isUnspaced(word)) return OTHER_STOP_WORDS.has(word) || LIGHT_TERMS.has(termOf(word));
    return words.length > 1 && (isGrammar(word) || (word.length === 1 && !standAlone));
  };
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
  const isLight = lightTest(words);
  // In the middle of a sentence, "Go" and "Will" are names.
  const names = new Set(query.match(/(?<=\p{Ll} )\p{Lu}\p{Ll}+/gu)?.map((name) => name.toLowerCase()));
  return words.map((word) => ({ word, term: termOf(word), isLight: isLight(word) && !names.has(word) }));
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
  return words.flatMap(({ word, isLight: isCommon }) => {
    const namesakes = byFirstName.get(word) ?? [];
    return isCommon || namesakes.length > MOST_NAMESAKES ? [] : namesakes;
  });
}
