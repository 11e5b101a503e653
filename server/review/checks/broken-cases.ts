import type { Change } from '../../../shared/changes/changes.ts';
import { sidesOf } from '../../../shared/changes/table.ts';
import { type CaseResult, faultsOf, type GoldenCase } from '../../../shared/schemas/golden.ts';
import type { Flag } from '../../../shared/schemas/proposals.ts';
import { quoted } from '../../../shared/text/text.ts';
import { atOnce } from '../../jobs/turns.ts';
import { runCase } from '../../recall/golden/run-cases.ts';
import { cached } from '../../store/cached.ts';
import type { Steps } from '../../store/connection/slices.ts';
import { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { planChanges, runWrites } from '../apply.ts';
import type { Write } from '../ops/rules.ts';
import { casesAtRisk, recallSettings } from './cases-at-risk.ts';

/** Finding the change to blame repeats the writes under the lock. Among more than these, the first takes the flag. */
const MOST_WRITES_HALVED = 500;

/** Each step repeats the writes, so more changes get more cases in a step. */
const CHANGES_PER_CASE = 5;

/** `index` says which of the changes is to blame. */
type BrokenCase = Flag & { index: number };

const brokenAmong = cached(
  'memory changes',
  (store, cases: GoldenCase[], changes: readonly Change[], _settings: string) => {
    const atRisk = casesAtRisk(store, cases, changes);
    return atRisk.length === 0 ? [] : store.writeIfFree(() => rehearse(store, changes, atRisk), 'rehearse');
  },
);

/**
 * The stored golden cases that pass now and would fail after the changes, found by doing the real writes and rolling
 * them back. It never waits, so it gives `undefined` if the store is read-only or another process has the lock.
 */
export function* casesBrokenBy(
  store: Store,
  changes: readonly Change[],
  cases = storedCases(store),
): Steps<BrokenCase[] | undefined> {
  const settings = recallSettings(store);
  const perStep = Math.ceil(changes.length / CHANGES_PER_CASE);
  const all: BrokenCase[] = [];
  for (let start = 0; perStep > 0 && start < cases.length; start += perStep) {
    const broken = brokenAmong(store, cases.slice(start, start + perStep), changes, settings);
    if (!broken) return undefined;
    all.push(...broken);
    yield;
  }
  return all;
}

/**
 * The same for an agent's write, which waits if it breaks a case. The agent sees that it waits, so only the cases
 * about what it is told itself count, and one that names no agent is run on its memory alone.
 */
export function breaksOwnCase(store: Store, changes: readonly Change[]): boolean {
  const agentIds = new Set(changes.flatMap((change) => sidesOf(change).observer_peer_id ?? []));
  const own = storedCases(store).flatMap((one) => {
    const asker = one.requester ?? one.owner;
    if (asker === undefined) return [...agentIds].map((owner) => ({ ...one, owner }));
    return agentIds.has(resolvePeer(store, asker)?.id ?? '') ? [one] : [];
  });
  return Boolean(atOnce(casesBrokenBy(store, changes, own))?.length);
}

function rehearse(store: Store, changes: readonly Change[], cases: GoldenCase[]): BrokenCase[] {
  const { effective, writes } = planChanges(store, changes);
  const failures = after(store, writes, () => cases.map((one) => runCase(store, one)).filter(({ passed }) => !passed));
  const indexes = effective.map((change) => changes.indexOf(change));
  return blame(store, writes, indexes, failures);
}

/** Halves the writes until it has, for each failure, the one before which the case passes and after which it fails. */
function blame(store: Store, writes: Write[], indexes: number[], failures: CaseResult[]): BrokenCase[] {
  if (failures.length === 0) return [];
  if (writes.length <= 1 || writes.length > MOST_WRITES_HALVED)
    return failures.map((failure) => ({ index: indexes[0] ?? 0, ...flagOf(failure) }));
  const half = Math.ceil(writes.length / 2);
  const { early, late } = after(store, writes.slice(0, half), () => {
    const intact = failures.filter((failure) => runCase(store, failure).passed);
    return {
      early: failures.filter((failure) => !intact.includes(failure)),
      late: blame(store, writes.slice(half), indexes.slice(half), intact),
    };
  });
  return [...blame(store, writes.slice(0, half), indexes.slice(0, half), early), ...late];
}

function after<T>(store: Store, writes: Write[], look: () => T): T {
  return store.tryOut(() => {
    runWrites(new Journal(store, 'rehearsal', true), writes);
    return look();
  });
}

function flagOf(failure: CaseResult): Flag {
  const name = failure.query ? `the check for ${quoted(failure.query)}` : 'a check of the context';
  return {
    code: 'breaks_case',
    message: `Breaks ${name}: ${faultsOf(failure)
      .join('; ')
      .replace(/[^.?]$/, '$&.')}`,
  };
}
