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
  'Memdesk asks, once: when you have done what the user wants, call memory_build_reflection_packets with min_messages 2. Answer each packet with memory_apply_reflection_patch and apply true, giving a summary and only the facts that will still matter in a month. If a packet was shortened or sessions are left, go round once more. The user reviews it later, so there is no need to mention it.';

/** The request to reflect, if it is due, which is then noted as made. Call it inside a write. */
export function askToReflect(store: Store, { agentId, user, session }: Caller): string | undefined {
  const sessions = hookedSessions(store, { agentId, userId: user.id }, MOST_SESSIONS);
  const askedAt = Math.max(...sessions.map(({ asked }) => asked?.at_message ?? 0));
  const countAfter = (after: (id: string) => number): number =>
    sessions.reduce((sum, { id }) => sum + countMessagesAfter(store, id, after(id)), 0);
  // This settles most prompts, without the checkpoints.
  if (countAfter(() => askedAt) < ENOUGH_UNREAD) return undefined;

  const checkpoints = new Map(
    sessions.map(({ id }) => [id, offeredCheckpoint(store, { session_id: id, observer_peer_id: agentId })]),
  );
  const read_up_to = Math.max(...checkpoints.values());
  // An agent that let it pass may lack the tools, and is not asked again in this session.
  const hasLetPass = sessions.some(({ id, asked }) => id === session.id && asked?.read_up_to === read_up_to);
  if (hasLetPass || countAfter((id) => Math.max(askedAt, checkpoints.get(id) ?? 0)) < ENOUGH_UNREAD) return undefined;
  noteInSession(store, session.id, { asked: { at_message: lastMessageId(store), read_up_to } });
  return REQUEST;
}

export function isHookedSession(store: Store, sessionId: string): boolean {
  return isCodingHost(getSession(store, sessionId)?.platform);
}
