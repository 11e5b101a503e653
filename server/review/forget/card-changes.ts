import type { Change } from '../../../shared/changes/changes.ts';
import { sameLines } from '../../../shared/text/text.ts';
import { parseOwn } from '../../store/query.ts';
import type { Row } from '../../store/rows.ts';
import { readCardLines } from '../../store/tables/cards.ts';
import { askOf, fingerprintOf } from '../proposals/asks.ts';
import type { TraceTest } from './traces.ts';

/** New values for a proposal's change, and for its ask. */
export interface Trimmed {
  change: Row;
  ask: Row;
  /** It asks for all that it did. */
  isIntact: boolean;
}

const sharesTracedLines = (before: string[], after: string[], trace: TraceTest): boolean =>
  [...before, ...after].every((line) => (before.includes(line) && after.includes(line)) || !trace(line));

/** Whether it changes a card, and leaves alone each line that holds a trace. Its reasons are then about something else. */
export function changesOtherLines(change: Change, trace: TraceTest): boolean {
  if (change.op !== 'replace_card') return false;
  const { base, items, reason: _reason, ...rest } = change;
  return sharesTracedLines(base, items, trace) && !trace(rest);
}

/** The same for a row that a history entry wrote. */
export function editsOtherLines({ table_name, before_json, after_json }: Row, trace: TraceTest): boolean {
  if (table_name !== 'cards' || !before_json || !after_json) return false;
  const [before, after] = [before_json, after_json].map((json) => {
    const { content_json, ...rest } = parseOwn<Row>(String(json));
    const { items, damaged } = readCardLines(String(content_json));
    return damaged || trace(rest) ? null : items;
  });
  return Boolean(before && after && sharesTracedLines(before, after, trace));
}

/**
 * A change to a card quotes the whole card. Without the lines that hold a trace, its others can still wait or stay
 * rejected. `null` for any other change, and for one that has nothing left to ask.
 */
export function trimCardChange({ change_json, proposed_json }: Row, trace: TraceTest): Trimmed | null {
  const versions = [change_json, proposed_json ?? change_json].map((json) => parseOwn<Change>(String(json)));
  const isIntact = versions.every((change) => changesOtherLines(change, trace));
  const trim = (change: Change): Change | null => {
    if (change.op !== 'replace_card') return null;
    const [base = [], items = []] = [change.base, change.items].map((lines) => lines.filter((line) => !trace(line)));
    const left = { ...change, base, items, reason: isIntact && !trace(change.reason) ? change.reason : undefined };
    return items.length === 0 || sameLines(base, items) || trace(left) ? null : left;
  };
  const [draft, asked] = versions.map(trim);
  if (!draft || !asked) return null;
  return {
    change: { change_json: JSON.stringify(draft), proposed_json: proposed_json ? JSON.stringify(asked) : null },
    ask: { text: askOf(asked).text, fingerprint: fingerprintOf(asked) },
    isIntact,
  };
}
