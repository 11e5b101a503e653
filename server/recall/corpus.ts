import type { Match } from '../store/term-index.ts';
import type { NamedPeer, QueryWord } from './query.ts';
import type { Rankable } from './rank.ts';

/** A backlog longer than this is searched through the Python package's index, rather than analysed for a search. */
export const MOST_UNINDEXED = 1_000;

export interface Searchable {
  id: string | number;
}

export interface Candidate<Row> extends Rankable {
  row: Row;
}

/** The rows that one search may return, and the ways to reach them. Every one applies the filter before any limit. */
export interface Corpus<Row extends Searchable> {
  size: number;
  /** The index's own numbers for the rows that match, newest first. */
  docsMatching(match: Match, limit: number): number[];
  /** The oldest and newest of those numbers. */
  span(): [number, number];
  /** Marks before a term, under which the index holds the evidence that this search may use. */
  evidenceMarks: readonly string[];
  load(docs: number[]): Candidate<Row>[];
  /** The rows that the index lacks, or `null` if there are too many. */
  unindexed: Candidate<Row>[] | null;
  byRawWords(words: string[], limit: number): Candidate<Row>[];
  /** Those among whom the search has to choose, of the peers that the words name. */
  peersNamed(words: readonly QueryWord[]): NamedPeer[];
  /** The same rows with the fields that are costly to fill, and the rows next to them. */
  widen?: (best: Candidate<Row>[]) => Candidate<Row>[];
}
