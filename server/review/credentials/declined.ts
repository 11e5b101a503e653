import type { Change } from '../../../shared/changes.ts';
import { asksOf, setAskText } from '../../store/asks.ts';
import { type StoredChange, saveChange } from '../../store/proposals.ts';
import { getSetting } from '../../store/settings.ts';
import type { Store } from '../../store/store.ts';
import { redactSecrets } from '../secrets.ts';

// A credential waits in a proposal as written, for the person to judge. Once they have turned it down, it is not kept.

/** The very same change if its new text holds no credential. */
function redacted(change: Change): Change {
  if (change.op === 'replace_card') {
    const items = change.items.map((line) => (change.base.includes(line) ? line : redactSecrets(line)));
    return items.every((line, index) => line === change.items[index]) ? change : { ...change, items };
  }
  if (!('content' in change)) return change;
  const content = redactSecrets(change.content);
  return content === change.content ? change : { ...change, content };
}

/** Redacts what a decision leaves unapplied: an author's wording that was edited, other wordings, and `isDeclined` changes. */
export function redactDeclined(
  store: Store,
  proposalId: string,
  changes: StoredChange[],
  isDeclined: (stored: StoredChange) => boolean,
): StoredChange[] {
  if (!getSetting(store, 'capture.redact')) return changes;
  return changes.map((stored) => {
    const change = isDeclined(stored) ? redacted(stored.change) : stored.change;
    const proposed = stored.proposed && redacted(stored.proposed);
    if (change === stored.change && proposed === stored.proposed && stored.alternatives.length === 0) return stored;
    const clean = { ...stored, change, proposed, alternatives: stored.alternatives.map(redactSecrets) };
    saveChange(store, proposalId, clean);
    return clean;
  });
}

export function redactRejectedAsks(store: Store, proposalId: string): void {
  if (!getSetting(store, 'capture.redact')) return;
  for (const { id, text } of asksOf(store, proposalId)) {
    const clean = redactSecrets(text);
    if (clean !== text) setAskText(store, id, clean);
  }
}
