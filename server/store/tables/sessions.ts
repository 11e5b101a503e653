import { CODING_HOST_IDS, type CodingHost } from '../../../shared/coding-hosts.ts';
import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import type { Peer, Session } from '../../../shared/schemas/rows.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { ANY_OF, hasWords, listPage, whereClause } from '../query.ts';
import type { Store } from '../store.ts';

export interface Membership {
  session_id: string;
  peer_id: string;
  role: string;
  joined_at: string;
  left_at: string | null;
}

export type Participant = Pick<Membership, 'session_id' | 'peer_id' | 'role'> & Pick<Peer, 'display_name' | 'kind'>;

export type SessionDetails = Pick<Session, 'id'> & Partial<Pick<Session, 'platform' | 'external_id' | 'title'>>;

export function getSession(store: Store, id: string): Session | undefined {
  return store.get<Session>('SELECT * FROM sessions WHERE id = ?', id);
}

export interface SessionFilter {
  q?: string | undefined;
  peer_id?: string | undefined;
  platform?: string | undefined;
}

export function listSessions(store: Store, filter: SessionFilter, page: PageQuery): Page<Session> {
  const where = {
    'platform = ?': filter.platform,
    'id IN (SELECT session_id FROM session_peers WHERE peer_id = ?)': filter.peer_id,
    ...hasWords(['title', 'id'], filter.q),
  };
  return listPage<Session>(store, { from: 'sessions', where, orderBy: ['updated_at DESC', 'id'] }, page);
}

/** How many sessions the peer shares with each other peer, of those that the agent heard if one is named. */
export function sharedSessionCounts(store: Store, peerId: string, agentId?: string): Map<string, number> {
  const { sql, values } = whereClause({ 'ours.peer_id = ?': peerId, [heardBy('ours.session_id')]: agentId });
  const rows = store.all<{ peer_id: string; sessions: number }>(
    `SELECT theirs.peer_id, count(*) AS sessions FROM session_peers AS ours JOIN session_peers AS theirs USING (session_id)
     WHERE ${sql} GROUP BY 1`,
    ...values,
  );
  return new Map(rows.map(({ peer_id, sessions }) => [peer_id, sessions]));
}

/** Creates the session or marks it as updated. Details that are not given keep their stored values. */
export function touchSession(store: Store, session: SessionDetails): void {
  store.run(
    `INSERT INTO sessions (id, profile_id, platform, external_id, title, created_at, updated_at)
     VALUES (@id, 'default', @platform, @external_id, @title, @now, @now)
     ON CONFLICT (id) DO UPDATE SET
       platform = coalesce(@platform, platform), external_id = coalesce(@external_id, external_id),
       title = coalesce(@title, title), updated_at = @now`,
    {
      id: session.id,
      platform: session.platform ?? null,
      external_id: session.external_id ?? null,
      title: session.title ?? null,
      now: store.now(),
    },
  );
}

/** What the hooks keep in a session's metadata. */
interface SessionNotes {
  folder?: string | undefined;
  repo_id?: string | undefined;
  /** How much of the host's transcript has been looked at. */
  transcript_bytes?: number;
  /** When the agent was last asked to reflect: the newest message, and the newest that it had read. */
  asked?: { at_message: number; read_up_to: number };
}

export type HookedSession = { id: string; platform: CodingHost } & SessionNotes;

const METADATA = `iif(json_valid(metadata_json), metadata_json, '{}')`;

/** Does nothing if there is no such session. */
export function noteInSession(store: Store, id: string, notes: SessionNotes): void {
  store.run(`UPDATE sessions SET metadata_json = json_patch(${METADATA}, ?) WHERE id = ?`, JSON.stringify(notes), id);
}

/** The condition that a session was not held in another repository than `?`. */
export const NOT_IN_OTHER_REPO = `coalesce(json_extract(${METADATA}, '$.repo_id') = ?, TRUE)`;

export function notesInSession(store: Store, id: string): SessionNotes {
  return parseStored(getSession(store, id)?.metadata_json ?? '') ?? {};
}

/** The sessions that a coding host's hooks have captured between these two, the latest first. */
export function hookedSessions(
  store: Store,
  { agentId, userId, since }: { agentId: string; userId: string; since?: string },
  limit: number,
): HookedSession[] {
  const member = 'EXISTS (SELECT 1 FROM session_peers WHERE session_id = sessions.id AND peer_id = ?)';
  return store
    .all<{ id: string; platform: CodingHost; notes: string }>(
      `SELECT id, platform, ${METADATA} AS notes FROM sessions
       WHERE platform IN (${ANY_OF}) AND updated_at >= ? AND ${member} AND ${member}
       ORDER BY updated_at DESC, rowid DESC LIMIT ?`,
      JSON.stringify(CODING_HOST_IDS),
      since ?? '',
      agentId,
      userId,
      limit,
    )
    .map(({ notes, ...session }) => ({ ...(parseStored(notes) as SessionNotes), ...session }));
}

