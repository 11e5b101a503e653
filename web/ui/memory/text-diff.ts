import { diffArrays } from 'diff';

export interface Span {
  text: string;
  changed: boolean;
}

export interface DiffRow {
  kind: 'same' | 'removed' | 'added';
  spans: Span[];
}

/** Below this, two lines are different lines, and marking their few shared words would only be noise. */
const ALIKE = 0.3;
// Keeps a huge rewrite from freezing the page: past it, everything counts as changed.
const MAX_EDITS = 600;

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** The share of their words that two texts have in common, from 0 to 1. */
function likeness(a: string, b: string): number {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared === 0 ? 0 : (2 * shared) / (first.size + second.size);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\p{sc=Han}|[\p{L}\p{M}\p{N}]+/gu));
}

function tokensOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function wholeRow(kind: DiffRow['kind'], text: string): DiffRow {
  return { kind, spans: [{ text, changed: false }] };
}

function rewordedRows(before: string, after: string): [DiffRow, DiffRow] {
  const parts =
    likeness(before, after) >= ALIKE && diffArrays(tokensOf(before), tokensOf(after), { maxEditLength: MAX_EDITS });
  if (!parts) return [wholeRow('removed', before), wholeRow('added', after)];

  const side = (kind: 'removed' | 'added'): DiffRow => {
    const own = parts.filter((part) => part[kind] || !(part.added || part.removed));
    const spans: Span[] = [];
    for (const [index, part] of own.entries()) {
      const text = part.value.join('');
      // A space between two changed words joins them into one mark.
      const changed =
        part[kind] || (text === ' ' && own[index - 1]?.[kind] === true && own[index + 1]?.[kind] === true);
      const last = spans.at(-1);
      if (last?.changed === changed) last.text += text;
      else spans.push({ text, changed });
    }
    return { kind, spans };
  };
  return [side('removed'), side('added')];
}

/** A unified diff of lines, with the changed words marked where a line was reworded. */
export function diffRows(before: string[], after: string[]): DiffRow[] {
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!parts) return replacedRows(before, after);
  return parts.flatMap((part, index) => {
    const next = parts[index + 1];
    if (part.removed) return replacedRows(part.value, next?.added ? next.value : []);
    if (part.added && parts[index - 1]?.removed) return [];
    return part.value.map((line) => wholeRow(part.added ? 'added' : 'same', line));
  });
}

function replacedRows(before: string[], after: string[]): DiffRow[] {
  const removed = before.map((line) => wholeRow('removed', line));
  const added = after.map((line) => wholeRow('added', line));
  for (const [from, to] of pairAlike(before, after)) {
    [removed[from], added[to]] = rewordedRows(before[from] ?? '', after[to] ?? '');
  }
  return [...removed, ...added];
}

/** Pairs lines of `a` with the lines of `b` that reword them, by index, closest first. */
export function pairAlike(a: string[], b: string[]): Map<number, number> {
  const pairs = new Map<number, number>();
  if (a.length * b.length > 10_000) return pairs;
  const scored = a.flatMap((left, from) => b.map((right, to) => ({ from, to, score: likeness(left, right) })));
  const taken = new Set<number>();
  for (const { from, to } of scored.filter(({ score }) => score >= ALIKE).sort((x, y) => y.score - x.score)) {
    if (pairs.has(from) || taken.has(to)) continue;
    pairs.set(from, to);
    taken.add(to);
  }
  return pairs;
}
