import { sep } from 'node:path';
import type { CodingHost } from '../../../shared/coding-hosts.ts';
import { isDrawnFrom, sharesAWord } from '../../review/checks/drawn-from.ts';
import type { Store } from '../../store/store.ts';
import { latestMessages } from '../../store/tables/messages.ts';
import { type HookedSession, hookedSessions } from '../../store/tables/sessions.ts';
import { type Conversation, callerOf } from '../caller.ts';
import { isOpen } from './turns.ts';

// A host runs its hooks and its MCP server as separate processes. The hooks store the session, and the server finds it.

/** How far back in a session a conclusion's source is looked for. */
export const RECENT_PROMPTS = 5;
const ACTIVE_DAYS = 0.5;
const MOST_ACTIVE = 20;

/** By the agent too, so that two agents never share a session. */
export function hookedSessionId(agent: string, hostSessionId: string): string {
  return `${agent}-${hostSessionId}`;
}

/** `base` as one of a host's sessions, which also holds its claims. */
export function inSession(base: Conversation, id: string, host: CodingHost, folder: string | undefined): Conversation {
  return { ...base, session_id: id, instance: id, platform: host, repo: base.repo ?? folder };
}

/** What a tool call lets on about where it comes from. No host tells all of it, and a session's id may be out of date. */
export interface Clues {
  hostSessionId: string | undefined;
  /** Where the server was started. */
  folder: string;
  /** What the call says that the person said. */
  text: string | undefined;
  /** The call is about a turn with that text, and no other will do. */
  needsText: boolean;
}

/** The call's conversation: the hooked session that it belongs to, or `base` if it seems to belong to none. */
export function joinHookedSession(store: Store, base: Conversation, clues: Clues): Conversation {
  const { agentId, user } = callerOf(store, base);
  const { hostSessionId, folder, text, needsText } = clues;
  const isNamed = ({ id }: HookedSession): boolean => id === hookedSessionId(base.agent, hostSessionId ?? '');
  const isHere = (session: HookedSession): boolean => `${session.folder}${sep}`.startsWith(`${folder}${sep}`);
  const hasPrompt =
    (count: number, fits: (said: string, prompt: string) => boolean) =>
    ({ id }: HookedSession): boolean =>
      text !== undefined &&
      latestMessages(store, { session_id: id, peer_id: user.id }, count).some(({ content }) => fits(text, content));
  const saysText = hasPrompt(
    RECENT_PROMPTS,
    (said, prompt) => said === prompt || isDrawnFrom(said, prompt, user.display_name ?? ''),
  );

  const active = hookedSessions(store, { agentId, userId: user.id, since: store.daysAgo(ACTIVE_DAYS) }, MOST_ACTIVE);
  const open = new Set(active.filter(({ id }) => isOpen(store, id)));
  const saying = new Set(active.filter(saysText));
  // An interrupted turn stays open, so a finished one that says the text may still be the better guess.
  let fitting = active.filter((one) => open.has(one) || saying.has(one) || (open.size === 0 && isNamed(one)));
  const strongestFirst: ((session: HookedSession) => boolean)[] = [
    (one) => open.has(one) && isNamed(one),
    (one) => open.has(one) && saying.has(one),
    isHere,
    (one) => saying.has(one),
    hasPrompt(1, sharesAWord),
  ];
  for (const clue of strongestFirst) {
    const closer = fitting.length > 1 ? fitting.filter(clue) : [];
    if (closer.length > 0) fitting = closer;
  }
  const [session] = fitting;
  if (!session || (needsText && !isNamed(session) && !saying.has(session))) return base;
  return {
    ...inSession(base, session.id, session.platform, session.folder),
    is_in_turn: fitting.length === 1 && open.has(session),
  };
}
