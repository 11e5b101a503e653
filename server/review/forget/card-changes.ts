import type { Change } from '../../../shared/changes.ts';
import { sameLines } from '../../../shared/text.ts';
import { parseOwn } from '../../store/query.ts';
import type { Row } from '../../store/rows.ts';
import { askOf, fingerprintOf } from '../asks.ts';
import type { TraceTest } from './traces.ts';

/** New values for a proposal's change, and for its ask. */
export interface Trimmed {
  change: Row;
  ask: Row;
}

/**
 * A change to a card quotes the whole card. Without the lines that hold a trace, its others can still wait or stay
 * rejected. `null` for any other change, and for one that has nothing left to ask.
 */
export function trimCardChange({ change_json, proposed_json }: Row, trace: TraceTest): Trimmed | null {
  const trim = (json: unknown): Change | null => {
    const change = parseOwn<Change>(String(json));
    if (change.op !== 'replace_card') return null;
    const [base = [], items = []] = [change.base, change.items].map((lines) => lines.filter((line) => !trace(line)));
    const left = { ...change, base, items, reason: undefined };
    return items.length === 0 || sameLines(base, items) || trace(left) ? null : left;
  };
  const [draft, asked] = [trim(change_json), trim(proposed_json ?? change_json)];
  if (!draft || !asked) return null;
  return {
    change: { change_json: JSON.stringify(draft), proposed_json: proposed_json ? JSON.stringify(asked) : null },
    ask: { text: askOf(asked).text, fingerprint: fingerprintOf(asked) },
  };
}
