import { MemdeskError } from '../../../shared/errors.ts';
import type { ApprovalResult, Seen } from '../../../shared/schemas/proposals.ts';
import { redactSecrets } from '../../../shared/text/secrets.ts';
import { atOnce, takingTurns } from '../../jobs/turns.ts';
import type { Steps } from '../../store/connection/slices.ts';
import { setOutcome } from '../../store/ledger/asks.ts';
import { getEntry } from '../../store/ledger/history.ts';
import {
  attachmentsOf,
  changesOf,
  countChanges,
  getProposal,
  type StoredChange,
  type StoredProposal,
  saveChange,
  setVerdict,
} from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { acceptedOf, applyChanges } from '../apply.ts';
import { checkThenWrite } from '../before-lock.ts';
import { flagsOn } from '../checks/report.ts';
import type { Actor } from '../draft.ts';
import { settleAsks } from './asks.ts';
import { redactDeclined, redactRejectedAsks } from './declined-secrets.ts';
import { observeContext } from './preview.ts';
import { closeAsObsolete, closeObsolete, hasBecomeNoop, putBack, requirePending, requireProposal } from './queue.ts';
import { checkAfresh } from './reviewed-changes.ts';
import { areNoop, currentChanges } from './standing.ts';
import { acceptedFlags } from './summary.ts';

const MOST_FLAGS_QUOTED = 3;

type Named = Seen & { id: string };

/** Applies the accepted changes, unless the proposal has moved or gained a flag since the person saw it. */
export function approve(store: Store, id: string, seen: Seen, reviewer: Actor): string | null {
  checkThenWrite(
    store,
    countChanges(store, id).change_count,
    () => refuseUnseenFlags(store, requirePending(store, id, seen.revision), seen),
    () => applyProposal(store, requirePending(store, id, seen.revision), reviewer),
  );
  closeObsolete(store);
  return getProposal(store, id)?.history_id ?? null;
}

function refuseUnseenFlags(store: Store, proposal: StoredProposal, { flag_keys, flag_count }: Seen): void {
  if ((flag_keys === undefined && flag_count === undefined) || hasBecomeNoop(store, proposal)) return;
  const flags = acceptedFlags(atOnce(checkAfresh(store, proposal.id)));
  const seen = new Set(flag_keys);
  const unseen = [...flags].filter(([key]) => !seen.has(key));
  if (flag_keys ? unseen.length === 0 : flags.size <= (flag_count ?? 0)) return;
  const warnings = [...new Set(unseen.map(([, { message }]) => message))].slice(0, MOST_FLAGS_QUOTED).join(' ');
  throw new MemdeskError(
    'conflict',
    `Proposal ${proposal.id} has gained a flag, so nothing was written. ${warnings} Look at it again before you decide.`,
  );
}

function applyProposal(store: Store, proposal: StoredProposal, reviewer: Actor): void {
  const { id, author, reason } = proposal;
  const stored = currentChanges(store, id);
  const accepted = acceptedOf(stored);
  if (accepted.length === 0) return reject(store, id);
  if (areNoop(store, stored)) return closeAsObsolete(store, id);

  const kept = redactDeclined(store, id, stored, ({ decision }) => decision === 'reject');
  const decided = kept.map(({ change, proposed, decision }) => ({ change, proposed, decision }));
  const attribution = { kind: 'approval' as const, ...reviewer, author, reason, proposal_id: id };
  let historyId: string | undefined;
  const context = observeContext(
    store,
    stored.map(({ change }) => change),
    accepted,
    () => {
      historyId = applyChanges(store, decided, attribution, attachmentsOf(store, id).window) ?? undefined;
    },
  );
  // Card additions follow the card while they wait, so the record takes them as they were applied.
  for (const change of kept) if (change.change.op === 'replace_card') saveChange(store, id, change);
  // If nothing was written, the person either skipped all that was new or reworded it as something that is known.
  const unwritten = stored.some(hasSkips) ? 'rejected' : 'obsolete';
  setVerdict(store, id, { status: historyId ? 'applied' : unwritten, historyId, context });
  settleAsks(store, id, stored);
  redactRejectedAsks(store, id);
}

function hasSkips({ change, proposed, decision }: StoredChange): boolean {
  return decision === 'reject' || (change.op === 'replace_card' && proposed !== null);
}

/** Each proposal has a transaction and a result of its own, so one conflict does not hold up the others. */
export function approveMany(store: Store, proposals: readonly Named[], reviewer: Actor): Promise<ApprovalResult[]> {
  return takingTurns(approvingEach(store, proposals, reviewer));
}

function* approvingEach(store: Store, proposals: readonly Named[], reviewer: Actor): Steps<ApprovalResult[]> {
  // Two proposals that are each clean may contradict one another, so even a caller that names no flags has a limit.
  const bound: Named[] = [];
  for (const seen of proposals) {
    bound.push({ ...seen, flag_count: seen.flag_count ?? presentFlagCount(store, seen) });
    yield;
  }
  const results: ApprovalResult[] = [];
  for (const { id, ...seen } of bound) {
    try {
      yield* checkAfresh(store, id);
      results.push({ id, history_id: approve(store, id, seen, reviewer), error: null });
    } catch (error) {
      if (!(error instanceof MemdeskError)) throw error;
      results.push({
        id,
        history_id: null,
        error: { code: error.code, message: error.message, details: error.details },
      });
    }
    yield;
  }
  return results;
}

/** Without broken golden cases, which a list lacks if it was made while the lock was busy. */
function presentFlagCount(store: Store, { id, flag_keys }: Named): number {
  return flag_keys?.length ?? acceptedOf(currentChanges(store, id)).flatMap((change) => flagsOn(store, change)).length;
}

/** The reason goes into the author's next packet. */
export function reject(store: Store, id: string, reason?: string, revision?: number): void {
  store.write(() => {
    requirePending(store, id, revision);
    setVerdict(store, id, { status: 'rejected', reason: reason && redactSecrets(reason.trim()) });
    setOutcome(store, id, 'rejected');
    redactDeclined(store, id, changesOf(store, id), () => true);
    redactRejectedAsks(store, id);
  });
}

function isUndone(store: Store, historyId: string | null): boolean {
  return historyId !== null && Boolean(getEntry(store, historyId)?.undone_by);
}

/** Puts a rejected or undone proposal back in the queue, with the person's edits. */
export function reopen(store: Store, id: string): void {
  store.write(() => {
    const { status, history_id } = requireProposal(store, id);
    if (status !== 'rejected' && !isUndone(store, history_id)) {
      throw new MemdeskError(
        'conflict',
        `Proposal ${id} is ${status}. Only a rejected or undone one can be reviewed again.`,
      );
    }
    putBack(store, id);
  });
}
