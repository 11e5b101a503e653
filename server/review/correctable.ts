import { factsOf } from '../../shared/changes/table.ts';
import { contentsOf, getEntry } from '../store/ledger/history.ts';
import { editsOfFact } from '../store/ledger/journal.ts';
import type { Store } from '../store/store.ts';
import { validityOf } from '../store/tables/validity.ts';
import { REVIEWER } from './draft.ts';

/** Whether the person wrote or reworded the fact in the dashboard, in place or while reviewing it. */
function isInOwnWords(store: Store, factId: string): boolean {
  return editsOfFact(store, factId).some(({ historyId, before, after }) => {
    if (after?.content === undefined || after.content === before?.content) return false;
    const entry = getEntry(store, historyId);
    if (entry?.undone_by !== null) return false;
    if (entry.kind === 'edit') return entry.via === REVIEWER.via;
    return contentsOf(store, historyId).changes.some(
      ({ change, proposed }) =>
        factsOf(change).heir === factId && proposed && 'content' in proposed && proposed.content !== after.content,
    );
  });
}

/** Whether an agent may end or replace a fact on its subject's word alone. One that the person has seen to is theirs. */
export function isCorrectable(store: Store, change: { from_subject?: boolean | undefined }, factId: string): boolean {
  return change.from_subject === true && !validityOf(store, factId).pinned && !isInOwnWords(store, factId);
}
