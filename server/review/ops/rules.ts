import type { Change } from '../../../shared/changes/changes.ts';
import type { NameOf } from '../../../shared/changes/kind.ts';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import type { GoldenCase } from '../../../shared/schemas/golden.ts';
import type { ChangeEdit } from '../../../shared/schemas/proposals.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import type { CheckInput } from '../checks/check.ts';

export type Write = (journal: Journal) => void;

/** What a change needs to know of the others that are applied with it. */
export interface Batch {
  /** Facts that are being superseded or retracted, and so no longer make a new one a duplicate. */
  retiredFactIds: ReadonlySet<string>;
  /** Peers, teams and projects that are not in the store yet, and will be. */
  addedPeerIds: ReadonlySet<string>;
  addedShares: ReadonlySet<string>;
}

/** Everything that the write path knows about one kind of change. Only a `Write` writes. */
export interface Rules<C extends Change> {
  /** Reads the store and returns the work to do, or `null` if the store already says this. */
  plan(store: Store, change: C, batch: Batch): Write | null;
  /** What has moved since the change was written. */
  conflict(store: Store, change: C, batch: Batch): Conflict | null;
  /** The same intent against the store as it is now, or `null` if that no longer makes sense. */
  rebase(store: Store, change: C): Change | null;
  /** The pairs whose context it may alter. */
  pairs(store: Store, change: C): Pair[];
  /** What it acts on and what it says, by which a repeat is known. */
  gist(change: C): { target: string | null; text: string };
  /** The change with a person's edit, which sets only fields that its kind calls `editable`. Throws if that is invalid. */
  amend(store: Store, change: C, edit: ChangeEdit): Change;
  /** The change as it is shown and applied now. Only one that follows the store, and so never conflicts, differs. */
  upToDate(store: Store, change: C): C;
  /** A title for the change by itself, or `null` if its kind's `action` says it well enough. */
  title(store: Store, change: C, name: NameOf): string | null;
  /** What the checks are to look at. Each takes the parts that it knows, so no kind lists its checks. */
  checkInput(store: Store, change: C): CheckInput;
  /** Whether the `balanced` policy applies it at once, unless it has a flag. */
  isLowRisk(store: Store, change: C, batch: Batch): boolean;
  /** What it brings about, in the terms of `effects.ts`, so that no other kind gets round its rejection. */
  effects(change: C): string[];
  /** Those who could not read its fact before and then can, in words. */
  newReaders(store: Store, change: C): string[];
  /** Whether it may alter the answer to a golden case that draws on `reach`. If in doubt it does, and is rehearsed. */
  reaches(change: C, goldenCase: GoldenCase, reach: readonly Partial<Pair>[]): boolean;
}

export function unchanged<C extends Change>(_store: Store, change: C): C {
  return change;
}

/** For a change within one pair. A context also holds what other observers share. */
export function reachesPair(pair: Pair, goldenCase: GoldenCase, reach: readonly Partial<Pair>[]): boolean {
  return reach.some(
    ({ subject_peer_id = pair.subject_peer_id, observer_peer_id = pair.observer_peer_id }) =>
      subject_peer_id === pair.subject_peer_id &&
      (observer_peer_id === pair.observer_peer_id || goldenCase.in === 'context'),
  );
}
