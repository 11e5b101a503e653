import type { Coverage, Flag, ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { digest } from '../../store/ids.ts';
import { firstChanges, getEntry } from '../../store/ledger/history.ts';
import { countChanges, noopPositions, type StoredProposal } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { actorName } from '../actors.ts';
import { coverageOf, isChecking } from '../checks/coverage.ts';
import type { CheckResults } from '../checks/results.ts';
import { excerptOfChanges } from '../titles.ts';
import type { AssessedChange } from './standing.ts';

const CHANGES_FOR_EXCERPT = 5;

export function changeId(position: number): string {
  return `c${position}`;
}

/** The name by which an approval says that it saw the flag. */
export function flagKey(position: number, { code, message }: Flag): string {
  return `${changeId(position)}-${digest(code, message).slice(0, 8)}`;
}

/** The flags that approving a waiting proposal would overrule, by key. */
export function acceptedFlags(results: CheckResults): Map<string, Flag> {
  const flags = results.flags();
  const keyed = results.changes.flatMap(({ position, decision }, index) =>
    decision === 'accept' ? (flags[index] ?? []).map((flag) => [flagKey(position, flag), flag] as const) : [],
  );
  return new Map(keyed);
}

export function summariseWaiting(
  store: Store,
  proposal: StoredProposal,
  changes: AssessedChange[],
  flag_keys: string[],
  coverage: Coverage,
): ProposalSummary {
  const accepted = changes.filter(({ decision }) => decision === 'accept');
  // A spread with keys after it is several times slower, and this runs for the whole queue.
  return Object.assign({}, proposal, {
    excerpt: excerptOfChanges((accepted.length > 0 ? accepted : changes).map(({ change }) => change)),
    author_name: actorName(store, proposal.author),
    stale: accepted.some(({ conflict }) => conflict !== null),
    undone: false,
    change_count: changes.length,
    accepted_count: accepted.length,
    write_count: accepted.filter(({ noop }) => !noop).length,
    flag_count: flag_keys.length,
    flag_keys,
    coverage,
    checking: isChecking(store, proposal, changes, coverage),
  });
}

/** A waiting proposal that the store has caught up with reads as obsolete, even before a writer closes it. */
export function summariseClosed(store: Store, proposal: StoredProposal): ProposalSummary {
  const counts = countChanges(store, proposal.id);
  const entry = proposal.history_id === null ? undefined : getEntry(store, proposal.history_id);
  return {
    ...proposal,
    status: proposal.status === 'pending' ? 'obsolete' : proposal.status,
    // The entry's title counts what was written, where the proposal's counts what was asked.
    title: entry?.title ?? proposal.title,
    excerpt: excerptOfChanges(firstChanges(store, proposal.id, CHANGES_FOR_EXCERPT)),
    author_name: actorName(store, proposal.author),
    stale: false,
    undone: Boolean(entry?.undone_by),
    ...counts,
    write_count: entry ? counts.accepted_count - noopPositions(store, entry.id).length : 0,
    flag_count: 0,
    flag_keys: [],
    coverage: coverageOf(store, []),
    checking: false,
  };
}
