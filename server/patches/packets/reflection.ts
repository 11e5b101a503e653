import { isCodingHost } from '../../../shared/coding-hosts.ts';
import type { PacketQuery } from '../../../shared/schemas/packets.ts';
import type { Message, Pair, Session } from '../../../shared/schemas/rows.ts';
import { shorten } from '../../../shared/text/text.ts';
import { rejectedReflections } from '../../store/ledger/asks.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { countMessagesAfter, messagesAfter } from '../../store/tables/messages.ts';
import { offeredCheckpoint } from '../../store/tables/reflections.ts';
import { participantsOf } from '../../store/tables/sessions.ts';
import { withDates } from './dated.ts';
import { listAsks } from './earlier-asks.ts';
import { type Packet, packet, RULES_OF_TIME } from './frame.ts';
import { knownFacts } from './known-facts.ts';

export const DEFAULT_WINDOW_MESSAGES = 100;
const KEPT_AT_EACH_END = { prompt: 1_000, reply: 250 };

/** The messages, and the range that a patch marks as read by answering them. */
export function windowOf(messages: Message[]): object {
  const [first, last] = [messages.at(0), messages.at(-1)];
  return { message_window: messages, reviewed_window: first && last ? { from: first.id, to: last.id } : null };
}

/** A pasted log or a report on the work would fill a packet. A person's own words stand before and after it. */
function withoutMiddle(message: Message): Message {
  const { content, role } = message;
  const kept = role === 'user' ? KEPT_AT_EACH_END.prompt : KEPT_AT_EACH_END.reply;
  if (content.length <= 3 * kept) return message;
  return {
    ...message,
    content: `${shorten(content, kept)} [left out] …${content.slice(-kept).replace(/^[\udc00-\udfff]/, '')}`,
  };
}

export function reflectionPacket(store: Store, session: Session, observer_peer_id: string, query: PacketQuery): Packet {
  const since = query.since_message_id ?? offeredCheckpoint(store, { session_id: session.id, observer_peer_id });
  const unread = messagesAfter(store, session.id, since, query.max_messages ?? DEFAULT_WINDOW_MESSAGES);
  const messages = isCodingHost(session.platform) ? unread.map(withoutMiddle) : unread;
  const participants = participantsOf(store, session.id);
  const subjects = new Set(
    [...participants, ...messages].map(({ peer_id }) => peer_id).filter((id) => id !== observer_peer_id),
  );
  const pairs = [...subjects].map((subject_peer_id) => ({ subject_peer_id, observer_peer_id }));
  const bySubject = (read: (pair: Pair) => unknown): object =>
    Object.fromEntries(pairs.map((pair) => [pair.subject_peer_id, read(pair)]));

  const body = {
    session,
    observer_peer_id,
    since_message_id: since,
    participants,
    ...windowOf(messages),
    current_cards: bySubject((pair) => cardLines(store, pair)),
    existing_facts: bySubject((pair) => knownFacts(store, pair, messages).map((fact) => withDates(store, fact))),
    totals: { message_window: countMessagesAfter(store, session.id, since) },
    ...listAsks(store, pairs, rejectedReflections(store, observer_peer_id)),
  };
  return packet('reflection', body, [
    'create_candidates_not_active_facts',
    'require_evidence_message_ids',
    'preserve_raw_history',
    'do_not_infer_private_sensitive_facts_without_explicit_evidence',
    'summaries_should_cover_only_packet_messages',
    ...RULES_OF_TIME,
  ]);
}
