import type { SqlValue, Store } from './store.ts';

/** The tables that history tracks, by their primary keys. Never the rowid, which a VACUUM may change. */
export const PRIMARY_KEYS = {
  profiles: ['id'],
  sessions: ['id'],
  peers: ['id'],
  peer_aliases: ['alias'],
  session_peers: ['session_id', 'peer_id'],
  messages: ['id'],
  facts: ['id'],
  cards: ['subject_peer_id', 'observer_peer_id', 'scope', 'scope_id'],
  summaries: ['id'],
  desk_summary_observers: ['summary_id'],
  desk_windows: ['id'],
  desk_fact_notes: ['fact_id'],
  desk_fact_dates: ['fact_id', 'side'],
  desk_pins: ['fact_id'],
  desk_dismissals: ['id'],
  desk_imported_cards: ['id'],
  desk_questions: ['id'],
  desk_peer_marks: ['peer_id'],
  desk_distinct_peers: ['id'],
  desk_grants: ['fact_id', 'share'],
  desk_received: ['fact_id', 'share'],
  desk_received_validity: ['fact_id', 'origin'],
  desk_teams: ['share'],
  desk_members: ['share', 'agent_id'],
  desk_recall_weights: ['agent_id', 'kind'],
  desk_settings: ['key'],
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

const ROWS_PER_INSERT = 500;

/** For rows with the same columns. A full-text index is written out after each statement, so few statements are much quicker. */
export function insertRows(store: Store, table: Table, rows: readonly Row[]): void {
  const columns = Object.keys(rows[0] ?? {});
  for (let done = 0; done < rows.length; ) {
    // Only two lengths, since each is a statement that the store keeps.
    const batch = rows.slice(done, done + (rows.length - done >= ROWS_PER_INSERT ? ROWS_PER_INSERT : 1));
    const places = batch.map(() => `(${columns.map(() => '?').join(', ')})`).join(', ');
    const values = batch.flatMap((row) => columns.map((column) => row[column] ?? null));
    store.run(`INSERT INTO ${table} (${columns.join(', ')}) VALUES ${places}`, ...values);
    done += batch.length;
  }
}

export function updateRow(store: Store, table: Table, key: Key, values: Row): void {
  const assignments = Object.keys(values).map((column) => `${column} = ?`);
  store.run(`UPDATE ${table} SET ${assignments.join(', ')} WHERE ${byKey(table)}`, ...Object.values(values), ...key);
}

export function deleteRow(store: Store, table: Table, key: Key): void {
  store.run(`DELETE FROM ${table} WHERE ${byKey(table)}`, ...key);
}
