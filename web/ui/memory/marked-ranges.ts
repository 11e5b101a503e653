/** A part of a text, in UTF-16 code units. */
export interface Range {
  start: number;
  end: number;
}

export interface Piece extends Range {
  marked: boolean;
}

/** Enough on either side of a mark to read its sentence. */
const AROUND = 160;

function splitsPair(text: string, at: number): boolean {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff;
}

/** The ranges in order, joined where they touch, inside the text and never through a character. */
function tidied(text: string, ranges: readonly Range[]): Range[] {
  const joined: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start)) {
    const [from, to] = [Math.max(0, range.start), Math.min(text.length, range.end)];
    if (from >= to) continue;
    const [start, end] = [from - Number(splitsPair(text, from)), to + Number(splitsPair(text, to))];
    const last = joined.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** Cuts one part of a text wherever a range begins or ends. */
export function piecesOf(text: string, part: Range, ranges: readonly Range[]): Piece[] {
  const pieces: Piece[] = [];
  let start = part.start;
  function cutAt(at: number, marked: boolean): void {
    const end = Math.min(at, part.end);
    if (end <= start) return;
    pieces.push({ start, end, marked });
    start = end;
  }
  for (const range of tidied(text, ranges)) {
    cutAt(range.start, false);
    cutAt(range.end, true);
  }
  cutAt(part.end, false);
  return pieces;
}

/** The passages that hold the ranges, in whole words. A gap too short to be worth leaving out stays in. */
export function passagesAround(text: string, ranges: readonly Range[]): Range[] {
  const widened = tidied(text, ranges).map(({ start, end }) => {
    const [before, after] = [text.slice(Math.max(0, start - AROUND), start), text.slice(end, end + AROUND)];
    return {
      start: start <= 1.5 * AROUND ? 0 : start - before.replace(/^\S*\s/, '').length,
      end: text.length - end <= 1.5 * AROUND ? text.length : end + after.replace(/\s\S*$/, '').length,
    };
  });
  return tidied(text, widened);
}
