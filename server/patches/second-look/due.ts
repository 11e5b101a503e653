import type { Statement } from '../../review/checks/check.ts';
import { inputOf } from '../../review/checks/report.ts';
import { hasHadSecondLook } from '../../review/checks/second-look.ts';
import { statementOf, wordingOf } from '../../review/checks/statements.ts';
import { liveFact } from '../../review/ops/facts.ts';
import { waitingProposals } from '../../review/proposals/queue.ts';
import type { Steps } from '../../store/connection/slices.ts';
import { digest } from '../../store/ids.ts';
import { lastSweep } from '../../store/ledger/check-results.ts';
import { changeAt, changesOf, getProposal } from '../../store/ledger/proposals.ts';
import { factAddedBy, unreviewedFacts } from '../../store/ledger/unreviewed.ts';
import type { Store } from '../../store/store.ts';

// Which facts are due for a second look, and the ids under which they are offered.

/** A fact that is due, without its text, since there may be very many. */
export interface Due {
  /** A change of a proposal, such as `p12c3`, or the edit that stored the fact, such as `e40`. */
  place: string;
  /** The proposal or the history entry that brought it. */
  origin: string;
  observerId: string;
}

export interface Offered {
  /** Its place and a digest, so that a verdict finds its fact without a search, and only as it was shown. */
  id: string;
  origin: string;
  statement: Statement;
  isWaiting: boolean;
  createdAt: string;
}

const PLACE = /^(?:(p\d{1,12})c(\d{1,6})|e(\d{1,12}))$/;

/** Oldest first. */
export function* waitingFacts(store: Store): Steps<Due[]> {
  const due: Due[] = [];
  for (const { id } of waitingProposals(store)) {
    for (const { change, decision, position } of changesOf(store, id)) {
      const statement = decision === 'accept' ? inputOf(store, change).statement : undefined;
      if (statement && !hasHadSecondLook(store, statement))
        due.push({ place: `${id}c${position}`, origin: id, observerId: statement.observer_peer_id });
      yield;
    }
  }
  return due;
}

/** Newest first. It stops once it has `most` of those that are wanted. */
export function* storedFacts(store: Store, isWanted: (due: Due) => boolean, most: number): Steps<Due[]> {
  const found: Due[] = [];
  for (const part of unreviewedFacts(store)) {
    for (const { edit, history_id, observer_peer_id } of part) {
      const due = { place: `e${edit}`, origin: history_id, observerId: observer_peer_id };
      if (isWanted(due) && found.push(due) === most) return found;
    }
    yield;
  }
  return found;
}

function asStored(store: Store, factId: string | undefined, origin: string): Omit<Offered, 'id'> | undefined {
  const fact = liveFact(store, factId);
  return fact && { origin, statement: statementOf(store, fact), isWaiting: false, createdAt: fact.created_at };
}

function factAt(store: Store, place: string): Omit<Offered, 'id'> | undefined {
  const [, proposalId = '', position, edit] = PLACE.exec(place) ?? [];
  const added = edit === undefined ? undefined : factAddedBy(store, Number(edit));
  if (added) return asStored(store, added.fact_id, added.history_id);
  const proposal = getProposal(store, proposalId);
  const change = proposal && changeAt(store, proposalId, Number(position));
  const statement = change && inputOf(store, change).statement;
  if (!proposal || !statement) return undefined;
  // It may be approved while the model thinks.
  if (proposal.status !== 'pending') return asStored(store, statement.factId, proposalId);
  return { origin: proposalId, statement, isWaiting: true, createdAt: proposal.created_at };
}

/** The fact at a place as it is now, unless it has been rejected or has ended. */
export function offeredAt(store: Store, place: string): Offered | undefined {
  const found = factAt(store, place);
  if (!found) return undefined;
  const { fact_id, wording } = wordingOf(found.statement);
  return { ...found, id: `${place}-${digest(fact_id, wording, lastSweep(store)).slice(0, 8)}` };
}

export function placeOf(id: string): string {
  return id.split('-', 1).join();
}

export function offeredAs(store: Store, id: string): Offered | undefined {
  const offered = offeredAt(store, placeOf(id));
  return offered?.id === id ? offered : undefined;
}
