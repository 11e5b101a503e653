import type { z } from 'zod';
import { MemdeskError } from '../../shared/errors.ts';
import type * as browse from '../../shared/schemas/browse.ts';
import type { Page, PageQuery } from '../../shared/schemas/paging.ts';
import type { Message, Session } from '../../shared/schemas/rows.ts';
import { quoted } from '../../shared/text/text.ts';
import { encodeCursor, mapPage } from '../store/query.ts';
import type { Store } from '../store/store.ts';
import { factsCiting } from '../store/tables/citations.ts';
import {
  countMessages,
  countMessagesAfter,
  getMessage,
  lastMessageAt,
  listMessages,
  type MessageFilter,
} from '../store/tables/messages.ts';
import { nameOf } from '../store/tables/peers.ts';
import { appliedCheckpoint, listSummaries, offeredCheckpoint, reflectorsOf } from '../store/tables/reflections.ts';
import { listSessions, participantsOf } from '../store/tables/sessions.ts';
import { optionalPeerId, requireSession } from '../store/tables/unknown-names.ts';
import { linkTo, listedContent, metadataDamage } from './display.ts';

function listedSession(store: Store, session: Session): browse.ListedSession {
  return {
    ...session,
    message_count: countMessages(store, { session_id: session.id }),
    last_message_at: lastMessageAt(store, { session_id: session.id }),
    participants: participantsOf(store, session.id).map(({ peer_id, display_name, kind }) => ({
      id: peer_id,
      name: display_name,
      kind,
    })),
    ...metadataDamage(session),
  };
}

export function browseSessions(
  store: Store,
  query: z.output<typeof browse.sessionFilterSchema> & PageQuery,
): Page<browse.ListedSession> {
  const filter = { q: query.q, platform: query.platform || undefined, peer_id: optionalPeerId(store, query.peer) };
  return mapPage(listSessions(store, filter, query), (session) => listedSession(store, session));
}

export function browseSummaries(
  store: Store,
  query: z.output<typeof browse.summaryFilterSchema> & PageQuery,
): Page<browse.ListedSummary> {
  const session = query.session ? requireSession(store, query.session).id : undefined;
  return mapPage(listSummaries(store, { id: query.id || undefined, session, q: query.q }, query), (summary) => ({
    ...summary,
    ...listedContent(summary),
  }));
}

export function viewSession(store: Store, id: string): browse.SessionDetail {
  const session = listedSession(store, requireSession(store, id));
  const agents = session.participants.filter(({ kind }) => kind === 'ai').map((agent) => agent.id);
  const countThrough = (messageId: number): number => session.message_count - countMessagesAfter(store, id, messageId);
  const reflection = [...new Set([...agents, ...reflectorsOf(store, id)])].map((observer_peer_id) => {
    const reflector = { session_id: id, observer_peer_id };
    const through_message_id = appliedCheckpoint(store, reflector);
    const reflected_count = countThrough(through_message_id);
    const proposed_count = countThrough(offeredCheckpoint(store, reflector)) - reflected_count;
    return {
      observer_peer_id,
      observer_name: nameOf(store, observer_peer_id),
      through_message_id,
      reflected_count,
      proposed_count,
    };
  });
  return { ...session, summaries: browseSummaries(store, { session: id, limit: -1 }).items, reflection };
}

export function messageFilterOf(
  store: Store,
  { peer, session }: { peer?: string | undefined; session?: string | undefined },
): MessageFilter {
  return { peer_id: optionalPeerId(store, peer), session_id: session ? requireSession(store, session).id : undefined };
}

/** Prepares the view of some messages, looking up the facts that cite them in one go. */
export function messageLister(store: Store, messages: readonly Message[]): (message: Message) => browse.ListedMessage {
  const facts = factsCiting(
    store,
    messages.map(({ id }) => id),
  );
  return (message) => ({
    ...message,
    ...listedContent(message),
    speaker: nameOf(store, message.peer_id),
    facts: facts.filter((fact) => fact.evidence_message_ids.includes(message.id)).map(linkTo),
    ...metadataDamage(message),
  });
}

export function browseMessages(
  store: Store,
  query: z.output<typeof browse.messageFilterSchema> & PageQuery,
): Page<browse.ListedMessage> {
  const { order, from_id, limit } = query;
  const start = from_id === undefined ? undefined : encodeCursor([order === 'asc' ? from_id - 1 : from_id + 1]);
  const page = listMessages(store, messageFilterOf(store, query), order, { limit, cursor: query.cursor ?? start });
  return mapPage(page, messageLister(store, page.items));
}

export function viewMessage(store: Store, id: string): browse.ListedMessage {
  const message = /^\d+$/.test(id) ? getMessage(store, Number(id)) : undefined;
  if (!message) throw new MemdeskError('not_found', `There is no message ${quoted(id)}. It may have been erased.`);
  return { ...messageLister(store, [message])(message), content: String(message.content), shortened: false };
}
