import type { Message } from '../../../shared/schemas/rows.ts';
import { ANY_OF } from '../query.ts';
import type { Store } from '../store.ts';

// An import's messages are recorded as ranges of ids, since a row of history for each would double the file.

const IMPORTED = 'desk_imported_messages CROSS JOIN messages ON id BETWEEN from_id AND to_id WHERE history_id = ?';

export function messageIdBySource(store: Store, sourceId: string): number | undefined {
  return store.number('SELECT id FROM messages WHERE source_message_id = ?', sourceId) || undefined;
}

/** One statement for them all: FTS5 writes a new segment after each statement, which costs far more than a row. */
export function importMessages(store: Store, historyId: string, messages: readonly Omit<Message, 'id'>[]): void {
  if (messages.length === 0) return;
  const columns = [
    'session_id',
    'peer_id',
    'role',
    'content',
    'created_at',
    'source_message_id',
    'metadata_json',
  ] as const;
  const { lastInsertRowid } = store.run(
    `INSERT INTO messages (${columns.join()})
     SELECT ${columns.map((_, index) => `value ->> ${index}`).join()} FROM json_each(?) ORDER BY key`,
    JSON.stringify(messages.map((message) => columns.map((column) => message[column]))),
  );
  const last = Number(lastInsertRowid);
  const first = last - messages.length + 1;
  const extended = store.run(
    'UPDATE desk_imported_messages SET to_id = ? WHERE history_id = ? AND to_id = ?',
    last,
    historyId,
    first - 1,
  );
  if (extended.changes === 0)
    store.run(
      'INSERT INTO desk_imported_messages (history_id, from_id, to_id) VALUES (?, ?, ?)',
      historyId,
      first,
      last,
    );
}

export function hasImported(store: Store, historyId: string): boolean {
  const sql = `SELECT EXISTS (SELECT 1 FROM desk_edits WHERE history_id = @historyId)
                   OR EXISTS (SELECT 1 FROM desk_imported_messages WHERE history_id = @historyId)`;
  return store.number(sql, { historyId }) > 0;
}

/** How many messages the entry added, whether or not they are still there. */
export function countAddedMessages(store: Store, historyId: string): number {
  return store.number('SELECT sum(to_id - from_id + 1) FROM desk_imported_messages WHERE history_id = ?', historyId);
}

export function countImportedMessages(store: Store, historyId: string): number {
  return store.number(`SELECT count(*) FROM ${IMPORTED}`, historyId);
}

export function importedMessageIds(store: Store, historyId: string, afterId: number, limit: number): number[] {
  return store.column<number>(
    `SELECT id FROM desk_imported_messages CROSS JOIN messages ON id BETWEEN max(from_id, ? + 1) AND to_id
     WHERE history_id = ? AND to_id > ? ORDER BY to_id, id LIMIT ?`,
    ...[afterId, historyId, afterId, limit],
  );
}

export function eraseMessages(store: Store, ids: readonly number[]): void {
  store.run(`DELETE FROM messages WHERE id IN (${ANY_OF})`, JSON.stringify(ids));
}
