import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { termsOf } from '../../recall/text/analyse.ts';

type CardChange = ChangeOf<'replace_card'>;

/** One line that a change adds, removes or rewords. */
export type LineEdit = { from: string | null; to: string } | { from: string; to: null };

interface Wording {
  line: string;
  statement: string;
  terms: Set<string>;
}

function wordingOf(line: string): Wording {
  return { line, statement: statementForm(line), terms: new Set(termsOf(line)) };
}

function closeness(a: Wording, b: Wording): number {
  if (a.statement === b.statement) return 1;
  return [...a.terms].filter((term) => b.terms.has(term)).length / (a.terms.size + b.terms.size);
}

/** A removed line and an added one are a rewording if they share words. The closest are paired first. */
export function lineEdits({ base, items }: CardChange): LineEdit[] {
  const removed = base.filter((line) => !items.includes(line));
  const added = items.filter((line) => !base.includes(line));
  const offered = removed.length > 0 ? added.map(wordingOf) : [];
  const scored = removed
    .map(wordingOf)
    .flatMap((from) => offered.map((to) => ({ from: from.line, to: to.line, score: closeness(from, to) })));
  const [origins, reworded] = [new Map<string, string>(), new Set<string>()];
  for (const { from, to } of scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)) {
    if (origins.has(to) || reworded.has(from)) continue;
    origins.set(to, from);
    reworded.add(from);
  }
  return [
    ...added.map((to) => ({ from: origins.get(to) ?? null, to })),
    ...removed.filter((from) => !reworded.has(from)).map((from) => ({ from, to: null })),
  ];
}

/** Whether a card of these lines has had the edit. */
export function hasEdit(lines: readonly string[], { from, to }: LineEdit): boolean {
  return to === null ? !lines.includes(from) : lines.some((line) => statementForm(line) === statementForm(to));
}

/** The same change, leaving these lines as they were. */
export function withoutEdits(change: CardChange, edits: readonly LineEdit[]): CardChange {
  const items = change.items.flatMap((line) => {
    const edit = edits.find(({ to }) => to === line);
    return edit ? (edit.from ?? []) : line;
  });
  for (const [index, line] of change.base.entries()) {
    if (!edits.some(({ from, to }) => from === line && to === null)) continue;
    const previous = change.base.slice(0, index).findLast((other) => items.includes(other));
    items.splice(previous === undefined ? 0 : items.indexOf(previous) + 1, 0, line);
  }
  return { ...change, items };
}
