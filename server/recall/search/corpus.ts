import type { RawWords } from '../../store/indexes/raw-words.ts';
import type { Match } from '../../store/indexes/term-index.ts';
import type { Between, Present } from '../text/named-date.ts';
import type { NamedPeer, QueryWord } from '../text/query.ts';
import type { Rankable } from './rank.ts';

/** A backlog longer than this is searched through the Python package's index, rather than analysed for a search. */
export const MOST_UNINDEXED = 1_000;

export interface Searchable {
  id: string | number;
  content: string;
}

export interface Candidate<Row> extends Rankable {
  row: Row;
  /** The turns before and after a message. */
  beside?: (string | undefined)[];
}

/** How near rows are to the query in meaning. */
export interface Closeness {
  /** Of the rows that the search may return, nearest first. */
  nearest: { doc: number; similarity: number }[];
  /** `undefined` for a text that is not embedded. */
  of(text: string): number | undefined;
  /** Below this, meaning alone does not make a match. */
  least: number;
}

/** The rows that one search may return, and the ways to reach them. Every one applies the filter before any limit. */
export interface Corpus<Row extends Searchable> {
  size: number;
  /** Every indexed row, of a corpus so small that all are ranked, and every match is returned. */
  whole?: Candidate<Row>[];
  /** The index's own numbers for the rows that match, newest first. */
  docsMatching(match: Match, limit: number, created?: Between): number[];
  /** Read only for a query that names a date. */
  present: () => Present;
  /** The oldest and newest of those numbers. */
  span(): [number, number];
  /** Marks before a term, under which the index holds the evidence that this search may use. */
  evidenceMarks: readonly string[];
  load(docs: number[]): Candidate<Row>[];
  /** Gives a function that keeps, of any numbers, those that the filter lets through. */
  admitter?: () => (docs: number[]) => number[];
  closeness?: Closeness;
  /** The rows that the index lacks, or `null` if there are too many. */
  unindexed: Candidate<Row>[] | null;
  byRawWords(words: RawWords, limit: number): Candidate<Row>[];
  /** Those among whom the search has to choose, of the peers that the words name. */
  peersNamed(words: readonly QueryWord[]): NamedPeer[];
  /** The same rows with the fields that are costly to fill, and the rows next to them. */
  widen?: (best: Candidate<Row>[]) => Candidate<Row>[];
}

/** How many rows match, judged by how far back a sample of the newest reaches. */
export function estimate(corpus: Pick<Corpus<Searchable>, 'span'>, sample: number[], size: number): number {
  if (sample.length < size) return sample.length;
  const [oldest, newest] = corpus.span();
  return (size * (newest - oldest + 1)) / (newest - (sample.at(-1) ?? 0) + 1);
}
