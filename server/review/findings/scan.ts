import { type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import type { Job } from '../../jobs/job.ts';
import { atOnce } from '../../jobs/turns.ts';
import { ROWS_AT_ONCE, type Steps } from '../../store/connection/slices.ts';
import { factsOnCard, type StoredFinding, saveFindings } from '../../store/findings/findings.ts';
import * as queue from '../../store/findings/scan-queue.ts';
import { lastSweep } from '../../store/ledger/check-results.ts';
import type { Store } from '../../store/store.ts';
import { countRows } from '../../store/tables/counts.ts';
import { getFact } from '../../store/tables/facts.ts';
import { factsAgainstCard } from './card-lines.ts';
import { type Examination, examineFact, examinePair } from './examine.ts';
import { type Finder, searching } from './finder.ts';
import { findingOf } from './findings.ts';
import { rosterOf } from './roster.ts';

// Works through the queue of what has changed. A batch is examined without the lock, and then saved and taken off the
// queue in one short write, so a kill loses at most that batch. A reader does the same in temporary tables.

interface Result extends Omit<Examination, 'suspicions'> {
  examinee: queue.Examinee;
  findings: StoredFinding[];
}

/** A search costs about as much as sketching this many facts. */
const SKETCHES_PER_SEARCH = 100;
/** A command that only passes by leaves a longer queue to the dashboard, or to `memdesk index`. */
const MOST_IN_PASSING = 5_000;
const STEP_MS = 30;

const NOTHING: Examination = { suspicions: [], restsOn: [], newer: [] };
const NO_PAIR: Pair = { subject_peer_id: '', observer_peer_id: '' };

function resultOf(store: Store, examinee: queue.Examinee, { suspicions, ...rest }: Examination): Result {
  const beside = suspicions.flatMap(({ kind, facts }) => (kind === 'unused' ? [] : facts.map(({ id }) => id)));
  return {
    ...rest,
    examinee,
    findings: suspicions.flatMap((fault) => findingOf(store, examinee, fault) ?? []),
    restsOn: [...new Set([...rest.restsOn, ...beside])].filter((id) => id !== examinee.fact_id),
  };
}

/** Examines what has changed, then the facts whose findings may depend on it, and then their pairs. */
function* examining(store: Store, finder: Finder, rows: queue.Examinee[], isEverything: boolean): Steps<Result[]> {
  const changed = new Set(rows.flatMap(({ fact_id }) => fact_id || []));
  const due = new Set([...changed, ...[...changed].flatMap((id) => queue.linkedTo(store, id))]);
  const pairs = new Map<string, Pair>();
  const touch = (pair: Pair): unknown => pair.subject_peer_id && pairs.set(JSON.stringify(pairOf(pair)), pairOf(pair));
  for (const row of rows) if (!row.fact_id) touch(row);
  for (const pair of isEverything ? [] : pairs.values())
    for (const id of [...factsOnCard(store, pair), ...(yield* factsAgainstCard(store, pair))]) due.add(id);
  for (const row of rows) touch(row);
  const results: Result[] = [];
  for (const fact_id of due) {
    const result = store.read(() => {
      const fact = getFact(store, fact_id);
      return resultOf(
        store,
        { fact_id, ...pairOf(fact ?? NO_PAIR) },
        fact ? examineFact(store, finder, fact) : NOTHING,
      );
    });
    if (changed.has(fact_id)) for (const id of [...result.restsOn, ...result.newer]) due.add(id);
    touch(result.examinee);
    results.push(result);
    yield;
  }
  for (const pair of pairs.values()) {
    results.push(resultOf(store, { fact_id: '', ...pair }, examinePair(store, pair)));
    yield;
  }
  return results;
}

function save(store: Store, rows: (queue.Examinee & { seq: number })[], results: Result[]): void {
  queue.unlink(
    store,
    rows.map(({ fact_id }) => fact_id),
  );
  for (const { examinee, findings, restsOn, due } of results) {
    saveFindings(store, examinee, findings);
    queue.setRevisit(store, examinee, due);
    for (const id of restsOn) queue.link(store, examinee.fact_id, id);
  }
  queue.markExamined(store, rows.at(-1)?.seq ?? 0);
}

/** Says whether it could write. */
function written(store: Store, work: () => void): boolean {
  const write = (): true => {
    work();
    return true;
  };
  return (store.readOnly ? store.writeScratch(write) : store.writeIfFree(write)) ?? false;
}

/** Yields `locked` when it can go no further until another process has finished its write. */
function* scanToTheEnd(store: Store): Generator<'locked' | void, void, void> {
  let roster: { finder: Finder; through: number; isEverything: boolean } | undefined;
  while (queue.countUnexamined(store) > 0) {
    while (queue.countDue(store) > 0 && !written(store, () => queue.queueDue(store))) yield 'locked';
    const rows = queue.nextUnexamined(store, ROWS_AT_ONCE);
    const [first, sweep] = [rows[0]?.seq ?? 0, lastSweep(store)];
    if (!roster || first > roster.through) {
      const [backlog, through] = [queue.countUnexamined(store), queue.lastUnexamined(store)];
      const isLong = backlog > SKETCHES_PER_SEARCH && backlog * SKETCHES_PER_SEARCH > countRows(store).facts;
      const isEverything = isLong && new Set(queue.unexaminedFactIds(store)).size >= countRows(store).facts;
      roster = isLong ? { finder: yield* rosterOf(store), through, isEverything } : undefined;
    }
    const batch = rows.filter(({ seq }) => seq <= (roster?.through ?? seq));
    const results = yield* examining(store, roster?.finder ?? searching(store), batch, roster?.isEverything ?? false);
    // Another process may have examined the same batch meanwhile, or forgotten some of it.
    const isStillDue = (): boolean => queue.nextUnexamined(store, 1)[0]?.seq === first && lastSweep(store) === sweep;
    while (!written(store, () => isStillDue() && save(store, batch, results))) yield 'locked';
    yield;
  }
}

/** One for each connection, so that a request and the job take turns at the same scan. */
const scans = new WeakMap<Store, ReturnType<typeof scanToTheEnd>>();
const scratchStartedAt = new WeakMap<Store, number>();

/** A reader starts again from the file whenever that has changed, once it has finished what it began. */
function followFile(store: Store): void {
  const version = queue.fileVersion(store);
  const hasFallenDue = queue.countDue(store) > 0 && !queue.hasScratchScan(store);
  if (scans.has(store) || (scratchStartedAt.get(store) === version && !hasFallenDue)) return;
  store.writeScratch(() => queue.startScratchScan(store));
  scratchStartedAt.set(store, version);
}

/** Scans until nothing is left, the time is up, or another process has the lock. */
export function* scanning(store: Store, mostMs = Number.POSITIVE_INFINITY): Steps {
  if (store.readOnly) followFile(store);
  for (const deadline = performance.now() + mostMs; performance.now() < deadline; ) {
    const scan = scans.get(store) ?? scanToTheEnd(store);
    // One that fails starts afresh.
    scans.delete(store);
    const { done, value } = scan.next();
    if (done) return;
    scans.set(store, scan);
    if (value === 'locked') return;
    yield;
  }
}

/** For a command or a tool that shows findings among other things. It takes a few seconds at most. */
export function scanInPassing(store: Store): void {
  atOnce(scanning(store, 0));
  if (queue.countUnexamined(store) <= MOST_IN_PASSING) atOnce(scanning(store));
}

/** Keeps the findings current. */
export const SCANNING: Job = {
  step(store) {
    atOnce(scanning(store, STEP_MS));
    return queue.countUnexamined(store) > 0;
  },
  firstMs: 0,
  pauseMs: 5,
  idleMs: 500,
  longestWaitMs: 30_000,
};
