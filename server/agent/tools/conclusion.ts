import type { NewFactChange } from '../../../shared/changes/changes.ts';
import { factsOf } from '../../../shared/changes/table.ts';
import { type Fact, type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { describeValidity } from '../../../shared/schemas/validity.ts';
import { shorten } from '../../../shared/text/text.ts';
import { withDates } from '../../patches/packets/dated.ts';
import { find } from '../../recall/find.ts';
import { meaningOfStatement } from '../../recall/meaning/statements.ts';
import type { Scope } from '../../recall/scope.ts';
import { factsStating, likenessTo } from '../../recall/similar.ts';
import { termsOf } from '../../recall/text/analyse.ts';
import { visibleFacts } from '../../recall/visibility.ts';
import { flagsOn } from '../../review/checks/report.ts';
import { checkOnceStored } from '../../review/checks/stored-facts.ts';
import { storedFactId } from '../../review/edits-in-place.ts';
import { validityChange } from '../../review/ops/validity.ts';
import { isRestatement, mustWait } from '../../review/policy.ts';
import { type Delivery, submit } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { factMatches, getFact } from '../../store/tables/facts.ts';
import { nameOf } from '../../store/tables/peers.ts';
import { noteConclusion } from '../../store/tables/turns.ts';
import { periodOf } from '../../store/tables/validity.ts';
import type { Caller } from '../caller.ts';
import { groundsOf } from './grounds.ts';
import { isWithinReach } from './named-fact.ts';
import { actorOf, outcomeOf, pairFor, peerIdFor, toldTo } from './tool.ts';

// A new fact that an agent states in a conversation, by either of its two tools.

/** Whether a conclusion is new, close to a stored fact or was rejected would let a group guess at private memory. */
export const RECEIVED = {
  status: 'received',
  message:
    'It is saved if it is new and needs no review. Which it was is not told in this chat, so do not call it saved.',
};

const MOST_RELATED = 3;
const RELATED_LENGTH = 500;

/** Someone in a group may have a fact about themselves noted, though none may be read out there. */
export function pairToWrite(store: Store, caller: Caller, name: string | undefined): Pair {
  const isOwn = caller.user.kind === 'human' && peerIdFor(store, caller, name) === caller.user.id;
  return isOwn ? { subject_peer_id: caller.user.id, observer_peer_id: caller.agentId } : pairFor(store, caller, name);
}

export function whoseWord({ isUnattended, audience, user }: Caller, pair: Pair): { from_subject?: true } {
  return !isUnattended && audience.kind !== 'nobody' && user.id === pair.subject_peer_id ? { from_subject: true } : {};
}

/** The stored fact that a conclusion repeats or outdates. */
function flaggedFact(store: Store, conclusion: NewFactChange): { code: string; fact: Fact } | undefined {
  const flag = flagsOn(store, conclusion).find(
    (one) => one.fact_id !== undefined && !isRestatement(store, conclusion, one),
  );
  const fact = flag?.fact_id === undefined ? undefined : getFact(store, flag.fact_id);
  return flag && fact && { code: flag.code, fact };
}

/** As a list of rows, so that what the agent may not be told is left out like any other. */
function toldOfFlagged(store: Store, scope: Scope<Caller>, { code, fact }: { code: string; fact: Fact }): object {
  const visible = visibleFacts(store, scope, fact.subject_peer_id);
  if (!visible || !factMatches(store, fact.id, visible)) return {};
  return {
    [code === 'repeats_fact' ? 'seems_to_repeat' : 'seems_to_replace']: [{ id: fact.id, content: fact.content }],
  };
}

/** The facts that the agent may read and that are nearest to the new one, so that it can mend any that this outdates. */
function relatedTo(store: Store, scope: Scope<Caller>, conclusion: NewFactChange): object[] {
  const { content, subject_peer_id, observer_peer_id } = conclusion;
  const own = [conclusion.fact_id, storedFactId(store, conclusion)];
  const meaning = meaningOfStatement(store, content);
  const { hits } = find(store, scope, {
    in: 'facts',
    about: subject_peer_id,
    text: content,
    limit: 4 * MOST_RELATED,
    effort: 'quick',
    evidence: 'ignored',
    meaning,
  });
  // Most facts have their subject's name, which alone relates nothing.
  const likeness = likenessTo(store, pairOf(conclusion), content);
  return hits
    .filter(({ row, meaning: near }) => !own.includes(row.id) && (near || likeness(termsOf(row.content)) > 0))
    .slice(0, MOST_RELATED)
    .map(({ row }) => ({
      ...withDates(store, { id: row.id, content: shorten(row.content, RELATED_LENGTH) }),
      ...(row.observer_peer_id !== observer_peer_id && { shared_by: nameOf(store, row.observer_peer_id) }),
    }));
}

/** Saying a stored fact again would give it the new dates, so its words alone must not reach one that is held back. */
function datesHiddenFact(store: Store, scope: Scope<Caller>, conclusion: NewFactChange): boolean {
  if (!describeValidity(conclusion)) return false;
  return factsStating(store, conclusion, conclusion.content).some(
    (twin) => twin.status === 'active' && !isWithinReach(store, scope, twin),
  );
}

function endDroppedBy(store: Store, conclusion: NewFactChange): string | null {
  if (conclusion.op !== 'replace_fact' || conclusion.valid_until) return null;
  const { last_day, phase } = periodOf(store, conclusion.fact_id);
  return phase === 'ended' ? null : last_day;
}

function askToPin(store: Store, caller: Caller, fact: Fact): Delivery {
  const changes = [validityChange(store, fact, { pinned: true })];
  return submit(store, { type: 'conclusion', changes }, actorOf(caller), 'policy');
}

/** Submits it on the strength of the caller's turn, and says what became of it. */
export function submitConclusion(store: Store, scope: Scope<Caller>, stated: NewFactChange): object {
  const caller = scope.requester;
  const change = { ...stated, ...whoseWord(caller, stated) };
  const outdated = (): Fact | undefined => {
    const flagged = flaggedFact(store, change);
    return flagged?.code === 'outdates_fact' ? flagged.fact : undefined;
  };
  const cited = { ...change, ...groundsOf(store, caller, change, outdated) };
  const flagged = flaggedFact(store, cited);
  const doubt = flagsOn(store, cited).find(({ code }) => code === 'unsupported');
  const mode = datesHiddenFact(store, scope, cited) ? 'propose' : 'policy';
  const droppedEnd = endDroppedBy(store, cited);
  // What must never be forgotten is not left unknown while its pin waits.
  const unpinned = { ...cited, pinned: undefined };
  const actor = actorOf(caller);
  const pinsLater = Boolean(cited.pinned) && mode === 'policy' && !actor.alwaysWaits && !mustWait(store, [unpinned]);
  const delivery = submit(store, { type: 'conclusion', changes: [pinsLater ? unpinned : cited] }, actor, mode);
  const stored = getFact(store, storedFactId(store, change));
  const pin = pinsLater && stored && askToPin(store, caller, stored);
  const fact_id = factsOf(change).heir;
  if (cited.basis && cited.evidence_message_ids.length === 0 && fact_id) {
    noteConclusion(store, caller.session.id, { fact_id, proposal_id: delivery.proposal_id ?? null });
    // An MCP client may never record the turn, so the fact is flagged until it does.
    if (caller.via === 'mcp' && delivery.history_id) checkOnceStored(store, [fact_id], { needsEvidence: true });
  }
  if (caller.audience.kind === 'nobody') return RECEIVED;
  const isNew = delivery.status === 'pending_review' || Boolean(delivery.history_id);
  return {
    ...(stored && mode === 'policy' && { fact: withDates(store, stored) }),
    ...outcomeOf(toldTo(caller, delivery)),
    ...(pin && { pin: outcomeOf(toldTo(caller, pin)) }),
    ...(droppedEnd &&
      isNew && {
        note: `The old fact was to end on ${droppedEnd}, and this one has no end. If it needs one, use memory_correct.`,
      }),
    ...(doubt && isNew && { doubt: { message: doubt.message } }),
    ...(flagged && isNew && toldOfFlagged(store, scope, flagged)),
    related: relatedTo(store, scope, change),
  };
}
