import { diffArrays } from 'diff';
import { pairAlike } from '../../../ui/memory/text-diff.ts';

/** One line of a card under review. Null means that the line is absent from that version. */
export interface CardLine {
  /** Stays the same through decisions, edits and moves, and when another writer changes other lines. */
  key: string;
  /** In the stored card. */
  base: string | null;
  /** In the author's card. */
  proposed: string | null;
  /** In the draft, which is what would be written. */
  text: string | null;
}

export type LineState = 'unchanged' | 'accepted' | 'skipped' | 'edited';

export function stateOf({ base, proposed, text }: CardLine): LineState {
  if (text === proposed) return text === base ? 'unchanged' : 'accepted';
  return text === base ? 'skipped' : 'edited';
}

/**
 * Lines up the three versions of a card, in the draft's order. Only the draft's lines are saved,
 * so each line's decision is worked out again from them, and survives a reload.
 */
export function cardLines(base: string[], proposed: string[], draft: string[]): CardLine[] {
  const newKey = keyMaker();
  const lines = proposedLines(base, proposed, newKey);
  const owners = ownersOf(draft, lines);
  const ordered = draft.map((text, index): CardLine => {
    const owner = owners[index] ?? { key: newKey(text), base: null, proposed: null };
    return { ...owner, text };
  });

  // A line that the draft lacks stays in sight, in its own place.
  for (const [index, line] of lines.entries()) {
    if (!owners.includes(line)) ordered.splice(index, 0, line);
  }
  return ordered;
}

/** A line's key is its first wording, and its number among the lines that are worded so. */
function keyMaker(): (text: string) => string {
  const counts = new Map<string, number>();
  return (text) => {
    counts.set(text, (counts.get(text) ?? 0) + 1);
    return `${counts.get(text)} ${text}`;
  };
}

export function wordingIn(key: string): string {
  return key.slice(key.indexOf(' ') + 1);
}

/** Pairs each proposed line with the stored line that it keeps, moves or rewords. */
function proposedLines(base: string[], proposed: string[], newKey: (text: string) => string): CardLine[] {
  const stored = base.map((text): CardLine => ({ key: newKey(text), base: text, proposed: null, text: null }));
  const owners = ownersOf(proposed, stored);
  const offered = proposed.map((text, index): CardLine => {
    const owner = owners[index] ?? { key: newKey(text), base: null, text: null };
    return { ...owner, proposed: text };
  });

  // A removed line goes after the line that it followed.
  for (const [index, line] of stored.entries()) {
    if (owners.includes(line)) continue;
    offered.splice(offered.findIndex(({ key }) => key === stored[index - 1]?.key) + 1, 0, line);
  }
  return offered;
}

/** Finds the line that each text came from: by wording, else by likeness, else the proposed line in its place. */
function ownersOf(texts: string[], lines: CardLine[]): (CardLine | undefined)[] {
  const owners: (CardLine | undefined)[] = texts.map(() => undefined);
  const free = (): CardLine[] => lines.filter((line) => !owners.includes(line));
  const orphans = (): number[] => [...texts.keys()].filter((index) => !owners[index]);

  for (const version of ['proposed', 'base'] as const) {
    for (const index of orphans()) owners[index] = free().find((line) => line[version] === texts[index]);
  }

  const [edited, candidates] = [orphans(), free()];
  const alike = pairAlike(
    edited.map((index) => texts[index] ?? ''),
    candidates.map((line) => line.proposed ?? line.base ?? ''),
  );
  for (const [a, b] of alike) owners[edited[a] ?? 0] = candidates[b];

  for (const index of orphans()) {
    const following = lines.slice(lines.findIndex((line) => line === owners[index - 1]) + 1);
    const next = following.find((line) => line.proposed !== null || owners.includes(line));
    if (next && !owners.includes(next)) owners[index] = next;
  }
  return owners;
}

function itemsOf(lines: CardLine[]): string[] {
  return lines.map((line) => line.text).filter((text) => text !== null);
}

/** The draft with one line set to `text`: its `proposed` to accept, its `base` to skip, or null to remove it. */
export function withText(lines: CardLine[], key: string, text: string | null): string[] {
  return itemsOf(lines.map((line) => (line.key === key ? { ...line, text } : line)));
}

/** The draft with one line moved a place up or down. */
export function withMove(lines: CardLine[], key: string, by: -1 | 1): string[] {
  const present = lines.filter((line) => line.text !== null);
  const from = present.findIndex((line) => line.key === key);
  if (from >= 0 && present[from + by]) present.splice(from + by, 0, ...present.splice(from, 1));
  return itemsOf(present);
}

/** The keys of stored lines that the draft puts in another order. */
export function movedKeys(base: string[], lines: CardLine[]): Set<string> {
  const kept = lines.filter((line) => line.base !== null && line.text !== null);
  const order = kept.map((line) => line.base);
  const parts = diffArrays<string | null>(
    base.filter((text) => order.includes(text)),
    order,
  );
  const moved = parts.filter((part) => !part.removed).flatMap((part) => part.value.map(() => part.added));
  return new Set(kept.filter((_, index) => moved[index]).map((line) => line.key));
}
