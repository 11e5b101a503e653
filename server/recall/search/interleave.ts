import { frequencyIn } from './rank.ts';
import type { Found } from './search.ts';

function withWordsHeld<Row>({ hits, query }: Found<Row>): { row: Row; held: number }[] {
  return hits.map(({ row, fields: { own, evidence = '' } }) => ({
    row,
    held: query.words.filter((word) => !word.isLight && frequencyIn(`${own} ${evidence}`, word) > 0).length,
  }));
}

/**
 * Two corpora's results as one list, each in its own order. Their scores cannot be compared, since a word's weight
 * depends on the corpus. So the row with more of the query's words goes next, and on a tie they take turns.
 */
export function interleave<A, B>(first: Found<A>, second: Found<B>): (A | B)[] {
  const [left, right] = [withWordsHeld(first), withWordsHeld(second)];
  const rows: (A | B)[] = [];
  let isLeft = false;
  while (left.length + right.length > 0) {
    const lead = (left[0]?.held ?? -1) - (right[0]?.held ?? -1);
    isLeft = lead === 0 ? !isLeft : lead > 0;
    const next = isLeft ? left.shift() : right.shift();
    if (next) rows.push(next.row);
  }
  return rows;
}
