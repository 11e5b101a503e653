import { isDeepStrictEqual } from 'node:util';
import type { Job } from '../../jobs/job.ts';
import { atOnce, inSpareTime } from '../../jobs/turns.ts';
import type { Steps } from '../../store/connection/slices.ts';
import type { Group } from '../../store/ledger/check-results.ts';
import type { Store } from '../../store/store.ts';
import { heldNow } from '../../store/tables/validity.ts';
import { CheckResults, stampsOf } from '../checks/results.ts';
import { stillWaiting } from './list.ts';
import { requireProposal } from './queue.ts';
import { currentChanges } from './standing.ts';

// The only writers of check results: a proposal's arrival, and the jobs that `serve` runs.

/** Its sender waits for these. A larger proposal is left to the job. */
const MOST_CHECKED_ON_ARRIVAL = 10;
const SAVE_EVERY_MS = 1_000;
const MOST_SAVED = 100;

export function checkOnArrival(store: Store, id: string, changeCount: number): void {
  if (changeCount === 0 || changeCount > MOST_CHECKED_ON_ARRIVAL) return;
  try {
    const results = store.read(() => new CheckResults(store, requireProposal(store, id), currentChanges(store, id)));
    atOnce(results.redo('now'));
    store.writeIfFree(() => CheckResults.save(store, [results]));
  } catch {
    // The proposal is queued, and its sender must hear so. Whoever checks it next meets the same fault.
  }
}

/**
 * Renews and stores results: the cheap ones first, and of each group the oldest first. It stops as soon as they
 * are outdated again. Says whether it found nothing to do.
 */
function* renewing(store: Store): Steps<boolean> {
  const queue = (yield* stillWaiting(store)).map(({ results }) => results);
  const stamps = stampsOf(store);
  const dueIn = (group: Group): { group: Group; results: CheckResults; since: number }[] =>
    queue
      .filter((results) => results.hasUnsaved() || !results.areCurrent(group, stamps))
      .map((results) => ({ group, results, since: results.oldest(group) }))
      .sort((a, b) => a.since - b.since);
  const due = [...dueIn('now'), ...dueIn('rehearsed')];
  let [batch, savedAt]: [CheckResults[], number] = [[], performance.now()];
  for (const [index, { group, results }] of due.entries()) {
    for (const _step of results.redo(group)) {
      yield;
      if (!isDeepStrictEqual(stampsOf(store), stamps)) return false;
    }
    if (results.hasUnsaved()) batch.push(results);
    const isDue = index === due.length - 1 || batch.length >= MOST_SAVED || performance.now() - savedAt > SAVE_EVERY_MS;
    if (isDue && batch.length > 0) {
      store.writeIfFree(() => CheckResults.save(store, batch));
      [batch, savedAt] = [[], performance.now()];
    }
    yield;
  }
  return due.length === 0;
}

/** A job whose `pass` says whether it found nothing to do. It then rests until someone writes, or a fact starts or ends. */
export function watching(pass: (store: Store, signal: AbortSignal) => Promise<boolean>): Job {
  let restingAt: string | undefined;
  return {
    async step(store, signal) {
      const version = JSON.stringify([store.version(), heldNow(store)]);
      if (version !== restingAt && (await pass(store, signal))) restingAt = version;
      return false;
    },
    firstMs: 0,
    pauseMs: 0,
    idleMs: 500,
    longestWaitMs: 30_000,
  };
}

/** Keeps the stored results of the `now` checks and of the golden cases current. */
export function queueChecking(): Job {
  return watching((store, signal) => inSpareTime(renewing(store), signal));
}
