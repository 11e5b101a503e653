import { ROWS_AT_ONCE, type Steps } from '../connection/slices.ts';
import { ANY_OF } from '../query.ts';
import { PRIMARY_KEYS, type Row } from '../rows.ts';
import type { SqlValue, Store } from '../store.ts';

// Forgetting has to look at every row of every table, so it alone reads and writes them without knowing their shape.
// It reads without the write lock, so each write first makes sure that its row is still the one that was read.

export type Numbered = Row & { row_number: number };

/** What tells a row from one that has since taken its number. For any other table, that is every column. */
const IDENTITY: Record<string, readonly string[]> = {
  ...PRIMARY_KEYS,
  desk_history: ['id'],
  desk_edits: ['history_id', 'table_name', 'key_json'],
  desk_proposals: ['id'],
  desk_changes: ['proposal_id', 'position'],
  desk_asks: ['proposal_id', 'position', 'fingerprint'],
  desk_injections: ['seq'],
  desk_memos: ['key'],
};

export function everyRow<Shape = Row>(store: Store, table: string): Iterable<Shape & Numbered> {
  return store.each<Shape & Numbered>(`SELECT rowid AS row_number, * FROM ${table}`);
}

export function rowsWhere(store: Store, table: string, test: (row: Numbered) => unknown): Numbered[] {
  const rows: Numbered[] = [];
  for (const row of everyRow(store, table)) if (test(row)) rows.push(row);
  return rows;
}

/** The row as it is now, unless it has gone. */
function reread(store: Store, table: string, row: Numbered): Numbered | undefined {
  const now = store.get<Numbered>(`SELECT rowid AS row_number, * FROM ${table} WHERE rowid = ?`, row.row_number);
  const columns = IDENTITY[table] ?? Object.keys(row);
  return now && columns.every((column) => String(now[column]) === String(row[column])) ? now : undefined;
}

/** In one statement, since FTS5 writes a new segment after each. */
export function deleteRows(store: Store, table: string, rows: readonly Numbered[]): void {
  const numbers = rows.filter((row) => reread(store, table, row)).map((row) => row.row_number);
  if (numbers.length > 0) store.run(`DELETE FROM ${table} WHERE rowid IN (${ANY_OF})`, JSON.stringify(numbers));
}

export function overwrite(
  store: Store,
  table: string,
  row: Numbered,
  valuesFor: (now: Numbered) => Record<string, SqlValue>,
): void {
  const now = reread(store, table, row);
  if (!now) return;
  const values = valuesFor(now);
  const assignments = Object.keys(values).map((column) => `${column} = ?`);
  store.run(`UPDATE ${table} SET ${assignments.join(', ')} WHERE rowid = ?`, ...Object.values(values), row.row_number);
}

/** By way of a second session with the same members, so that a long one can move a part at a time. */
export function* renameSession(store: Store, from: string, to: string): Steps {
  const names = { from, to };
  store.run(
    `INSERT INTO sessions (id, profile_id, platform, external_id, title, scope, created_at, updated_at, metadata_json)
     SELECT @to, profile_id, platform, external_id, title, scope, created_at, updated_at, metadata_json
     FROM sessions WHERE id = @from`,
    names,
  );
  for (;;) {
    store.run(
      `INSERT OR IGNORE INTO session_peers (session_id, peer_id, role, joined_at, left_at)
       SELECT @to, peer_id, role, joined_at, left_at FROM session_peers WHERE session_id = @from`,
      names,
    );
    const some = `SELECT id FROM messages WHERE session_id = @from LIMIT ${ROWS_AT_ONCE}`;
    if (store.run(`UPDATE messages SET session_id = @to WHERE id IN (${some})`, names).changes < ROWS_AT_ONCE) break;
    yield;
  }
  const columns = { summaries: 'scope_id', desk_windows: 'session_id', desk_conclusions: 'session_id' };
  for (const [table, column] of Object.entries(columns))
    store.run(`UPDATE ${table} SET ${column} = @to WHERE ${column} = @from`, names);
  store.run('DELETE FROM sessions WHERE id = ?', from);
}

/** What a peer or a session has gained since it was read. Returns how many messages that was. */
export function deleteLateRows(store: Store, table: 'peers' | 'sessions', id: string): number {
  store.run(`DELETE FROM summaries WHERE scope_id = ? AND scope ${table === 'peers' ? '!=' : '='} 'session'`, id);
  return store.run(`DELETE FROM messages WHERE ${table === 'peers' ? 'peer_id' : 'session_id'} = ?`, id).changes;
}

/** Takes erased messages out of a fact's evidence, in its history too, so that undo sees no later change. */
export function setEvidence(store: Store, factId: string, before: string, messageIds: number[]): void {
  const names = { factId, before, after: JSON.stringify(messageIds), key: JSON.stringify([factId]) };
  store.run('UPDATE facts SET evidence_json = @after WHERE id = @factId', names);
  for (const side of ['before_json', 'after_json']) {
    store.run(
      `UPDATE desk_edits SET ${side} = json_set(${side}, '$.evidence_json', @after)
       WHERE table_name = 'facts' AND key_json = @key AND json_extract(${side}, '$.evidence_json') = @before`,
      names,
    );
  }
}
