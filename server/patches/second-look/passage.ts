import { termsOf } from '../../recall/text/analyse.ts';

export const CUT = '[…]';

/** Sentences and lines, with a long one in parts. */
const PIECE = /[^.!?。！？\n]{1,120}(?:[^\s.!?。！？]{0,30}[.!?。！？\n]{0,3}\s?)|[.!?。！？\n]{1,120}/gu;
/** How much of a piece's worth goes to the next, since "but not any more" shares no word with anything. */
const SPREAD = 0.6;
/** A question is at the end of its message, and an answer at the start. */
const EDGE_WORTH = 0.3;

/** By the terms that a piece shares with `about`, of which the rare ones count most. */
function worthOf(pieces: string[], about: string): number[] {
  const wanted = new Set(termsOf(about));
  const shared = pieces.map((piece) => [...new Set(termsOf(piece))].filter((term) => wanted.has(term)));
  const counts = new Map<string, number>();
  for (const term of shared.flat()) counts.set(term, (counts.get(term) ?? 0) + 1);
  const worth = shared.map((terms, index) => {
    const edge = index === 0 || index === pieces.length - 1 ? EDGE_WORTH : 0;
    return terms.reduce((sum, term) => sum + 1 / (counts.get(term) ?? 1), edge);
  });
  const spread = (values: number[]): number[] => {
    let carried = 0;
    return values.map((value) => (carried = Math.max(value, carried * SPREAD)));
  };
  return spread(spread(worth).reverse()).reverse();
}

/** A long text cut down to about `length`: the parts that bear on `about`, and what stands around them. */
export function passageOf(text: string, about: string, length: number): string {
  if (text.length <= length) return text;
  const pieces = text.match(PIECE) ?? [];
  const worth = worthOf(pieces, about);
  const kept = new Set<number>();
  let used = 0;
  for (const index of [...pieces.keys()].sort((a, b) => (worth[b] ?? 0) - (worth[a] ?? 0))) {
    used += pieces[index]?.length ?? 0;
    if (used > length && kept.size > 0) break;
    kept.add(index);
  }
  const shown = (piece: string, index: number): string => {
    if (kept.has(index)) return piece;
    return index === 0 || kept.has(index - 1) ? `${CUT} ` : '';
  };
  return pieces.map(shown).join('').trim();
}
