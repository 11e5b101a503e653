import { dirname, join } from 'node:path';
import { MemdeskError } from '../../../shared/errors.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { ImportLists, ImportRow } from '../../../shared/schemas/imports.ts';
import { redactSecrets } from '../../../shared/text/secrets.ts';
import { formatNumber, lightForm, plural, shorten } from '../../../shared/text/text.ts';
import { toTimestamp } from '../../../shared/time.ts';
import { isSharedChat } from '../../review/identity/whose-turn.ts';
import { expandPath } from '../../store/connection/location.ts';
import { forgottenTest } from '../../store/ledger/forgotten.ts';
import type { Store } from '../../store/store.ts';
import { messagesAfter } from '../../store/tables/messages.ts';
import type { ImportSource, Report } from '../source.ts';
import { type Conversation, chatTypeOf, conversationsAmong } from './conversations.ts';
import { chosenHome, profileOf } from './homes.ts';
import { agentOf, SESSIONS_SOURCE, type Speaker, userOf } from './speakers.ts';
import { objectIn, StateDb } from './state-db.ts';
import { type HermesMessage, messageFrom, speechKey, type Trace, withoutCopies } from './turns.ts';

export interface SessionsOptions {
  hermesHome?: string | undefined;
  sourceDb?: string | undefined;
  userPeer?: string | undefined;
  assistantPeer?: string | undefined;
}

type NamedTurn = HermesMessage & { sourceId: string };

const MESSAGES_AT_ONCE = 500;

function timeOf(seconds: number | undefined): string | undefined {
  const date = new Date((seconds ?? Number.NaN) * 1000);
  const year = date.getUTCFullYear();
  return year >= 0 && year <= 9999 ? toTimestamp(date) : undefined;
}

/** Hermes renumbers a session's rows when it rewrites them, so a message is known by its words and which repeat it is. */
function named(sessionId: string, turns: readonly HermesMessage[]): NamedTurn[] {
  const seen = new Map<string, number>();
  return turns.map((turn) => {
    const repeat = (seen.get(turn.key) ?? 0) + 1;
    seen.set(turn.key, repeat);
    return { ...turn, sourceId: `hermes:${sessionId}:${turn.key}:${repeat}` };
  });
}

/**
 * An earlier release took a session with an inherited `_reset_from` for a new one, and stored its copies. They still
 * count as repeats, or a later message with the same words would get the id of a stored one and be passed over.
 */
function ownTurns(session: Conversation, rows: readonly HermesMessage[], inherited: readonly Trace[]): NamedTurn[] {
  const turns = withoutCopies(rows, inherited);
  if (!session.continues || !objectIn(session.model_config)._reset_from) return named(session.id, turns);
  const counted = new Set([...turns, ...withoutCopies(rows, [])]);
  const own = new Set(turns.map(({ id }) => id));
  const numbered = rows.filter((row) => counted.has(row));
  return named(session.id, numbered).filter(({ id }) => own.has(id));
}

/** Each captured message accounts for one turn with its words: the latest, since capture may have begun midway. */
function withoutCaptured(store: Store | null, sessionId: string, turns: NamedTurn[]): NamedTurn[] {
  const captured = new Map<string, number>();
  for (const { role, content, source_message_id } of store ? messagesAfter(store, sessionId, 0, -1) : []) {
    if (source_message_id !== null) continue;
    const key = speechKey(role, String(content));
    captured.set(key, (captured.get(key) ?? 0) + 1);
  }
  if (captured.size === 0) return turns;
  const take = (key: string): boolean => {
    const left = captured.get(key) ?? 0;
    captured.set(key, left - 1);
    return left > 0;
  };
  // An earlier release kept the notes, and redaction may have left one unrecognisable.
  const isMissing = ({ role, text, speech }: HermesMessage): boolean =>
    !take(speechKey(role, speech)) && (text === speech || !take(speechKey(role, text)));
  return turns.toReversed().filter(isMissing).toReversed();
}

/** A message that was captured with its notes and then forgotten is marked by that text, which the writer never sees. */
function withoutForgotten(store: Store | null, sessionId: string, turns: NamedTurn[]): NamedTurn[] {
  const isForgotten = store && forgottenTest(store);
  return turns.filter(({ text, speech }) => text === speech || !isForgotten?.('said', sessionId, lightForm(text)));
}

