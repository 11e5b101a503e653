import type { CheckReport, Flag, ReviewedChange } from '../../../shared/schemas/proposals.ts';
import type { Steps } from '../../store/connection/slices.ts';
import { noopPositions, type StoredChange, type StoredProposal } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { reportOnDecided, reportOnWaiting } from '../checks/report.ts';
import { CheckResults } from '../checks/results.ts';
import { requireProposal } from './queue.ts';
import { type AssessedChange, currentChanges } from './standing.ts';
import { changeId, flagKey } from './summary.ts';

// A proposal's changes, each with what the person is shown beside it.

/**
 * What a person decides by, so the `now` checks are run whatever is stored. It may rehearse, so it cannot be called
 * while reading a snapshot. The work is cached, so taking these steps in turns makes the next view or approval quick.
 */
export function* checkAfresh(store: Store, id: string): Steps<CheckResults> {
  const results = store.read(() => {
    const proposal = requireProposal(store, id);
    return new CheckResults(store, proposal, proposal.status === 'pending' ? currentChanges(store, id) : []);
  });
  yield* results.redo('now', 'all');
  yield* results.redo('rehearsed');
  return results;
}

function reviewed({ position, change, ...rest }: AssessedChange, report: CheckReport): ReviewedChange {
  const flag_keys = report.flags.map((flag) => flagKey(position, flag));
  return { id: changeId(position), ...change, ...rest, ...report, flag_keys };
}

export function reviewWaiting(store: Store, changes: AssessedChange[], flags: Flag[][]): ReviewedChange[] {
  return changes.map((one, index) => reviewed(one, reportOnWaiting(store, one.change, flags[index] ?? [])));
}

export function reviewDecided(
  store: Store,
  { history_id, created_at }: StoredProposal,
  changes: StoredChange[],
): ReviewedChange[] {
  const noops = new Set(history_id === null ? [] : noopPositions(store, history_id));
  return changes.map((stored) =>
    reviewed(
      { ...stored, conflict: null, noop: noops.has(stored.position) },
      reportOnDecided(store, stored.change, created_at),
    ),
  );
}
