import type { ListedMessage, ListedSession } from '../../../shared/schemas/browse.ts';
import type { Page } from '../../../shared/schemas/paging.ts';
import type { Ranking } from '../../../shared/schemas/ranking.ts';
import { plural, shorten } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import type { PeerName } from '../../api/peer-names.ts';
import type { SessionsSearch } from './search.ts';

/** A row of the list: a session, or a message in one. */
export interface ListedRow {
  id: string;
  sessionId: string;
  messageId?: string;
  title: string;
  detail: string;
  timestamp: string;
  damaged: boolean;
  /** Set when a search of the messages found it. */
  ranking?: Ranking;
}

const PAGE_SIZE = 100;
const TITLE_LENGTH = 300;
const NAMED_PARTICIPANTS = 3;

export function sessionTitle({ id, title }: ListedSession): string {
  return shorten(title || id, TITLE_LENGTH);
}

function sessionRow(session: ListedSession, peerName: PeerName): ListedRow {
  const names = session.participants.slice(0, NAMED_PARTICIPANTS).map(({ id, name }) => peerName(id, name));
  const others = session.participants.length - names.length;
  const who = names.join(', ') + (others > 0 ? ` +${others}` : '');
  return {
    id: session.id,
    sessionId: session.id,
    title: sessionTitle(session),
    detail: [who, plural(session.message_count, 'message')].filter(Boolean).join(' · '),
    timestamp: session.last_message_at ?? session.updated_at,
    damaged: session.damaged !== undefined,
  };
}

function messageRow(message: ListedMessage, peerName: PeerName): ListedRow {
  return {
    id: String(message.id),
    sessionId: message.session_id,
    messageId: String(message.id),
    title: shorten(message.content, TITLE_LENGTH).replace(/\s+/g, ' '),
    detail: peerName(message.peer_id, message.speaker),
    timestamp: message.created_at,
    damaged: message.damaged !== undefined,
  };
}

export async function readRows(
  search: SessionsSearch,
  cursor: string | undefined,
  peerName: PeerName,
): Promise<Page<ListedRow>> {
  const { q, peer, platform } = search;
  const query = { peer, cursor, limit: PAGE_SIZE };
  if (search.in !== 'messages') {
    const page = await call('listSessions', { query: { ...query, q, platform } });
    return { ...page, items: page.items.map((session) => sessionRow(session, peerName)) };
  }
  if (!q?.trim()) {
    const page = await call('listMessages', { query: { ...query, order: 'desc' } });
    return { ...page, items: page.items.map((message) => messageRow(message, peerName)) };
  }
  const found = await call('search', { query: { ...query, q, in: 'messages' } });
  return {
    ...found,
    items: found.items.filter((hit) => 'speaker' in hit).map((hit) => ({ ...messageRow(hit, peerName), ranking: hit })),
  };
}
