import type { Candidate, Closeness, Corpus, Searchable } from '../search/corpus.ts';
import type { Query } from '../search/rank.ts';

/** The nearest row gains this share of the best keyword score. */
const SHARE = 0.5;
/** How far past the limit a row may rank by its words, and still be lifted by its meaning. */
const MOST_FUSED = 60;
/** A list of results may hold rows that are less near than a prompt demands. */
const LISTED_SHARE = 2 / 3;
const FEWEST_POINTS = 3;
const LEAST_SPREAD = 0.1;
/** A reply seldom means much without the turn before it. */
const BESIDE = [0.3, 0.15];

/**
 * Gives each candidate points for its meaning. Models differ in what they call near, so the points
 * run from the middle of the compared rows to the first, and are scaled to the keyword scores.
 */
function withPointsForMeaning<Row extends Searchable>(
  candidates: Candidate<Row>[],
  closeness: Closeness,
  bestScore: number,
): Candidate<Row>[] {
  const { nearest, least } = closeness;
  const top = Math.max(nearest[0]?.similarity ?? 1, least);
  const floor = Math.min(nearest[nearest.length >> 1]?.similarity ?? 0, top - LEAST_SPREAD);
  const scale = (Math.max(bestScore, FEWEST_POINTS) * SHARE) / (top - floor);
  const above = (text: string | undefined): number => (text === undefined ? 0 : (closeness.of(text) ?? floor) - floor);
  return candidates.map((candidate) => {
    const similarity = closeness.of(String(candidate.row.content));
    if (similarity === undefined) return candidate;
    const beside = BESIDE.reduce((sum, weight, side) => sum + weight * above(candidate.beside?.[side]), 0);
    return { ...candidate, meaning: { similarity, points: Math.max(0, similarity - floor + beside) * scale } };
  });
}

/** The best rows by their words and the nearest by their meaning, ready to be ranked together. */
export function fuse<Row extends Searchable>(
  corpus: Corpus<Row>,
  closeness: Closeness,
  byWords: (Candidate<Row> & { score: number })[],
  { words }: Query,
  limit: number,
): Candidate<Row>[] {
  const nearest = closeness.nearest.slice(0, Math.min(2 * limit, MOST_FUSED));
  const loaded = corpus.load(
    nearest.flatMap(({ doc, similarity }) => (similarity >= closeness.least * LISTED_SHARE ? doc : [])),
  );
  const near = corpus.widen?.(loaded).filter(({ row }) => loaded.some((other) => other.row.id === row.id)) ?? loaded;
  // Where the words found little, a full match by words is the measure, so that meaning can outrank a poor one.
  const fullMatch = words.reduce((sum, { weight }) => sum + weight, 0);
  return withPointsForMeaning(
    [...byWords.slice(0, limit + MOST_FUSED), ...near],
    closeness,
    Math.max(byWords[0]?.score ?? 0, fullMatch),
  );
}
