import type { Change } from '../../../shared/changes/changes.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { quoted } from '../../../shared/text/text.ts';
import { cached } from '../../store/cached.ts';
import { deleteAsks } from '../../store/ledger/asks.ts';
import {
  changesOf,
  getProposal,
  obsoleteSince,
  raiseRevision,
  type StoredProposal,
  setVerdict,
} from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { acceptedOf } from '../apply.ts';
import { askAgain } from './asks.ts';
import { type Entry, queueEntries } from './entries.ts';
import { areNoop, currentChanges } from './standing.ts';

export function requireProposal(store: Store, id: string): StoredProposal {
  const proposal = getProposal(store, id);
  if (!proposal) throw new MemdeskError('not_found', `There is no proposal ${quoted(id)}. Pick one from the queue.`);
  return proposal;
}

/** A proposal that can still be decided, at the revision that the person saw if they name one. */
export function requirePending(store: Store, id: string, revision?: number): StoredProposal {
  const proposal = requireProposal(store, id);
  if (proposal.status !== 'pending') {
    throw new MemdeskError('conflict', `Proposal ${id} is already ${proposal.status}, so nothing was changed.`);
  }
  if (revision !== undefined && revision !== proposal.revision) {
    throw new MemdeskError(
      'conflict',
      `Proposal ${id} is at revision ${proposal.revision}, not ${revision}: it was edited elsewhere. Look at it again before you decide.`,
    );
  }
  return proposal;
}

export function hasBecomeNoop(store: Store, { id }: StoredProposal): boolean {
  return areNoop(store, currentChanges(store, id));
}

export function waitingProposals(store: Store): StoredProposal[] {
  return store.read(() => queueEntries(store).flatMap((entry) => (entry.isNoop() ? [] : entry.proposal)));
}

export function closeAsObsolete(store: Store, id: string): void {
  setVerdict(store, id, { status: 'obsolete', reason: 'The store had come to say all of this.' });
  deleteAsks(store, id);
}

/** Closes the proposals that the store has caught up with. Readers already treat them as closed. */
export function closeObsolete(store: Store): void {
  const obsolete = (): Entry[] => queueEntries(store).filter((entry) => entry.isNoop());
  if (store.read(obsolete).length === 0) return;
  store.writeIfFree(() => {
    for (const { proposal } of obsolete()) closeAsObsolete(store, proposal.id);
  });
}

/**
 * Runs an undo, then puts back in the queue each proposal that closed itself because of what was undone.
 * `since` is when that was written.
 */
export function reopeningObsolete<Result>(store: Store, since: string, undo: () => Result): Result {
  const closed = store.read(() => obsoleteSince(store, since).filter((proposal) => hasBecomeNoop(store, proposal)));
  const result = undo();
  const revived = (): StoredProposal[] =>
    closed.filter(
      (proposal) => getProposal(store, proposal.id)?.status === 'obsolete' && !hasBecomeNoop(store, proposal),
    );
  if (revived().length > 0) {
    store.write(() => {
      for (const { id } of revived()) putBack(store, id);
    });
  }
  closeObsolete(store);
  return result;
}

/** It waits again, with the person's edits. */
export function putBack(store: Store, id: string): void {
  setVerdict(store, id, { status: 'pending' });
  raiseRevision(store, id);
  askAgain(store, id, changesOf(store, id));
}

/** Every accepted change in the queue. */
export const waitingChanges = cached('any write', (store): { proposalId: string; change: Change }[] =>
  waitingProposals(store).flatMap(({ id }) =>
    acceptedOf(changesOf(store, id)).map((change) => ({ proposalId: id, change })),
  ),
);
