import { type Change, isNewFact } from '../../shared/changes/changes.ts';
import type { HistoryKind } from '../../shared/schemas/history.ts';
import type { DroppedChange } from '../../shared/schemas/proposals.ts';
import { quoted } from '../../shared/text/text.ts';
import { insertProposal } from '../store/ledger/proposals.ts';
import type { Store } from '../store/store.ts';
import { getSetting } from '../store/tables/settings.ts';
import { applyChanges, planChanges } from './apply.ts';
import { assess, batchOf, upToDate } from './assess.ts';
import { checkThenWrite } from './before-lock.ts';
import { rejectionOverruledBy } from './checks/rejected.ts';
import { checkOnceStored } from './checks/stored-facts.ts';
import type { Actor, Draft, OwnDraft } from './draft.ts';
import { askQuestions } from './identity/questions.ts';
import { endOfCorrected, mayMarkAsRead, mustWait } from './policy.ts';
import { askOf, rememberAsk, withoutTwins } from './proposals/asks.ts';
import { checkOnArrival } from './proposals/checking.ts';
import { closeObsolete } from './proposals/queue.ts';
import {
  joinWaitingReplacement,
  rejectionSieve,
  repeatSieve,
  type Sifted,
  siftAll,
  unless,
} from './proposals/repeats.ts';
import { titleOf } from './titles.ts';

/** What a caller wants done with its changes: `apply` is a person's own act, and `policy` an agent's. */
export type Mode = 'dry-run' | 'apply' | 'propose' | 'policy';

/** What became of a draft. These are the keys that every result adds to hermes-local-memory's. */
export interface Delivery {
  status: 'dry_run' | 'applied' | 'pending_review' | 'nothing_new';
  history_id?: string | null;
  proposal_id?: string;
  /** What was left out, and why. */
  dropped?: DroppedChange[];
  question_ids?: string[];
}

export interface Applied extends Delivery {
  status: 'applied';
  /** `null` if the store already said all of it. */
  history_id: string | null;
  question_ids: string[];
}

export interface Queued extends Delivery {
  status: 'pending_review' | 'nothing_new';
  /** The new proposal; for a repeat the one that is waiting; for a no-op one that is already closed. */
  proposal_id: string;
  dropped: DroppedChange[];
  question_ids: string[];
}

const STILL_UNREAD: DroppedChange = {
  reason: 'no_effect',
  proposal_id: null,
  message:
    'The policy is strict, so these messages count as read only once there is something to review. Send a summary.',
};

const ENDS_CORRECTED = 'A conclusion has been saved that seems to correct this fact.';

/** The one way into the write path. Called inside a write, it joins that transaction. */
export function submit(store: Store, draft: Draft, actor: Actor, mode: 'propose'): Queued;
export function submit(store: Store, draft: OwnDraft, actor: Actor, mode: 'apply'): Applied;
export function submit(store: Store, draft: Draft, actor: Actor, mode: Exclude<Mode, 'dry-run'>): Applied | Queued;
export function submit(store: Store, draft: Draft, actor: Actor, mode: Mode): Delivery;
export function submit(store: Store, draft: Draft, actor: Actor, mode: Mode): Delivery {
  if (mode === 'dry-run') return { status: 'dry_run' };
  const apply = draft.suggested ? applyUnlessRejected : applyNow;
  return { apply, propose, policy: applyByPolicy }[mode](store, draft, actor);
}

/** An operator's `--apply` applies at once, unless the store's setting sends it to review. */
export function operatorMode(store: Store, mode: Mode): Mode {
  return mode === 'apply' && getSetting(store, 'review.cli') === 'propose' ? 'propose' : mode;
}

/** Whether the queue has gained a proposal. A repeat is answered with the one that its changes were dropped for. */
export function isNewInQueue({ status, proposal_id, dropped }: Queued): boolean {
  return status === 'pending_review' && dropped.every((drop) => drop.proposal_id !== proposal_id);
}

/** Queues what is new in the draft. */
function propose(store: Store, draft: Draft, { actor, via }: Actor): Queued {
  return store.write(() => {
    const question_ids = askQuestions(store, draft.questions ?? [], actor);
    const { fresh, dropped } = siftForQueue(store, draft.changes);
    const waiting = dropped.find(({ reason }) => reason === 'already_pending' || reason === 'joined_alternatives');
    if (fresh.length === 0 && waiting?.proposal_id)
      return { status: 'pending_review', proposal_id: waiting.proposal_id, dropped, question_ids };

    const changes = fresh.map(approveOnce);
    const staysUnread = Boolean(draft.window) && changes.length === 0 && !mayMarkAsRead(store);
    if (staysUnread && dropped.every(({ reason }) => reason === 'no_effect')) dropped.push(STILL_UNREAD);
    const proposal_id = insertProposal(store, {
      type: draft.type,
      title: titleOf(store, changes),
      author: actor,
      via,
      reason: draft.reason || null,
      window: staysUnread ? null : (draft.window ?? null),
      warnings: draft.warnings ?? [],
      question_ids,
      changes,
      patch: draft.patch,
    });
    for (const [index, change] of changes.entries()) rememberAsk(store, proposal_id, index + 1, change);
    store.afterWrite(() => checkOnArrival(store, proposal_id, changes.length));
    return { status: changes.length > 0 ? 'pending_review' : 'nothing_new', proposal_id, dropped, question_ids };
  });
}

