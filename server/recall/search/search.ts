import type { Ranking } from '../../../shared/schemas/ranking.ts';
import { isAscii } from '../../../shared/text/plain-form.ts';
import type { RawWords } from '../../store/indexes/raw-words.ts';
import { fuse } from '../meaning/fuse.ts';
import { isUnspaced, termsOf } from '../text/analyse.ts';
import { type NamedDate, namedDateIn, relativeDateIn } from '../text/named-date.ts';
import { type QueryWord, searchWords, shortenedQuery } from '../text/query.ts';
import { attachesWords } from '../text/word-parts.ts';
import type { Candidate, Corpus, Searchable } from './corpus.ts';
import { type Query, reasonsFor, score } from './rank.ts';
import { type Effort, type SampledWord, shortlist, weigh } from './shortlist.ts';

export interface Hit<Row> extends Candidate<Row> {
  score: number;
}

export interface Found<Row> {
  hits: Hit<Row>[];
  query: Query;
  /** Some rows are not indexed yet, and were searched by their raw words alone. */
  partial: boolean;
}

export const NOTHING_FOUND: Found<never> = {
  hits: [],
  query: { words: [], isAbridged: false, peers: [], date: null },
  partial: false,
};

const EFFORTS = {
  thorough: { sample: 400, crossed: 4, evidenceBelow: Number.POSITIVE_INFINITY, spare: 20 },
  /** For a search that runs before every turn, or for every change in the queue. */
  quick: { sample: 150, crossed: 4, evidenceBelow: 20, spare: 6 },
  /** For an aside that nobody asked for. */
  glance: { sample: 20, crossed: 0, evidenceBelow: 0, spare: 0 },
} satisfies Record<string, Effort>;
export type EffortName = keyof typeof EFFORTS;

const MOST_WIDENED = 25;
const MOST_RAW_WORDS = 24;
const MOST_INNER_WORDS = 6;

/** The Python package's index folds fewer letters than ours, so it is asked for words as they were typed too. */
function rawWords(text: string, words: QueryWord[]): RawWords {
  const typed = text.match(/[\p{L}\p{M}\p{N}]+/gu)?.filter((word) => !isAscii(word)) ?? [];
  const starts = [...new Set([...typed, ...words.flatMap(({ word, term }) => [word, term])])];
  const telling = words.some(({ isLight }) => !isLight) ? words.filter(({ isLight }) => !isLight) : words;
  // A last letter may be written in another way than its plain form has it.
  const inner = telling.flatMap(({ word, bases }) => {
    if (isUnspaced(word)) return word;
    return attachesWords(word) ? (bases.findLast(({ length }) => length > 3) ?? word).replace(/(?<=...).$/, '') : [];
  });
  return { starts: starts.slice(0, MOST_RAW_WORDS), inner: inner.slice(0, MOST_INNER_WORDS) };
}

/** However rare "yesterday" is, a row that has the word ranks after the rows of that day. */
function belowTheirDate(words: SampledWord[], date: NamedDate | null): SampledWord[] {
  if (!date?.between) return words;
  const terms = termsOf(date.text);
  return words.map((word) =>
    terms.includes(word.term) ? { ...word, weight: Math.min(word.weight, 1 / terms.length) } : word,
  );
}

/** The best `limit` rows for a text. The index picks a bounded set of candidates, and `score` ranks them. */
export function search<Row extends Searchable>(
  corpus: Corpus<Row>,
  whole: string,
  limit: number,
  effort: EffortName = 'thorough',
): Found<Row> {
  const { spare } = EFFORTS[effort];
  const partial = corpus.unindexed === null;
  const text = shortenedQuery(whole);
  const words = searchWords(text);
  const { closeness } = corpus;
  if ((words.length === 0 && !closeness) || limit === 0) return { ...NOTHING_FOUND, partial };

  const most = limit < 0 || corpus.whole ? Math.max(corpus.size, limit) : limit;
  const unindexed = corpus.unindexed ?? corpus.byRawWords(rawWords(text, words), most + spare);
  // A turn or a fact that says "today" does not ask for today's rows.
  const date =
    namedDateIn(text, corpus.present) ?? (effort === 'thorough' ? relativeDateIn(text, corpus.present) : null);
  const weighed = belowTheirDate(weigh(corpus, words, unindexed, EFFORTS[effort]), date);
  const query = {
    words: weighed,
    isAbridged: weighed.length < words.length,
    peers: corpus.peersNamed(words),
    date,
  };

  const indexed = corpus.whole ?? corpus.load(shortlist(corpus, query, most + spare, EFFORTS[effort]));
  const hits = ranked([...indexed, ...unindexed], query);
  const widened = corpus.widen ? ranked([...hits, ...corpus.widen(hits.slice(0, MOST_WIDENED))], query) : hits;
  // Someone who looks up one word wants the rows that have it, not the talk around them.
  const isOneWord = words.filter(({ isInner }) => !isInner).length <= 1;
  const isWanted = ({ fields: { own, evidence = '' }, ...hit }: Hit<Row>): boolean =>
    !isOneWord || score({ ...hit, fields: { own, evidence } }, query) > 0;
  const byWords = widened.filter(isWanted);
  const best = closeness ? ranked(fuse(corpus, closeness, byWords, query, most), query) : byWords;
  return { hits: best.slice(0, most), query, partial };
}

export function rankingOf<Row>(hit: Hit<Row>, query: Query): Ranking {
  return { score: hit.score, similarity: hit.meaning?.similarity, why: reasonsFor(hit, query) };
}

/** Of two candidates for one row, the later is the more complete. */
function ranked<Row extends Searchable>(candidates: Candidate<Row>[], query: Query): Hit<Row>[] {
  return [...new Map(candidates.map((candidate) => [candidate.row.id, candidate])).values()]
    .map((candidate) => ({ ...candidate, score: score(candidate, query) }))
    .filter((hit) => hit.score > 0)
    .sort((a, b) => b.score - a.score || newerFirst(a, b));
}

function newerFirst(a: Candidate<Searchable>, b: Candidate<Searchable>): number {
  if (a.createdAt !== b.createdAt) return a.createdAt < b.createdAt ? 1 : -1;
  return a.row.id < b.row.id ? 1 : -1;
}
