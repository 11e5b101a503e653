import type { ChangeOf } from '../../../../shared/changes/changes.ts';
import { kindOf } from '../../../../shared/changes/table.ts';
import type { ChangeEdit, Decision, ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import { sameLines } from '../../../../shared/text/text.ts';
import { type CardLine, cardLines, stateOf, withText } from './card-lines.ts';

export type CardChange = ReviewedChange & ChangeOf<'replace_card'>;

/** A place where the keyboard's cursor can rest: a change, or one line of a card. */
export interface Stop {
  changeId: string;
  lineKey?: string | undefined;
}

export function sameStop(a: Stop, b: Stop): boolean {
  return a.changeId === b.changeId && a.lineKey === b.lineKey;
}

export function editorName(proposalId: string, { changeId, lineKey }: Stop): string {
  return `${editorPrefix(proposalId)}${changeId} ${lineKey ?? ''}`;
}

function editorPrefix(proposalId: string): string {
  return `proposal ${proposalId} `;
}

export function isEditorOf(proposalId: string): (editor: string) => boolean {
  return (editor) => editor.startsWith(editorPrefix(proposalId));
}

export function stopOfEditor(editor: string): Stop {
  const [, , changeId = '', ...key] = editor.split(' ');
  return { changeId, lineKey: key.join(' ') || undefined };
}

const linesByChange = new WeakMap<CardChange, CardLine[]>();

export function linesOf(change: CardChange): CardLine[] {
  const proposed = change.proposed?.op === 'replace_card' ? change.proposed : change;
  // An append follows the stored card as that changes, so only its added lines are the author's.
  const offered = proposed.appends ? [...change.base, ...proposed.items.slice(proposed.base.length)] : proposed.items;
  const lines = linesByChange.get(change) ?? cardLines(change.base, offered, change.items);
  linesByChange.set(change, lines);
  return lines;
}

export function lineAt(change: ReviewedChange, { lineKey }: Stop): CardLine | undefined {
  return change.op === 'replace_card' ? linesOf(change).find((line) => line.key === lineKey) : undefined;
}

/** Every stop in reading order. One that `asks` has something to accept or skip. */
export function stopsOf(changes: ReviewedChange[]): (Stop & { asks: boolean })[] {
  return changes.flatMap((change) => {
    const lines = change.op === 'replace_card' && change.decision === 'accept' ? linesOf(change) : [];
    return [
      { changeId: change.id, asks: true },
      ...lines.map((line) => ({ changeId: change.id, lineKey: line.key, asks: stateOf(line) !== 'unchanged' })),
    ];
  });
}

export function isEditable(change: ReviewedChange): boolean {
  return kindOf(change).editable(change).length > 0;
}

/** The edit that gives a card these lines, or null if it has them. It names the stored card that they were built on. */
export function itemsEdit(shown: Pick<CardChange, 'base' | 'items'>, items: string[]): ChangeEdit | null {
  if (sameLines(items, shown.items)) return null;
  return { items, base: shown.base, ...(items.length === 0 && { allow_empty: true }) };
}

/** The edit that records a decision at a stop, or null if nothing would change. Accepting keeps a person's wording. */
export function decisionEdit(change: ReviewedChange, stop: Stop, decision: Decision): ChangeEdit | null {
  if (stop.lineKey === undefined) return change.decision === decision ? null : { decision };
  const line = lineAt(change, stop);
  if (!line || change.op !== 'replace_card') return null;
  const accepted = stateOf(line) === 'edited' ? line.text : line.proposed;
  return itemsEdit(change, withText(linesOf(change), line.key, decision === 'accept' ? accepted : line.base));
}
