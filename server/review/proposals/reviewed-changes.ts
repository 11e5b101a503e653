import type { CheckReport, Flag, ReviewedChange } from '../../../shared/schemas/proposals.ts';
import { digest } from '../../store/ids.ts';
import { noopPositions, type StoredChange, type StoredProposal } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { storedCases } from '../../store/tables/golden-cases.ts';
import { acceptedOf } from '../apply.ts';
import { assess, batchOf } from '../assess.ts';
import { casesBrokenBy } from '../checks/broken-cases.ts';
import { flagsOn, gravestFirst, reportOnDecided, reportOnWaiting } from '../checks/report.ts';
import { changeId } from './amend.ts';
import { withoutTwins } from './asks.ts';
import { currentChanges } from './queue.ts';

// A proposal's changes, each with what the person is shown beside it.

/** The golden cases that a waiting proposal breaks. */
export interface Breakage {
  /** For the accepted changes, as edited. */
  flags: { position: number | undefined; flag: Flag }[];
  asProposed: Flag | undefined;
}
export const NO_BREAKAGE: Breakage = { flags: [], asProposed: undefined };

/** It rehearses, so it cannot be called while reading a snapshot. */
export function breakageOf(store: Store, proposal: StoredProposal): Breakage {
  if (proposal.status !== 'pending' || storedCases(store).length === 0) return NO_BREAKAGE;
  const changes = currentChanges(store, proposal.id);
  const accepted = changes.filter(({ decision }) => decision === 'accept');
  const proposed = changes.map((stored) => stored.proposed ?? stored.change);
  return {
    flags: casesBrokenBy(store, acceptedOf(accepted)).map(({ index, flag }) => ({
      position: accepted[index]?.position,
      flag,
    })),
    asProposed: casesBrokenBy(store, proposed)[0]?.flag,
  };
}

function keyOf(position: number, { code, message }: Flag): string {
  return `${changeId(position)}-${digest(code, message).slice(0, 8)}`;
}

function reportWith(store: Store, { position, change }: StoredChange, breakage: Breakage): CheckReport {
  const breaks = breakage.flags.filter((broken) => broken.position === position).map(({ flag }) => flag);
  return reportOnWaiting(store, change, gravestFirst([...flagsOn(store, change), ...breaks]));
}

/** The flags that approving a waiting proposal would overrule, by key. */
export function acceptedFlags(store: Store, proposal: StoredProposal): Map<string, Flag> {
  const breakage = breakageOf(store, proposal);
  const accepted = currentChanges(store, proposal.id).filter(({ decision }) => decision === 'accept');
  const keyed = (stored: StoredChange): [string, Flag][] =>
    reportWith(store, stored, breakage).flags.map((flag) => [keyOf(stored.position, flag), flag]);
  return new Map(store.read(() => accepted.flatMap(keyed)));
}

export function reviewWaiting(store: Store, changes: StoredChange[], breakage: Breakage): ReviewedChange[] {
  const accepted = acceptedOf(changes);
  const batch = batchOf(accepted);
  const distinct = new Set(withoutTwins(accepted));
  return changes.map((stored) => {
    const { position, change, ...rest } = stored;
    const { write, conflict } = assess(store, change, batch);
    const report = reportWith(store, stored, breakage);
    return {
      id: changeId(position),
      ...change,
      ...rest,
      ...report,
      flag_keys: report.flags.map((flag) => keyOf(position, flag)),
      conflict,
      noop: write === null || (rest.decision === 'accept' && !distinct.has(change)),
    };
  });
}

export function reviewDecided(store: Store, { history_id }: StoredProposal, changes: StoredChange[]): ReviewedChange[] {
  const noops = new Set(history_id === null ? [] : noopPositions(store, history_id));
  return changes.map(({ position, change, ...stored }) => {
    const report = reportOnDecided(store, change);
    return {
      id: changeId(position),
      ...change,
      ...stored,
      ...report,
      flag_keys: report.flags.map((flag) => keyOf(position, flag)),
      conflict: null,
      noop: noops.has(position),
    };
  });
}
