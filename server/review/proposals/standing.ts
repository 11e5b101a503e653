import type { Change } from '../../../shared/changes/changes.ts';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import { changesOf, type StoredChange } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { acceptedOf } from '../apply.ts';
import { assess, batchOf, upToDate, writeOf } from '../assess.ts';
import { withoutTwins } from './asks.ts';

// How the changes of a waiting proposal stand against the store.

export interface AssessedChange extends StoredChange {
  conflict: Conflict | null;
  noop: boolean;
}

/** The changes as they would apply now. It is the same list unless one of them follows the store. */
export function followingStore(store: Store, changes: StoredChange[]): StoredChange[] {
  const current = changes.map((stored) => {
    const [change, proposed] = [upToDate(store, stored.change), stored.proposed && upToDate(store, stored.proposed)];
    return change === stored.change && proposed === stored.proposed ? stored : { ...stored, change, proposed };
  });
  return current.every((stored, index) => stored === changes[index]) ? changes : current;
}

export function currentChanges(store: Store, id: string): StoredChange[] {
  return followingStore(store, changesOf(store, id));
}

/** The author's wording counts too, so that a person's own edit never closes the proposal under their hands. */
export function areNoop(store: Store, stored: readonly StoredChange[]): boolean {
  const writesNothing = (some: Change[]): boolean => {
    const batch = batchOf(some);
    return some.every((change) => writeOf(store, change, batch) === null);
  };
  return (
    writesNothing(stored.map(({ change }) => change)) &&
    writesNothing(stored.map(({ change, proposed }) => proposed ?? change))
  );
}

export function assessAll(store: Store, changes: readonly StoredChange[]): AssessedChange[] {
  const accepted = acceptedOf(changes);
  const batch = batchOf(accepted);
  const distinct = new Set(withoutTwins(accepted));
  return changes.map(({ position, change, decision, proposed, alternatives }) => {
    const { write, conflict } = assess(store, change, batch);
    const noop = write === null || (decision === 'accept' && !distinct.has(change));
    return { position, change, decision, proposed, alternatives, conflict, noop };
  });
}
