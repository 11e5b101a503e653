import { type Change, type ReviewedWindow } from '../../shared/changes/changes.ts';
import { peersOf } from '../../shared/changes/table.ts';
import { MemdeskError } from '../../shared/errors.ts';
import { type Conflict } from '../../shared/schemas/errors.ts';
import type { DecidedChange } from '../../shared/schemas/history.ts';
import { linkNewFacts } from '../recall/meaning/embedder.ts';
import { indexFacts } from '../recall/search/indexer.ts';
import { newId } from '../store/ids.ts';
import { type NewEntry } from '../store/ledger/history.ts';
import type { Journal } from '../store/ledger/journal.ts';
import type { Store } from '../store/store.ts';
import { appliedCheckpoint } from '../store/tables/reflections.ts';
import { assess, batchOf } from './assess.ts';
import type { Write } from './ops/rules.ts';
import { withoutTwins } from './proposals/asks.ts';
import { record } from './record.ts';
import { titleOf } from './titles.ts';

/** A larger write has held the lock for long enough, and leaves all of its indexing to the background. */
const MOST_INDEXED_AT_ONCE = 2_000;

export interface Plan {
  /** The changes that have something to write. */
  effective: Change[];
  writes: Write[];
  conflicts: Conflict[];
}

export type Attribution = Omit<NewEntry, 'title' | 'peers' | 'changes'>;

export function acceptedOf(decided: readonly DecidedChange[]): Change[] {
  return decided.filter(({ decision }) => decision === 'accept').map(({ change }) => change);
}

/** Works out what applying would do. It only reads, and every change is judged against the same state. */
export function planChanges(store: Store, changes: readonly Change[]): Plan {
  const plan: Plan = { effective: [], writes: [], conflicts: [] };
  const batch = batchOf(changes);
  // Merges go last, so that the other changes still find the peers that they name.
  const isMerge = (change: Change): number => Number(change.op === 'merge_peers');
  for (const change of withoutTwins(changes).sort((a, b) => isMerge(a) - isMerge(b))) {
    const { write, conflict } = assess(store, change, batch);
    if (conflict) plan.conflicts.push(conflict);
    else if (write) {
      plan.effective.push(change);
      plan.writes.push(change.op === 'add_fact' ? write : afterNewFacts(write));
    }
  }
  return plan;
}

function afterNewFacts(write: Write): Write {
  return (journal) => {
    journal.flush();
    write(journal);
  };
}

export function runWrites(journal: Journal, writes: readonly Write[]): void {
  for (const write of writes) write(journal);
  journal.flush();
}

/** Writes the accepted changes with their history entry, or nothing. Returns `null` if there was nothing to write. */
export function applyChanges(
  store: Store,
  decided: DecidedChange[],
  attribution: Attribution,
  window: ReviewedWindow | null = null,
): string | null {
  return store.write(() => {
    const { effective, writes, conflicts } = planChanges(store, acceptedOf(decided));
    const [conflict] = conflicts;
    if (conflict) {
      const message = `${conflict.message} Nothing was written: rebase the changes on the store as it is now, or skip them.`;
      throw new MemdeskError('conflict', message, { conflicts });
    }
    const isNewWindow = window !== null && window.to_message_id > appliedCheckpoint(store, window);
    if (writes.length === 0 && !isNewWindow) return null;

    const title = effective.length > 0 ? titleOf(store, effective) : 'Reflected on a session, with nothing to add';
    const written = new Set(effective);
    const journal = record(store, {
      ...attribution,
      title,
      peers: effective.flatMap(peersOf),
      changes: decided.map((one) =>
        one.decision === 'reject' || written.has(one.change) ? one : { ...one, noop: true },
      ),
    });
    runWrites(journal, writes);
    if (window) journal.insert('desk_windows', { id: newId('window'), ...window });
    if (writes.length <= MOST_INDEXED_AT_ONCE) indexFacts(store);
    linkNewFacts(store);
    return journal.historyId;
  });
}
