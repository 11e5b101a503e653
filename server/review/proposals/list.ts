import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import { type ProposalStatus, type ProposalSummary, proposalStatusSchema } from '../../../shared/schemas/proposals.ts';
import { atOnce } from '../../jobs/turns.ts';
import type { Steps } from '../../store/connection/slices.ts';
import type { Group } from '../../store/ledger/check-results.ts';
import { listProposalsIn } from '../../store/ledger/proposals.ts';
import { slicePage } from '../../store/query.ts';
import type { Store } from '../../store/store.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import { stampsOf } from '../checks/results.ts';
import { type Entry, queueEntries } from './entries.ts';
import { summariseClosed } from './summary.ts';

export type ProposalFilter = ProposalStatus | 'decided' | 'all';

/** `lagging` leaves most outdated results to the job that checks the queue, so it needs a process that runs that job. */
export type Freshness = 'exact' | 'lagging';

const MOST_REDONE = 50;
/** Proposals times golden cases, each of which is a search. */
const MOST_CASE_RUNS = 250;
const READ_AT_ONCE = 50;

/** Maps the items a few at a time, each few in one snapshot. */
function* readEach<Item, Result>(store: Store, items: readonly Item[], read: (item: Item) => Result): Steps<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += READ_AT_ONCE) {
    results.push(...store.read(() => items.slice(start, start + READ_AT_ONCE).map(read)));
    yield;
  }
  return results;
}

/** The entries that are not no-ops, each ready to be ranked. */
export function* stillWaiting(store: Store, entries = queueEntries(store)): Steps<Entry[]> {
  const waiting = yield* readEach(store, entries, (entry) => (entry.isNoop() ? null : entry.follow()));
  return waiting.filter((entry) => entry !== null);
}

/**
 * Redoes all that are outdated if they are few. Redoing some would leave the order as uncertain as redoing none.
 * A proposal that was never checked is always checked, since it would otherwise pass for unflagged.
 */
function* redoOutdated(store: Store, entries: readonly Entry[], freshness: Freshness): Steps {
  const stamps = stampsOf(store);
  const outdated = (group: Group): Entry[] => entries.filter(({ results }) => !results.areCurrent(group, stamps));
  const behind = outdated('now');
  for (const { results } of behind)
    if (freshness === 'exact' || behind.length <= MOST_REDONE || results.oldest('now') < 0) yield* results.redo('now');
  const unrehearsed = outdated('rehearsed');
  if (freshness === 'exact' || unrehearsed.length * storedCases(store).length <= MOST_CASE_RUNS)
    for (const { results } of unrehearsed) yield* results.redo('rehearsed');
}

/** It writes nothing, and may rehearse, so it cannot be called while reading a snapshot. */
export function* listing(
  store: Store,
  filter: ProposalFilter,
  page: PageQuery,
  freshness: Freshness,
): Steps<Page<ProposalSummary>> {
  if (filter === 'pending') {
    const queue = yield* stillWaiting(store);
    yield* redoOutdated(store, queue, freshness);
    const riskiestFirst = queue.toSorted((a, b) => b.risk() - a.risk());
    const listed = slicePage(riskiestFirst, page);
    return { ...listed, items: yield* readEach(store, listed.items, (entry) => entry.summary()) };
  }
  const statuses = proposalStatusSchema.options.filter(
    (status) => filter === 'all' || status === filter || (filter === 'decided' && status !== 'pending'),
  );
  const { listed, pending } = store.read(() => ({
    listed: listProposalsIn(store, statuses, page),
    pending: filter === 'all' ? queueEntries(store) : [],
  }));
  const ids = new Set(listed.items.map(({ id }) => id));
  const waiting = yield* stillWaiting(
    store,
    pending.filter(({ proposal }) => ids.has(proposal.id)),
  );
  yield* redoOutdated(store, waiting, freshness);
  const byId = new Map(waiting.map((entry) => [entry.proposal.id, entry]));
  const items = yield* readEach(
    store,
    listed.items,
    (one) => byId.get(one.id)?.summary() ?? summariseClosed(store, one),
  );
  return { ...listed, items };
}

export function listProposals(store: Store, filter: ProposalFilter, page: PageQuery): Page<ProposalSummary> {
  return atOnce(listing(store, filter, page, 'exact'));
}
