import type { SqlValue, Store } from './store.ts';

/** The tables that history tracks, by their primary keys. Never the rowid, which a VACUUM may change. */
const PRIMARY_KEYS = {
  peers: ['id'],
  peer_aliases: ['alias'],
  session_peers: ['session_id', 'peer_id'],
  messages: ['id'],
  facts: ['id'],
  cards: ['subject_peer_id', 'observer_peer_id', 'scope', 'scope_id'],
  summaries: ['id'],
  desk_summary_observers: ['summary_id'],
  desk_windows: ['id'],
  desk_questions: ['id'],
  desk_peer_marks: ['peer_id'],
  desk_distinct_peers: ['id'],
} as const;

export type Table = keyof typeof PRIMARY_KEYS;
export type Row = Record<string, SqlValue>;
export type Key = SqlValue[];

export function keyColumns(table: Table): readonly string[] {
  return PRIMARY_KEYS[table];
}

export function keyOf(table: Table, row: Row): Key {
  return keyColumns(table).map((column) => row[column] ?? null);
}

function byKey(table: Table): string {
  return keyColumns(table)
    .map((column) => `${column} = ?`)
    .join(' AND ');
}

export function getRow(store: Store, table: Table, key: Key): Row | undefined {
  return store.get<Row>(`SELECT * FROM ${table} WHERE ${byKey(table)}`, ...key);
}

export function insertRow(store: Store, table: Table, row: Row): Row | undefined {
  const columns = Object.keys(row);
  return store.get<Row>(
    `INSERT INTO ${table} (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')}) RETURNING *`,
    ...Object.values(row),
  );
}

export function updateRow(store: Store, table: Table, key: Key, values: Row): void {
  const assignments = Object.keys(values).map((column) => `${column} = ?`);
  store.run(`UPDATE ${table} SET ${assignments.join(', ')} WHERE ${byKey(table)}`, ...Object.values(values), ...key);
}

export function deleteRow(store: Store, table: Table, key: Key): void {
  store.run(`DELETE FROM ${table} WHERE ${byKey(table)}`, ...key);
}

/** Whether deleting the peer would take other rows with it, or be refused because of them. */
export function isPeerReferenced(store: Store, peerId: SqlValue): boolean {
  return Boolean(
    store.number(
      `SELECT EXISTS (SELECT 1 FROM messages WHERE peer_id = @peerId)
           OR EXISTS (SELECT 1 FROM peer_aliases WHERE peer_id = @peerId)
           OR EXISTS (SELECT 1 FROM session_peers WHERE peer_id = @peerId)
           OR EXISTS (SELECT 1 FROM facts WHERE subject_peer_id = @peerId OR observer_peer_id = @peerId)
           OR EXISTS (SELECT 1 FROM cards WHERE @peerId IN (subject_peer_id, observer_peer_id))`,
      { peerId },
    ),
  );
}
