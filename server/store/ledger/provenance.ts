import type { Change } from '../../../shared/changes/changes.ts';
import type { DecidedChange } from '../../../shared/schemas/history.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { ANY_OF, parseOwn } from '../query.ts';
import type { Store } from '../store.ts';

// Where rows came from and whose they were, which forgetting follows.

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

/** Whether anyone but `@peerId` and agents spoke in a session or was a member. */
function hasAnotherPerson(sessionId: string): string {
  const among = (table: string): string =>
    `EXISTS (SELECT 1 FROM ${table} AS other JOIN peers ON peers.id = other.peer_id
       WHERE other.session_id = ${sessionId} AND peers.id != @peerId AND peers.kind != 'ai')`;
  return `(${among('session_peers')} OR ${among('messages')})`;
}

/** The sessions in which the peer is the only one, besides agents, who spoke or was a member. */
export function sessionsAloneWith(store: Store, peerId: string): string[] {
  return store.column<string>(
    `SELECT session_id FROM (SELECT session_id FROM session_peers WHERE peer_id = @peerId
       UNION SELECT session_id FROM messages WHERE peer_id = @peerId) AS theirs
     WHERE NOT ${hasAnotherPerson('theirs.session_id')}`,
    { peerId },
  );
}

export function isStillAloneWith(store: Store, peerId: string, sessionId: string): boolean {
  return !store.number(`SELECT ${hasAnotherPerson('@sessionId')}`, { peerId, sessionId });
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

/** The changes that each history entry applied, of the entries that have this word in them. */
export function appliedChanges(store: Store, word: string): Change[][] {
  return store
    .column<string>('SELECT changes_json FROM desk_history WHERE instr(changes_json, ?)', word)
    .map((json) =>
      parseOwn<DecidedChange[]>(json).flatMap(({ decision, change }) => (decision === 'accept' ? change : [])),
    );
}

/** Every text that history shows the fact to have had. */
export function wordingsOf(store: Store, factId: string): string[] {
  return store.column<string>(
    `SELECT DISTINCT value FROM desk_edits, json_each(json_array(before_json ->> 'content', after_json ->> 'content'))
     WHERE table_name = 'facts' AND key_json = ? AND value IS NOT NULL`,
    JSON.stringify([factId]),
  );
}

/** The sessions of the fact's subject that had begun when it was written, and were still in use. */
export function sessionsOpenAt(store: Store, { subject_peer_id, created_at }: Fact): string[] {
  const members = 'SELECT peer_id FROM session_peers WHERE session_id = id';
  return store.column<string>(
    `SELECT id FROM sessions WHERE updated_at >= @created_at AND created_at <= @created_at
       AND (@subject_peer_id IN (${members}) OR NOT EXISTS (${members}))`,
    { subject_peer_id, created_at },
  );
}

/** The message that a reply answered. */
export function messageAnswered(
  store: Store,
  sessionId: string,
  replyId: number,
): { id: number; content: unknown } | undefined {
  return store.get(
    `SELECT id, content FROM messages WHERE role != 'assistant'
       AND id = (SELECT max(id) FROM messages WHERE session_id = ? AND id < ?)`,
    sessionId,
    replyId,
  );
}

/** Each account, with every peer that holds it, has held it, or has messages that it sent. */
export function accountHolders(store: Store): { alias: string; peer_id: string }[] {
  return store.all(
    `SELECT alias, peer_id FROM (
       SELECT alias, peer_id FROM peer_aliases
       UNION SELECT alias, peer_id FROM desk_message_aliases JOIN messages ON id = message_id
       UNION SELECT key_json ->> 0, before_json ->> 'peer_id' FROM desk_edits WHERE table_name = 'peer_aliases')
     WHERE instr(alias, ':') AND peer_id IN (SELECT id FROM peers)`,
  );
}
