import { termsOf, wordsOf } from './analyse.ts';
import { type Analysed, analysed, type Corpus, type Searchable } from './corpus.ts';
import { inverseFrequency, score, type Weights } from './rank.ts';

export interface Hit<Row> extends Analysed<Row> {
  score: number;
}

export interface Found<Row> {
  hits: Hit<Row>[];
  /** Some rows are not indexed yet, and were searched by their raw words alone. */
  partial: boolean;
}

/** A pasted page is searched by its rarest terms, taken from this many. */
const TERMS_WEIGHED = 200;
const TERMS_USED = 16;
const POSTINGS_READ = 3_000;
const FEWEST_POSTINGS = 50;
const SHORTLIST = 40;

/** The best `limit` rows for a query. The index picks a bounded set of candidates, and `score` ranks them. */
export function search<Row extends Searchable>(
  corpus: Corpus<Row>,
  query: string,
  limit: number,
  postings = POSTINGS_READ,
): Found<Row> {
  const partial = corpus.unindexed === null;
  const terms = [...new Set(termsOf(query))].slice(0, TERMS_WEIGHED);
  if (terms.length === 0 || limit === 0) return { hits: [], partial };

  const most = limit < 0 ? corpus.size : limit;
  const rawWords = (): string[] => [...new Set([...wordsOf(query), ...terms])].slice(0, TERMS_USED * 2);
  const unindexed = corpus.unindexed ?? corpus.byRawWords(rawWords(), most + SHORTLIST).map(analysed);
  const weights = weigh(corpus, terms, unindexed);
  const indexed = corpus.load(shortlist(corpus, weights, most + SHORTLIST, postings)).map(analysed);

  const candidates = new Map([...indexed, ...unindexed].map((candidate) => [candidate.row.id, candidate]));
  const hits = [...candidates.values()]
    .map((candidate) => ({ ...candidate, score: score(candidate.terms, weights) }))
    .filter((hit) => hit.score > 0)
    .sort((a, b) => b.score - a.score || newerFirst(a.row, b.row));
  return { hits: hits.slice(0, most), partial };
}

/** The query's most telling terms that some row holds, rarest first. */
function weigh<Row extends Searchable>(corpus: Corpus<Row>, terms: string[], unindexed: Analysed<Row>[]): Weights {
  const counted = terms
    .map((term) => ({
      term,
      rows: corpus.countWith(term) + unindexed.filter((row) => row.terms.includes(term)).length,
    }))
    .filter(({ rows }) => rows > 0)
    .sort((a, b) => a.rows - b.rows);
  return new Map(counted.slice(0, TERMS_USED).map(({ term, rows }) => [term, inverseFrequency(rows, corpus.size)]));
}

function shortlist<Row extends Searchable>(
  corpus: Corpus<Row>,
  weights: Weights,
  size: number,
  postings: number,
): number[] {
  const totals = new Map<number, number>();
  let postingsLeft = Math.max(postings, size);
  for (const [term, weight] of weights) {
    const docs = corpus.docsWith(term, Math.max(postingsLeft, FEWEST_POSTINGS));
    postingsLeft -= docs.length;
    for (const doc of docs) totals.set(doc, (totals.get(doc) ?? 0) + weight);
  }
  return [...totals]
    .sort((a, b) => b[1] - a[1])
    .slice(0, size)
    .map(([doc]) => doc);
}

function newerFirst(a: Searchable, b: Searchable): number {
  if (a.created_at !== b.created_at) return a.created_at < b.created_at ? 1 : -1;
  return a.id < b.id ? 1 : -1;
}
