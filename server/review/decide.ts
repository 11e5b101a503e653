import { MemdeskError } from '../../shared/errors.ts';
import type { ApprovalResult } from '../../shared/proposals.ts';
import { setOutcome } from '../store/asks.ts';
import { storedCases } from '../store/golden-cases.ts';
import { getEntry } from '../store/history.ts';
import { attachmentsOf, changesOf, getProposal, raiseRevision, saveChange, setVerdict } from '../store/proposals.ts';
import type { Store } from '../store/store.ts';
import { acceptedOf, applyChanges } from './apply.ts';
import type { Actor } from './draft.ts';
import { findingsFor } from './findings.ts';
import { casesBrokenBy } from './flags/broken-cases.ts';
import { observeContext } from './preview.ts';
import {
  closeAsObsolete,
  closeObsolete,
  currentChanges,
  hasBecomeNoop,
  requirePending,
  requireProposal,
} from './queue.ts';
import { rememberAsks, settleAsks } from './repeats.ts';

/** Applies the accepted changes of the revision that the person saw. Skipping every one is a rejection. */
export function approve(store: Store, id: string, revision: number, reviewer: Actor): string | null {
  store.write(() => {
    const proposal = requirePending(store, id, revision);
    const stored = currentChanges(store, id);
    const accepted = acceptedOf(stored);
    if (accepted.length === 0) return reject(store, id);
    if (hasBecomeNoop(store, proposal)) return closeAsObsolete(store, id);

    const decided = stored.map(({ change, proposed, decision }) => ({ change, proposed, decision }));
    const attribution = {
      kind: 'approval' as const,
      ...reviewer,
      author: proposal.author,
      reason: proposal.reason,
      proposal_id: id,
    };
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
    for (const change of stored) if (change.change.op === 'replace_card') saveChange(store, id, change);
    setVerdict(store, id, { status: historyId ? 'applied' : 'obsolete', historyId, context });
    settleAsks(store, id, stored);
  });
  closeObsolete(store);
  return getProposal(store, id)?.history_id ?? null;
}

/** Each proposal has a transaction and a result of its own, so one conflict does not hold up the others. */
export function approveMany(
  store: Store,
  proposals: readonly { id: string; revision: number }[],
  reviewer: Actor,
): ApprovalResult[] {
  const flagCount = (id: string): number =>
    acceptedOf(currentChanges(store, id)).flatMap((change) => findingsFor(store, change).flags).length;
  const flagsSeen = proposals.map(({ id }) => flagCount(id));
  return proposals.map(({ id, revision }, index) => {
    try {
      // Two proposals that are each clean may contradict one another.
      if (getProposal(store, id)?.status === 'pending' && flagCount(id) > (flagsSeen[index] ?? 0)) {
        throw new MemdeskError('conflict', 'It is close to something that was applied just now. Review it by itself.');
      }
      refuseIfBreaking(store, id);
      return { id, history_id: approve(store, id, revision, reviewer), error: null };
    } catch (error) {
      if (!(error instanceof MemdeskError)) throw error;
      return { id, history_id: null, error: { code: error.code, message: error.message, details: error.details } };
    }
  });
}

/** Waits for the lock, since the queue that the person saw may have been listed without it, and so without this flag. */
function refuseIfBreaking(store: Store, id: string): void {
  if (storedCases(store).length === 0 || getProposal(store, id)?.status !== 'pending') return;
  const [broken] = store.write(() => casesBrokenBy(store, acceptedOf(currentChanges(store, id))));
  if (broken) throw new MemdeskError('conflict', `${broken.flag.message} Review it by itself.`);
}

/** The reason goes into the author's next packet. */
export function reject(store: Store, id: string, reason?: string): void {
  store.write(() => {
    requirePending(store, id);
    setVerdict(store, id, { status: 'rejected', reason: reason?.trim() });
    setOutcome(store, id, 'rejected');
  });
}

export function isUndone(store: Store, historyId: string | null): boolean {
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
    setVerdict(store, id, { status: 'pending' });
    raiseRevision(store, id);
    rememberAsks(
      store,
      id,
      changesOf(store, id).map(({ change, proposed }) => proposed ?? change),
    );
  });
}
