import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import type { Message } from '../../../shared/schemas/rows.ts';
import { cached } from '../cached.ts';
import { ANY_OF, type Conditions, listPage, timeBetween, type Where, whereClause } from '../query.ts';
import type { Store } from '../store.ts';
import { heardBy, joinSession } from './sessions.ts';

export interface MessageFilter {
  peer_id?: string | undefined;
  session_id?: string | undefined;
  /** Only from sessions that this agent may read. */
  heard_by?: string | undefined;
  created?: [from: string, before: string] | undefined;
}

export function messageConditions(filter: MessageFilter): Conditions {
  return {
    'peer_id = ?': filter.peer_id,
    'session_id = ?': filter.session_id,
    [heardBy('messages.session_id')]: filter.heard_by,
    ...(filter.created && timeBetween('messages.created_at', filter.created)),
  };
}

export function listMessages(
  store: Store,
  filter: MessageFilter,
  order: 'asc' | 'desc',
  page: PageQuery,
): Page<Message> {
  const orderBy = [order === 'asc' ? 'id' : 'id DESC'];
  const count = (): number => countMessages(store, filter);
  return listPage<Message>(store, { from: 'messages', where: messageConditions(filter), orderBy, count }, page);
}

/** The newest first. */
export function latestMessages(store: Store, filter: MessageFilter, limit: number): Message[] {
  const { sql, values } = whereClause(messageConditions(filter));
  return store.all<Message>(`SELECT * FROM messages WHERE ${sql} ORDER BY id DESC LIMIT ?`, ...values, limit);
}

/** With no condition at all, SQLite counts pages' cells without reading them. */
function countAll(store: Store, { sql, values }: Where): number {
  return store.number(`SELECT count(*) FROM messages ${values.length > 0 ? `WHERE ${sql}` : ''}`, ...values);
}

const earlierCount = cached('memory changes', (store, where: Where) => ({
  count: countAll(store, where),
  through: lastMessageId(store),
}));

/**
 * Counts only the messages that have come since an earlier count. Whatever erases messages or moves them
 * to another peer also changes memory, which starts the count again.
 */
export function countMessages(store: Store, filter: MessageFilter): number {
  const where = whereClause(messageConditions(filter));
  // A write may be rolled back, and its message ids handed out again.
  if (store.isWriting) return countAll(store, where);
  return store.read(() => {
    const { count, through } = earlierCount(store, where);
    return (
      count + store.number(`SELECT count(*) FROM messages WHERE ${where.sql} AND id > ?`, ...where.values, through)
    );
  });
}

export function getMessage(store: Store, id: number): Message | undefined {
  return store.get<Message>('SELECT * FROM messages WHERE id = ?', id);
}

export function getMessages(store: Store, ids: readonly number[]): Message[] {
  return store.all<Message>(`SELECT * FROM messages WHERE id IN (${ANY_OF}) ORDER BY id`, JSON.stringify(ids));
}

export function messageIdsAmong(store: Store, ids: readonly number[], filter: MessageFilter): number[] {
  const { sql, values } = whereClause({ [`id IN (${ANY_OF})`]: JSON.stringify(ids), ...messageConditions(filter) });
  return store.column<number>(`SELECT id FROM messages NOT INDEXED WHERE ${sql}`, ...values);
}

export function messagesAfter(store: Store, sessionId: string, afterId: number, limit: number): Message[] {
  return store.all<Message>(
    'SELECT * FROM messages WHERE session_id = ? AND id > ? ORDER BY id LIMIT ?',
    sessionId,
    afterId,
    limit,
  );
}

export function messageIdsAfter(store: Store, sessionId: string, afterId: number, limit: number): number[] {
  return store.column<number>(
    'SELECT id FROM messages WHERE session_id = ? AND id > ? ORDER BY id LIMIT ?',
    sessionId,
    afterId,
    limit,
  );
}

export function messageBefore(store: Store, { session_id, id }: Message): Message | undefined {
  return store.get<Message>(
    'SELECT * FROM messages WHERE session_id = ? AND id < ? ORDER BY id DESC LIMIT 1',
    session_id,
    id,
  );
}

/** A message with up to `each` turns of its session on either side, in order. None if there is no such message. */
export function turnsAround(store: Store, id: number, each: number): Message[] {
  // A file that Memdesk has never written has no index of sessions, so the search must stop somewhere.
  const reach = store.format === 0 ? 200 : Number.MAX_SAFE_INTEGER;
  const inSession = 'SELECT * FROM messages WHERE session_id = (SELECT session_id FROM messages WHERE id = @id)';
  return store
    .all<Message>(
      `SELECT * FROM (${inSession} AND id BETWEEN @id - ${reach} AND @id ORDER BY id DESC LIMIT ${each + 1})
       UNION ALL SELECT * FROM (${inSession} AND id BETWEEN @id + 1 AND @id + ${reach} ORDER BY id LIMIT ${each})`,
      { id },
    )
    .sort((a, b) => a.id - b.id);
}

export function lastMessageId(store: Store): number {
  return store.number('SELECT max(id) FROM messages');
}

export function countMessagesBy(store: Store, peerId: string): number {
  return countMessages(store, { peer_id: peerId });
}

/** Messages past `afterId` that capture saw arrive through one of `aliases`. */
export function messagesSentThrough(store: Store, aliases: readonly string[], afterId: number): Message[] {
  return store.all<Message>(
    `SELECT messages.* FROM desk_message_aliases JOIN messages ON id = message_id
     WHERE message_id > ? AND alias IN (${ANY_OF})`,
    afterId,
    JSON.stringify(aliases),
  );
}

/** Appends a message, with its author's membership and the alias that sent it, and returns its id. */
export function appendMessage(
  store: Store,
  message: Pick<Message, 'session_id' | 'peer_id' | 'role' | 'content'>,
  alias?: string,
  at = store.now(),
): number {
  const row = { ...message, at };
  joinSession(store, row.session_id, row.peer_id, row.role === 'assistant' ? 'assistant' : 'participant');
  const { lastInsertRowid } = store.run(
    `INSERT INTO messages (session_id, peer_id, role, content, created_at)
     VALUES (@session_id, @peer_id, @role, @content, @at)`,
    row,
  );
  const id = Number(lastInsertRowid);
  if (alias) store.run('INSERT INTO desk_message_aliases (message_id, alias) VALUES (?, ?)', id, alias);
  return id;
}

export function countMessagesAfter(store: Store, sessionId: string, afterId: number): number {
  return store.number('SELECT count(*) FROM messages WHERE session_id = ? AND id > ?', sessionId, afterId);
}

export function countMessagesAfterId(store: Store, afterId: number): number {
  return afterId === 0 ? countMessages(store, {}) : store.number('SELECT count(*) FROM messages WHERE id > ?', afterId);
}

export function lastMessageAt(store: Store, filter: MessageFilter): string | null {
  const where = whereClause(messageConditions(filter));
  return (
    store.column<string>(
      `SELECT created_at FROM messages WHERE ${where.sql} ORDER BY id DESC LIMIT 1`,
      ...where.values,
    )[0] ?? null
  );
}

/** The accounts that have written to an agent, as against those that only an import has named. */
export function sendingAliases(store: Store): Set<string> {
  return new Set(store.column<string>('SELECT DISTINCT alias FROM desk_message_aliases'));
}
