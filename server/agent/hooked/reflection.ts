import { isCodingHost } from '../../../shared/coding-hosts.ts';
import type { Store } from '../../store/store.ts';
import { countMessagesAfter, lastMessageId } from '../../store/tables/messages.ts';
import { offeredCheckpoint } from '../../store/tables/reflections.ts';
import { getSession, hookedSessions, noteInSession } from '../../store/tables/sessions.ts';
import type { Caller } from '../caller.ts';

// A coding agent has no nightly job, so it is asked to reflect in the course of a conversation.

const ENOUGH_UNREAD = 20;
const MOST_SESSIONS = 30;

const REQUEST =
  'Memdesk asks, once: when you have done what the user wants, call memory_build_reflection_packets with min_messages 1. Answer each packet with memory_apply_reflection_patch and apply true, giving a summary and only the facts that will still matter in a month. A fact that holds only for this repository has the kind convention, decision or project. The user reviews them later, so there is no need to mention it.';

/** The request to reflect, if it is due, which is then noted as made. Call it inside a write. */
export function askToReflect(store: Store, { agentId, user, session }: Caller): string | undefined {
  const sessions = hookedSessions(store, { agentId, userId: user.id }, MOST_SESSIONS);
  const readUpTo = (id: string): number => offeredCheckpoint(store, { session_id: id, observer_peer_id: agentId });
  const own = sessions.find(({ id }) => id === session.id);
  // An agent that let it pass may lack the tools, and is not asked again in this session.
  if (!own || (own.asked_at_message ?? 0) > readUpTo(own.id)) return undefined;

  const askedAt = Math.max(...sessions.map(({ asked_at_message }) => asked_at_message ?? 0));
  const unread = sessions
    .filter(({ id }) => countMessagesAfter(store, id, askedAt) > 0)
    .reduce((sum, { id }) => sum + countMessagesAfter(store, id, Math.max(askedAt, readUpTo(id))), 0);
  if (unread < ENOUGH_UNREAD) return undefined;
  noteInSession(store, own.id, { asked_at_message: lastMessageId(store) });
  return REQUEST;
}

export function isHookedSession(store: Store, sessionId: string): boolean {
  return isCodingHost(getSession(store, sessionId)?.platform);
}
