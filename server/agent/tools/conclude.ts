import { z } from 'zod';
import type { NewFactChange } from '../../../shared/changes/changes.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { parseTimestamp } from '../../../shared/time.ts';
import type { Scope } from '../../recall/scope.ts';
import { visibleFacts } from '../../recall/visibility.ts';
import { isDrawnFrom } from '../../review/checks/drawn-from.ts';
import { flagsOn } from '../../review/checks/report.ts';
import { newFactChange, storedFactId } from '../../review/edits-in-place.ts';
import { submit } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { factMatches, getFact } from '../../store/tables/facts.ts';
import { listMessages } from '../../store/tables/messages.ts';
import { noteConclusion } from '../../store/tables/turns.ts';
import type { Caller } from '../caller.ts';
import { shareArgument, sharesFor } from './sharing.ts';
import { actorOf, outcomeOf, pairFor, peer, peerIdFor, toldTo, tool } from './tool.ts';

type Conclusion = NewFactChange;

/** Whether a conclusion is new, close to a stored fact or was rejected would let a group guess at private memory. */
const RECEIVED = {
  status: 'received',
  message:
    'It is saved if it is new and needs no review. Which it was is not told in this chat, so do not call it saved.',
};

/** Too short for a person to read a reply and answer it. */
const SAME_TURN_MS = 20_000;

/** The stored fact that a conclusion repeats or outdates. */
function relatedFact(store: Store, conclusion: Conclusion): { code: string; fact: Fact } | undefined {
  const flag = flagsOn(store, conclusion).find(({ fact_id }) => fact_id !== undefined);
  const fact = flag?.fact_id === undefined ? undefined : getFact(store, flag.fact_id);
  return flag && fact && { code: flag.code, fact };
}

/** An MCP client records turns itself, and may do so before it concludes. */
function turnJustRecorded(store: Store, { via, session, user }: Caller, conclusion: Conclusion): number | undefined {
  if (via !== 'mcp') return undefined;
  const [message] = listMessages(store, { session_id: session.id, peer_id: user.id }, 'desc', { limit: 1 }).items;
  if (!message) return undefined;
  const isRecent = parseTimestamp(store.now()).getTime() - parseTimestamp(message.created_at).getTime() <= SAME_TURN_MS;
  if (!isRecent) return undefined;
  const related = relatedFact(store, conclusion);
  const corrected = related?.code === 'outdates_fact' ? related.fact : undefined;
  if (corrected?.evidence_message_ids.includes(message.id)) return undefined;
  return isDrawnFrom(conclusion.content, message.content, user.display_name, corrected?.content)
    ? message.id
    : undefined;
}

/** As a list of rows, so that what the agent may not be told is left out like any other. */
function toldOfRelated(store: Store, scope: Scope<Caller>, { code, fact }: { code: string; fact: Fact }): object {
  const visible = visibleFacts(store, scope, fact.subject_peer_id);
  if (!visible || !factMatches(store, fact.id, visible)) return {};
  return {
    [code === 'repeats_fact' ? 'seems_to_repeat' : 'seems_to_replace']: [{ id: fact.id, content: fact.content }],
  };
}

export const conclude = tool({
  name: 'memory_conclude',
  description:
    "Remember one lasting fact that the user has told you. Write dates out in full, and no secrets. It may wait for the owner's review.",
  input: z.object({
    peer,
    content: z.string().describe('One self-contained claim'),
    kind: z.string().default('note').describe('Such as preference, personal, identity or relation'),
    source: z.string().default('manual').describe('Where it came from'),
    share: shareArgument.optional(),
  }),
  everyday: true,
  writes: () => true,
  statements: ({ content }) => [content],
  run(store, caller, input, { scope }) {
    // Someone in a group may have a fact about themselves noted, though none may be read out there.
    const isOwn = caller.user.kind === 'human' && peerIdFor(store, caller, input.peer) === caller.user.id;
    const subject = isOwn ? caller.user.id : pairFor(store, caller, input.peer).subject_peer_id;
    const change = {
      ...newFactChange(store, { ...input, peer: subject, observer: caller.agentId }),
      ...sharesFor(store, caller, input.kind, input.share),
      ...(!caller.isUnattended && { basis: 'turn' as const }),
    };
    const turn = turnJustRecorded(store, caller, change);
    const cited = turn === undefined ? change : { ...change, evidence_message_ids: [turn] };
    const related = relatedFact(store, cited);
    const doubt = flagsOn(store, cited).find(({ code }) => code === 'unsupported');
    const delivery = submit(store, { type: 'conclusion', changes: [cited] }, actorOf(caller), 'policy');
    if (change.basis && turn === undefined)
      noteConclusion(store, caller.session.id, { fact_id: change.fact_id, proposal_id: delivery.proposal_id ?? null });
    if (caller.audience.kind === 'nobody') return RECEIVED;
    const stored = getFact(store, storedFactId(store, change));
    const isNew = delivery.status === 'pending_review' || Boolean(delivery.history_id);
    return {
      ...(stored && { fact: stored }),
      ...outcomeOf(toldTo(caller, delivery)),
      ...(doubt && isNew && { doubt: { message: doubt.message } }),
      ...(related && isNew && toldOfRelated(store, scope, related)),
    };
  },
});
