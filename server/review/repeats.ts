import { type Change, isNewFact } from '../../shared/changes.ts';
import type { DroppedChange } from '../../shared/proposals.ts';
import { claimForm, quoted } from '../../shared/text.ts';
import { type Ask, asksLike, deleteAsks, insertAsk, setOutcome, waitingReplacement } from '../store/asks.ts';
import { digest } from '../store/ids.ts';
import { changesOf, type StoredChange, saveChange } from '../store/proposals.ts';
import type { Store } from '../store/store.ts';
import { rulesFor } from './ops/table.ts';

const MOST_ALTERNATIVES = 10;

export function askOf(change: Change): Ask {
  const { target, text } = rulesFor(change).gist(change);
  const subject = 'subject_peer_id' in change ? change.subject_peer_id : null;
  const observer = 'observer_peer_id' in change ? change.observer_peer_id : null;
  return {
    fingerprint: digest(change.op, subject ?? '', observer ?? '', target ?? '', ...text.split('\n').map(claimForm)),
    op: change.op,
    subject_peer_id: subject,
    observer_peer_id: observer,
    target,
    text,
    evidence: isNewFact(change) ? change.evidence_message_ids : [],
  };
}

/** Of the changes that ask for the same thing, the first. */
export function withoutTwins(changes: readonly Change[]): Change[] {
  const seen = new Set<string>();
  return changes.filter((change) => seen.size < seen.add(askOf(change).fingerprint).size);
}

/** Why a change is not to be asked again, if it has been asked before. */
export function asRepeat(store: Store, change: Change): DroppedChange | null {
  const ask = askOf(change);
  const earlier = asksLike(store, ask);
  const waiting = earlier.find(({ outcome }) => outcome === 'pending');
  if (waiting) {
    const { proposal_id } = waiting;
    return {
      reason: 'already_pending',
      proposal_id,
      message: `${quoted(ask.text)} is already waiting in ${proposal_id}.`,
    };
  }
  const [rejected] = earlier;
  const weighed = new Set(earlier.flatMap(({ evidence }) => evidence));
  if (!rejected || ask.evidence.some((id) => !weighed.has(id))) return null;
  // A conclusion cites its turn only once that is stored. If the rejected one's has been, this is a later turn.
  if (isFromTurnInProgress(change) && rejected.evidence.length > 0) return null;
  const why = rejected.reason ? `: ${quoted(rejected.reason)}` : '';
  return {
    reason: 'already_rejected',
    proposal_id: rejected.proposal_id,
    message: `${quoted(ask.text)} was already rejected in ${rejected.proposal_id}${why}. Only new evidence reopens it.`,
  };
}

function isFromTurnInProgress(change: Change): boolean {
  return change.op === 'add_fact' && change.basis === 'turn' && change.evidence_message_ids.length === 0;
}

/** Adds a second replacement of one fact to the change that is waiting, so that the person decides once. */
export function joinWaitingReplacement(store: Store, change: Change): DroppedChange | null {
  if (change.op !== 'replace_fact') return null;
  const waiting = waitingReplacement(store, change.fact_id);
  if (!waiting) return null;
  const { proposal_id, position } = waiting;
  const stored = changesOf(store, proposal_id).find((candidate) => candidate.position === position);
  if (!stored) return null;
  saveChange(store, proposal_id, {
    ...stored,
    alternatives: [...stored.alternatives, change.content].slice(-MOST_ALTERNATIVES),
  });
  insertAsk(store, proposal_id, position, askOf(change));
  const message = `${quoted(change.content)} joined ${proposal_id} as another wording, since that replaces the same fact.`;
  return { reason: 'joined_alternatives', proposal_id, message };
}

export function rememberAsks(store: Store, proposalId: string, changes: readonly Change[]): void {
  deleteAsks(store, proposalId);
  for (const [index, change] of changes.entries()) insertAsk(store, proposalId, index + 1, askOf(change));
}

/** What was skipped, or reworded before it was applied, counts as rejected in its author's wording. */
export function settleAsks(store: Store, proposalId: string, changes: readonly StoredChange[]): void {
  setOutcome(store, proposalId, 'rejected');
  for (const { change, proposed, decision } of changes) {
    if (decision === 'reject') continue;
    deleteAsks(store, proposalId, askOf(change).fingerprint);
    if (proposed && keepsWording(proposed, change)) deleteAsks(store, proposalId, askOf(proposed).fingerprint);
  }
}

function keepsWording(proposed: Change, applied: Change): boolean {
  const [before, after] = [askOf(proposed), askOf(applied)];
  return before.subject_peer_id === after.subject_peer_id && claimForm(before.text) === claimForm(after.text);
}
