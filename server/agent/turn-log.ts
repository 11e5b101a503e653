import { isCodingHost } from '../../shared/coding-hosts.ts';
import type { ContextLine } from '../../shared/schemas/context.ts';
import { lightForm, shorten } from '../../shared/text/text.ts';
import type { Store } from '../store/store.ts';
import { attachReply, logInjection, pruneInjections, sentTo, type Thread } from '../store/tables/injections.ts';
import { getSetting } from '../store/tables/settings.ts';
import { pruneShadowLog } from '../store/tables/shadow-log.ts';
import type { Caller } from './caller.ts';

// The log behind Past turns. Every text that comes here has had its credentials taken out.

const ACKNOWLEDGEMENTS = ['', 'ok', 'okay', 'yes', 'no', 'thanks', 'thank you', 'continue'];
const LOGGED_QUERY_LENGTH = 2_000;
/** One asks for no recall, and the other recalls for a "yes" by the message before it. */
export const NOT_HERMES = ['mcp', 'chat'];

export function isAcknowledgement(query: string): boolean {
  return ACKNOWLEDGEMENTS.includes(lightForm(query));
}

/** Shadow mode is a trial beside Hermes' own memory, and is no reason to leave a coding agent without any. */
export function isShadowed(store: Store, { via }: Caller): boolean {
  return !isCodingHost(via) && getSetting(store, 'recall.shadow');
}

export function threadOf({ user, agentId, session }: Caller): Thread {
  return { subject_peer_id: user.id, observer_peer_id: agentId, session_id: session.id };
}

/** Drops what is too old from both logs of turns, then calls `log` unless none is kept. */
export function keepLog(store: Store, log: () => void): void {
  const days = getSetting(store, 'injections.keep_days');
  for (const prune of [pruneInjections, pruneShadowLog]) prune(store, store.daysAgo(days === 0 ? -1 : days));
  if (days > 0) log();
}

export function logTurn(store: Store, caller: Caller, query: string, lines: ContextLine[], whole: boolean): void {
  keepLog(store, () => logInjection(store, threadOf(caller), shorten(query, LOGGED_QUERY_LENGTH), lines, whole));
}

/** The agent's reply may still rest on what earlier turns were sent. */
export function logTurnWithoutMemory(store: Store, caller: Caller, query: string): void {
  if (!isShadowed(store, caller)) logTurn(store, caller, query, [], sentTo(store, threadOf(caller)) === null);
}

/** Ties a reply to its turn. The next turn may have been logged already, and a bare "yes" not at all. */
export function logReply(store: Store, caller: Caller, said: string, replyId: number): void {
  const { id } = caller.session;
  if (attachReply(store, id, replyId, shorten(said, LOGGED_QUERY_LENGTH))) return;
  if (said !== '' && isAcknowledgement(said) && !NOT_HERMES.includes(caller.via))
    logTurnWithoutMemory(store, caller, said);
  attachReply(store, id, replyId);
}