export function participantsOf(store: Store, sessionId: string): Participant[] {
  return store.all<Participant>(
    `SELECT session_id, peer_id, role, display_name, kind FROM session_peers JOIN peers ON peers.id = peer_id
     WHERE session_id = ? AND left_at IS NULL ORDER BY role, display_name COLLATE NOCASE, peers.id`,
    sessionId,
  );
}

export function membershipsOf(store: Store, peerId: string): Membership[] {
  return store.all<Membership>('SELECT * FROM session_peers WHERE peer_id = ?', peerId);
}

/** Whether the peer is or was a member of the session, or wrote in it. */
export function tookPart(store: Store, sessionId: string, peerId: string): boolean {
  return Boolean(
    store.number(
      `SELECT EXISTS (SELECT 1 FROM session_peers WHERE session_id = @sessionId AND peer_id = @peerId)
           OR EXISTS (SELECT 1 FROM messages WHERE session_id = @sessionId AND +peer_id = @peerId)`,
      { sessionId, peerId },
    ),
  );
}

/** Whether anyone but these peers is or was a member of the session, or wrote in it. */
export function hasOthers(store: Store, sessionId: string, peerIds: readonly string[]): boolean {
  const among = (table: string): string =>
    `EXISTS (SELECT 1 FROM ${table} WHERE session_id = @sessionId AND +peer_id NOT IN (SELECT value FROM json_each(@ids)))`;
  const sql = `SELECT ${among('session_peers')} OR ${among('messages')}`;
  return Boolean(store.number(sql, { sessionId, ids: JSON.stringify(peerIds) }));
}

/** Does nothing if the peer is a member already. */
export function joinSession(store: Store, sessionId: string, peerId: string, role: 'assistant' | 'participant'): void {
  store.run(
    'INSERT INTO session_peers (session_id, peer_id, role, joined_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING',
    sessionId,
    peerId,
    role,
    store.now(),
  );
}

/** By its role too: an agent may run under a peer that an import took for a person. */
const IS_AGENT = `(member.role = 'assistant' OR +member.peer_id IN (SELECT id FROM peers WHERE kind = 'ai'))`;
export const CLOSED = 'agent_forgotten';

/** Before an agent is forgotten, so that what it was told does not pass for a conversation that had no agent. */
export function closeSessionsOf(store: Store, peerId: string): void {
  store.run(
    `UPDATE sessions SET metadata_json = json_set(${METADATA}, '$.${CLOSED}', 1)
     WHERE id IN (SELECT session_id FROM session_peers AS member WHERE peer_id = ? AND ${IS_AGENT})`,
    peerId,
  );
}

// Earlier releases made an agent a member only once it had replied. These two read such a session, as `held`.

/** Only capture records aliases. The test for any at all spares a search of a file that has no index of sessions. */
const HAD_AN_AGENT = `held.platform IN ('mcp', 'chat')
  OR NOT EXISTS (SELECT 1 FROM session_peers WHERE session_id = held.id)
  OR EXISTS (SELECT 1 FROM desk_message_aliases) AND EXISTS (
    SELECT 1 FROM desk_message_aliases WHERE message_id = (SELECT min(id) FROM messages WHERE session_id = held.id))`;

/** The agent that was sent memory in it, else the only one there was, else the one that concluded from a turn as it was said. */
const ITS_AGENT = `coalesce(
  (SELECT observer_peer_id FROM desk_sent WHERE session_id = held.id),
  (SELECT observer_peer_id FROM desk_injections WHERE session_id = held.id),
  (SELECT iif(count(*) = 1, min(id), NULL) FROM peers WHERE kind = 'ai' AND created_at <= held.created_at),
  (SELECT observer_peer_id FROM messages AS said JOIN desk_fact_evidence ON message_id = said.id
     JOIN desk_fact_docs USING (doc) JOIN facts ON facts.id = fact_id
   WHERE said.session_id = held.id AND facts.created_at <= said.created_at ORDER BY facts.rowid))`;

/** The condition that the agent `?` took part in a session, or that no agent did. If it is unknown which did, none reads it. */
export function heardBy(sessionId: string): string {
  const members = `SELECT 1 FROM session_peers AS member WHERE member.session_id = ${sessionId}`;
  return `EXISTS (${members} AND member.peer_id = ?)
    OR NOT EXISTS (${members} AND ${IS_AGENT}) AND NOT EXISTS (
      SELECT 1 FROM sessions AS held WHERE held.id = ${sessionId}
        AND (instr(held.metadata_json, '"${CLOSED}"') OR (${HAD_AN_AGENT}) AND ${ITS_AGENT} IS NOT ?))`;
}

export function wasHeardBy(store: Store, sessionId: string, agentId: string): boolean {
  const { sql, values } = whereClause({ 'id = ?': sessionId, [heardBy('sessions.id')]: agentId });
  return store.number(`SELECT count(*) FROM sessions WHERE ${sql}`, ...values) > 0;
}
