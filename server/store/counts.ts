import type { Counts } from '../../shared/status.ts';
import { countMessages } from './messages.ts';
import type { Store } from './store.ts';

export function countRows(store: Store): Omit<Counts, 'pending_proposals' | 'open_questions' | 'due_questions'> {
  const count = (rows: string): number => store.number(`SELECT count(*) FROM ${rows}`);
  return {
    peers: count('peers'),
    sessions: count('sessions'),
    messages: countMessages(store, {}),
    facts: count('facts'),
    history: count('desk_history'),
  };
}

/** The values in use in a column that the dashboard filters by. */
export function distinctValues(store: Store, column: 'facts.kind' | 'facts.source' | 'sessions.platform'): string[] {
  const [table] = column.split('.');
  return store.column<string>(
    `SELECT value FROM (SELECT DISTINCT ${column} AS value FROM ${table}) WHERE value IS NOT NULL ORDER BY 1 LIMIT 200`,
  );
}

/** When an agent last recalled or wrote anything. */
export function lastContactOf(store: Store, peerId: string): string | null {
  const [time = null] = store.column<string | null>(
    `SELECT max(at) FROM (
       SELECT created_at AS at FROM messages WHERE id = (SELECT max(id) FROM messages WHERE peer_id = @peerId)
       UNION ALL SELECT max(created_at) FROM desk_proposals WHERE author = @peerId
       UNION ALL SELECT max(created_at) FROM desk_history WHERE actor = @peerId
       UNION ALL SELECT * FROM (SELECT created_at FROM desk_injections WHERE observer_peer_id = @peerId ORDER BY seq DESC LIMIT 1))`,
    { peerId },
  );
  return time;
}

type PeerReference = 'aliases' | 'messages' | 'session_peers' | `${'subject' | 'observer'}_${'facts' | 'cards'}`;

export function countRowsNaming(store: Store, peerId: string): Record<PeerReference, number> {
  const count = (table: string, column = 'peer_id'): number =>
    store.number(`SELECT count(*) FROM ${table} WHERE ${column} = ?`, peerId);
  return {
    aliases: count('peer_aliases'),
    messages: count('messages'),
    session_peers: count('session_peers'),
    subject_facts: count('facts', 'subject_peer_id'),
    observer_facts: count('facts', 'observer_peer_id'),
    subject_cards: count('cards', 'subject_peer_id'),
    observer_cards: count('cards', 'observer_peer_id'),
  };
}
