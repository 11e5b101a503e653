import type { Counts } from '../../../shared/schemas/status.ts';
import { cached } from '../cached.ts';
import { type Conditions, whereClause } from '../query.ts';
import type { Store } from '../store.ts';
import { countMessages } from './messages.ts';
import { heardBy } from './sessions.ts';

export const countRows = cached(
  'any write',
  (store): Omit<Counts, 'pending_proposals' | 'open_questions' | 'due_questions' | 'findings'> => {
    const count = (rows: string): number => store.number(`SELECT count(*) FROM ${rows}`);
    return {
      peers: count('peers'),
      sessions: count('sessions'),
      messages: countMessages(store, {}),
      facts: count('facts'),
      history: count('desk_history'),
    };
  },
);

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

/** For an agent, only the rows of its own conversations and memory. */
export function countRowsNaming(store: Store, peerId: string, agentId?: string): Record<PeerReference, number> {
  const count = (table: string, column: string, own: Conditions = {}): number => {
    const { sql, values } = whereClause({ [`${table}.${column} = ?`]: peerId, ...own });
    return store.number(`SELECT count(*) FROM ${table} WHERE ${sql}`, ...values);
  };
  const heard = (table: string): number => count(table, 'peer_id', { [heardBy(`${table}.session_id`)]: agentId });
  const observed = { 'observer_peer_id = ?': agentId };
  return {
    aliases: count('peer_aliases', 'peer_id'),
    messages: heard('messages'),
    session_peers: heard('session_peers'),
    subject_facts: count('facts', 'subject_peer_id', observed),
    observer_facts: count('facts', 'observer_peer_id', observed),
    subject_cards: count('cards', 'subject_peer_id', observed),
    observer_cards: count('cards', 'observer_peer_id', observed),
  };
}
