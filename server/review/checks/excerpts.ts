import type { Evidence, Excerpt } from '../../../shared/schemas/proposals.ts';
import type { Message } from '../../../shared/schemas/rows.ts';
import { shorten } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { getMessage, messageBefore, messagesAfter } from '../../store/tables/messages.ts';
import { nameOf } from '../../store/tables/peers.ts';

const CITED_LENGTH = 2_000;
const NEIGHBOUR_LENGTH = 400;
const MOST_SHOWN = 20;

export function excerptOf(store: Store, message: Message, length = CITED_LENGTH): Excerpt {
  const { id, session_id, peer_id, role, created_at } = message;
  const content = String(message.content);
  const speaker = nameOf(store, peer_id);
  return {
    id,
    session_id,
    peer_id,
    speaker,
    role,
    content: shorten(content, length),
    shortened: content.length > length,
    created_at,
  };
}

/** Each cited message with the ones around it, since the next turn often takes back what was said. */
export function evidenceFor(store: Store, messageIds: readonly number[]): Evidence[] {
  const neighbour = (message: Message | undefined): Excerpt | null =>
    message ? excerptOf(store, message, NEIGHBOUR_LENGTH) : null;
  return messageIds.slice(0, MOST_SHOWN).map((message_id) => {
    const message = getMessage(store, message_id);
    return {
      message_id,
      message: message ? excerptOf(store, message) : null,
      previous: neighbour(message && messageBefore(store, message)),
      next: neighbour(message && messagesAfter(store, message.session_id, message_id, 1)[0]),
    };
  });
}
