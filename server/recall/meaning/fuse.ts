import type { Candidate, Closeness, Searchable } from '../corpus.ts';

/** The nearest row gains this share of the best keyword score. */
const SHARE = 0.5;
const FEWEST_POINTS = 3;
const LEAST_SPREAD = 0.1;
/** A reply seldom means much without the turn before it. */
const BESIDE = [0.3, 0.15];

/**
 * Gives each candidate points for its meaning. Models differ in what they call near, so the points
 * run from the middle of the compared rows to the first, and are scaled to the keyword scores.
 */
export function withPointsForMeaning<Row extends Searchable>(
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