/** Each conversation with the turns that were first said in it. Only one's text is in memory at a time. */
function* transcripts(state: StateDb, report: Report): Generator<{ session: Conversation; turns: NamedTurn[] }> {
  const sessions = state.sessions();
  const conversations = conversationsAmong(sessions, state);
  const unattended = sessions.length - conversations.length;
  if (unattended > 0)
    report.warn(`Left out ${plural(unattended, 'session')} of scheduled jobs, kanban workers, subagents or tools.`);
  if (conversations.length === 0) report.warn('The history holds no conversations.');
  const parents = new Set(conversations.map(({ continues }) => continues));
  const histories = new Map<string | null, Trace[]>();
  for (const [index, session] of conversations.entries()) {
    report.progress(`Reading session ${formatNumber(index + 1)} of ${formatNumber(conversations.length)}`);
    const rows = state.mapMessages(session.id, messageFrom);
    // A parent may go on after a branch, and what it says then was not copied.
    const inherited = (histories.get(session.continues) ?? []).filter(({ id }) => id < (rows[0]?.id ?? Infinity));
    const turns = ownTurns(session, rows, inherited);
    if (parents.has(session.id))
      histories.set(session.id, [...inherited, ...turns.map(({ id, key, timestamp }) => ({ id, key, timestamp }))]);
    yield { session, turns };
  }
}

function sessionRows(
  session: Conversation,
  turns: HermesMessage[],
  user: Speaker,
  agent: Speaker,
): Partial<ImportLists> {
  const { id, source, title, continues } = session;
  const isShared = isSharedChat(chatTypeOf(session));
  return {
    sessions: [
      {
        id,
        profile_id: 'default',
        platform: source,
        external_id: isShared ? session.chat_id : session.user_id,
        title: title && redactSecrets(title),
        scope: isShared ? 'group' : 'private',
        metadata: { source: SESSIONS_SOURCE, ...(continues && { parent_session_id: continues }) },
        created_at: timeOf(session.started_at),
        updated_at: timeOf(turns.at(-1)?.timestamp),
      },
    ],
    session_peers: [
      { session_id: id, peer_id: user.peer.id, role: 'participant' },
      { session_id: id, peer_id: agent.peer.id, role: 'assistant' },
    ],
  };
}

function messageRow(session: Conversation, turn: NamedTurn, { peer }: Speaker): ImportRow<'messages'> {
  return {
    session_id: session.id,
    peer_id: peer.id,
    role: turn.role,
    content: shorten(turn.speech, LIMITS.messageCharacters),
    source_message_id: turn.sourceId,
    metadata: { source: SESSIONS_SOURCE },
    created_at: timeOf(turn.timestamp) ?? timeOf(session.started_at),
  };
}

/** Past conversations, from Hermes' `state.db`. */
export function hermesSessionsSource({ hermesHome, sourceDb, userPeer, assistantPeer }: SessionsOptions): ImportSource {
  if (userPeer?.trim() === '' || assistantPeer?.trim() === '')
    throw new MemdeskError('invalid', 'A peer id is blank. Give one, or leave its flag out.');
  const path = sourceDb ? expandPath(sourceDb) : join(chosenHome(hermesHome), 'state.db');
  const profile = profileOf(hermesHome ? chosenHome(hermesHome) : dirname(path));
  return {
    description: { kind: SESSIONS_SOURCE, db_path: path, profile },
    title: `Import from Hermes' history in ${path}`,
    *read(report, store) {
      const agent = agentOf(store, profile, assistantPeer);
      if (userPeer === agent.peer.id)
        throw new MemdeskError('invalid', `The user and the assistant are both ${userPeer}. Give each its own id.`);
      const state = new StateDb(path);
      const peers = new Set<string>();
      const accounts = new Set<string>();
      try {
        for (const { session, turns } of transcripts(state, report)) {
          const spoken = turns.filter(({ speech }) => speech);
          const missing = withoutCaptured(store, session.id, withoutForgotten(store, session.id, spoken));
          if (missing.length === 0) continue;
          const user = userOf(store, session, userPeer);
          for (const { peer, aliases } of [user, agent]) {
            yield {
              peers: peers.has(peer.id) ? [] : [peer],
              aliases: aliases.filter(({ alias }) => !accounts.has(alias)),
            };
            peers.add(peer.id);
            for (const { alias } of aliases) accounts.add(alias);
          }
          yield sessionRows(session, turns, user, agent);
          for (let start = 0; start < missing.length; start += MESSAGES_AT_ONCE) {
            const batch = missing.slice(start, start + MESSAGES_AT_ONCE);
            yield { messages: batch.map((turn) => messageRow(session, turn, turn.role === 'user' ? user : agent)) };
          }
        }
      } finally {
        state.close();
      }
    },
  };
}