/** Applies the draft without review, as a person's own act or by policy. */
function applyNow(store: Store, draft: Draft, actor: Actor, kind: HistoryKind = 'edit'): Applied {
  const applied = store.write(() => {
    const question_ids = askQuestions(store, draft.questions ?? [], actor.actor);
    const decided = draft.changes.map((change) => ({
      change: upToDate(store, change),
      proposed: null,
      decision: 'accept' as const,
    }));
    const history_id = applyChanges(store, decided, { kind, ...actor, reason: draft.reason ?? null }, draft.window);
    return { history_id, question_ids };
  });
  closeObsolete(store);
  return { status: 'applied', ...applied };
}

/** Applies a suggestion as a person's own act. What would undo one of their rejections by another route waits. */
function applyUnlessRejected(store: Store, draft: Draft, actor: Actor): Applied | Queued {
  const overrules = (): boolean =>
    siftAll(planChanges(store, draft.changes).effective, rejectionSieve(store)).fresh.some((change) =>
      rejectionOverruledBy(store, change),
    );
  return applyUnlessHeld(store, draft, actor, overrules, applyNow);
}

/** Applies all of the draft but what the person has rejected, or else queues it. */
function applyUnlessHeld(
  store: Store,
  draft: Draft,
  actor: Actor,
  waits: () => boolean,
  apply: (store: Store, draft: Draft, actor: Actor) => Applied,
): Applied | Queued {
  return checkThenWrite(store, draft.changes.length, waits, (isHeld) => {
    if (isHeld) return propose(store, draft, actor);
    const { fresh, dropped } = siftAll(draft.changes, rejectionSieve(store));
    if (dropped.length === 0) return apply(store, draft, actor);
    if (losesSuccessor(draft.changes, fresh) || planChanges(store, fresh).effective.length === 0)
      return propose(store, draft, actor);
    return { ...apply(store, { ...draft, changes: fresh }, actor), dropped };
  });
}

/** A patch does not say which new fact takes a superseded one's place, so it may be the one that was left out. */
function losesSuccessor(sent: readonly Change[], kept: readonly Change[]): boolean {
  const supersedes = kept.some((change) => change.op === 'set_fact_status' && change.status === 'superseded');
  return supersedes && kept.filter(isNewFact).length < sent.filter(isNewFact).length;
}

/** An agent's write: the policy says whether it applies at once or waits. */
function applyByPolicy(store: Store, draft: Draft, { alwaysWaits, ...agent }: Actor): Applied | Queued {
  const waits = (): boolean => {
    const { effective, conflicts } = planChanges(store, draft.changes);
    const { fresh, meetsWaiting } = siftAll(effective, repeatSieve(store));
    // What a person has been asked to decide is not applied behind their back by another route.
    if (meetsWaiting || conflicts.length > 0) return true;
    return fresh.length === 0
      ? Boolean(draft.window) && !mayMarkAsRead(store)
      : (alwaysWaits ?? mustWait(store, fresh));
  };
  return applyUnlessHeld(store, draft, agent, waits, applyUnreviewed);
}

/** A correction applies, and the end of the fact that it corrects waits. */
function applyUnreviewed(store: Store, draft: Draft, agent: Actor): Applied {
  const ends = draft.changes.flatMap((change) => endOfCorrected(store, change) ?? []);
  const applied = applyNow(store, draft, agent, 'policy');
  if (applied.history_id === null) return applied;
  for (const end of ends) propose(store, { type: draft.type, changes: [end], reason: ENDS_CORRECTED }, agent);
  // A conclusion that has no turn yet is checked when it gets one.
  const cites = draft.changes.filter(isNewFact).filter((change) => change.evidence_message_ids.length > 0);
  checkOnceStored(
    store,
    cites.map((change) => (change.op === 'add_fact' ? change.fact_id : change.new_fact_id)),
  );
  return applied;
}

/** A person who approves a new candidate has reviewed it, and should not be asked again to promote it. */
function approveOnce(change: Change): Change {
  return isNewFact(change) && change.status === 'candidate' ? { ...change, status: 'active' } : change;
}

/** Separates what is new from what the store or an earlier change says, what is already waiting, and what was rejected. */
function siftForQueue(store: Store, changes: readonly Change[]): Sifted {
  const batch = batchOf(changes);
  const distinct = new Set(withoutTwins(changes));
  const unasked = repeatSieve(store);
  return siftAll(changes, (change) => {
    if (!distinct.has(change) || assess(store, change, batch).write === null) {
      const message = `${quoted(askOf(change).text || 'The card')} would change nothing.`;
      return unless({ reason: 'no_effect', proposal_id: null, message }, change);
    }
    const sifted = unasked(change);
    return sifted.dropped.length > 0 ? sifted : unless(joinWaitingReplacement(store, change), change);
  });
}
