/** Query terms by how telling each one is. */
export type Weights = ReadonlyMap<string, number>;

const SATURATION = 1.2;
/** Low, because memories are short and a longer one is rarely less to the point. */
const LENGTH_PENALTY = 0.3;
const TYPICAL_LENGTH = 12;

export function inverseFrequency(rowsWithTerm: number, rows: number): number {
  return Math.log(1 + (Math.max(rows, rowsWithTerm) - rowsWithTerm + 0.5) / (rowsWithTerm + 0.5));
}

/** BM25. */
export function score(terms: readonly string[], weights: Weights): number {
  const counts = new Map<string, number>();
  for (const term of terms) if (weights.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
  const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * terms.length) / TYPICAL_LENGTH);
  let total = 0;
  for (const [term, count] of counts)
    total += ((weights.get(term) ?? 0) * count * (SATURATION + 1)) / (count + damping);
  return total;
}
