import { addedNames, type Change } from '../../../shared/changes/changes.ts';
import { redactEvenDisguised } from '../../../shared/text/secrets.ts';
import { asksOf, setAskText } from '../../store/ledger/asks.ts';
import { type StoredChange, saveChange } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { getSetting } from '../../store/tables/settings.ts';

// A credential waits in a proposal as written, for the person to judge. Once they have turned it down, it is not kept.

/** The text fields that the `secret` flag reads, in whichever change has them. */
const FLAGGED = ['content', 'kind', 'source', 'model', 'display_name', 'alias'];

/** The very same change if its new text holds no credential. */
function redacted(change: Change, addedPeers: Map<string, string>): Change {
  if (change.op === 'replace_card') {
    const items = change.items.map((line) => (change.base.includes(line) ? line : redactEvenDisguised(line)));
    return items.every((line, index) => line === change.items[index]) ? change : { ...change, items };
  }
  const fields = Object.entries(change).flatMap(([name, text]): [string, string][] => {
    if (typeof text !== 'string') return [];
    // A new peer's id changes wherever it is named, so that the proposal still holds together if it is reopened.
    const isFlagged = FLAGGED.includes(name) || (name.endsWith('peer_id') && addedPeers.has(text));
    const clean = isFlagged ? redactEvenDisguised(text) : text;
    return clean === text ? [] : [[name, clean]];
  });
  return fields.length === 0 ? change : { ...change, ...Object.fromEntries(fields) };
}

/** Redacts what a decision leaves unapplied: an author's wording that was edited, other wordings, and `isDeclined` changes. */
export function redactDeclined(
  store: Store,
  proposalId: string,
  changes: StoredChange[],
  isDeclined: (stored: StoredChange) => boolean,
): StoredChange[] {
  if (!getSetting(store, 'capture.redact')) return changes;
  const addedPeers = addedNames(changes.filter(isDeclined).map(({ change }) => change));
  return changes.map((stored) => {
    const change = isDeclined(stored) ? redacted(stored.change, addedPeers) : stored.change;
    const proposed = stored.proposed && redacted(stored.proposed, addedPeers);
    if (change === stored.change && proposed === stored.proposed && stored.alternatives.length === 0) return stored;
    const clean = { ...stored, change, proposed, alternatives: stored.alternatives.map(redactEvenDisguised) };
    saveChange(store, proposalId, clean);
    return clean;
  });
}

export function redactRejectedAsks(store: Store, proposalId: string): void {
  if (!getSetting(store, 'capture.redact')) return;
  for (const { id, text } of asksOf(store, proposalId)) {
    const clean = redactEvenDisguised(text);
    if (clean !== text) setAskText(store, id, clean);
  }
}
