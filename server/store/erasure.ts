import { ANY_OF } from './query.ts';
import type { Row } from './rows.ts';
import type { SqlValue, Store } from './store.ts';

// Forgetting has to look at every row of every table, so it alone reads and writes them without knowing their shape.

export type Numbered = Row & { row_number: number };

/** `row_number` holds until the next VACUUM. */
export function everyRow<Shape = Row>(store: Store, table: string): Iterable<Shape & Numbered> {
  return store.each<Shape & Numbered>(`SELECT rowid AS row_number, * FROM ${table}`);
}

export function deleteRows(store: Store, table: string, rows: readonly { row_number: number }[]): void {
  if (rows.length === 0) return;
  store.run(`DELETE FROM ${table} WHERE rowid IN (${ANY_OF})`, JSON.stringify(rows.map((row) => row.row_number)));
}

export function overwrite(
  store: Store,
  table: string,
  row: { row_number: number },
  values: Record<string, SqlValue>,
): void {
  const assignments = Object.keys(values).map((column) => `${column} = ?`);
  store.run(`UPDATE ${table} SET ${assignments.join(', ')} WHERE rowid = ?`, ...Object.values(values), row.row_number);
}

export function renameSession(store: Store, from: string, to: string): void {
  store.db.pragma('defer_foreign_keys = ON');
  const columns = { sessions: 'id', session_peers: 'session_id', messages: 'session_id', summaries: 'scope_id' };
  for (const [table, column] of Object.entries(columns))
    store.run(`UPDATE ${table} SET ${column} = ? WHERE ${column} = ?`, to, from);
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

/** The ids and names that history shows a peer to have had, those of the peers merged into it included. */
export function formerNames(store: Store, peerId: string): { ids: string[]; names: string[] } {
  const ids = store.column<string>(
    `WITH RECURSIVE was (id) AS (
       VALUES (?) UNION
       SELECT value ->> '$.change.from_peer_id' FROM was, desk_history, json_each(changes_json)
       WHERE undone_by IS NULL AND changes_json LIKE '%merge_peers%' AND value ->> '$.decision' = 'accept'
         AND value ->> '$.change.op' = 'merge_peers' AND value ->> '$.change.to_peer_id' = was.id
         AND value ->> '$.change.from_peer_id' NOT IN (SELECT id FROM peers))
     SELECT id FROM was`,
    peerId,
  );
  const names = store.column<string>(
    `SELECT before_json ->> 'display_name' FROM desk_edits
     WHERE table_name = 'peers' AND before_json IS NOT NULL AND key_json ->> 0 IN (${ANY_OF})`,
    JSON.stringify(ids),
  );
  return { ids, names };
}

/** The sessions in which the peer is the only one, besides agents, who spoke or was a member. */
export function sessionsAloneWith(store: Store, peerId: string): string[] {
  const anotherPerson = (table: string): string =>
    `SELECT 1 FROM ${table} AS other JOIN peers ON peers.id = other.peer_id
     WHERE other.session_id = theirs.session_id AND peers.id != @peerId AND peers.kind != 'ai'`;
  return store.column<string>(
    `SELECT session_id FROM (SELECT session_id FROM session_peers WHERE peer_id = @peerId
       UNION SELECT session_id FROM messages WHERE peer_id = @peerId) AS theirs
     WHERE NOT EXISTS (${anotherPerson('session_peers')}) AND NOT EXISTS (${anotherPerson('messages')})`,
    { peerId },
  );
}

/** An importer's copy of a card is filed under a hash, so it is known by its lines: all were once on the peer's cards. */
export function importedCardsOf(store: Store, peerIds: string[]): string[] {
  return store.column<string>(
    `WITH peer AS (${ANY_OF}),
       card (lines) AS (
         SELECT content_json FROM cards WHERE subject_peer_id IN peer OR observer_peer_id IN peer
         UNION SELECT after_json ->> 'content_json' FROM desk_edits
         WHERE table_name = 'cards' AND (key_json ->> 0 IN peer OR key_json ->> 1 IN peer)),
       theirs AS (SELECT value FROM card, json_each(iif(json_valid(lines), lines, '[]')) WHERE value IS NOT NULL),
       copy (id, lines) AS (
         SELECT id, lines_json FROM desk_imported_cards
         UNION SELECT key_json ->> 0, after_json ->> 'lines_json' FROM desk_edits WHERE table_name = 'desk_imported_cards')
     SELECT DISTINCT id FROM copy
     WHERE json_array_length(lines) > 0 AND NOT EXISTS (SELECT 1 FROM json_each(lines) WHERE value NOT IN theirs)`,
    JSON.stringify(peerIds),
  );
}

export function summariesObservedBy(store: Store, peerId: string): string[] {
  return store.column<string>('SELECT summary_id FROM desk_summary_observers WHERE observer_peer_id = ?', peerId);
}
