import type { Page, PageQuery } from '../../shared/paging.ts';
import type { Peer, Session } from '../../shared/rows.ts';
import { anyContains, listPage } from './query.ts';
import type { Store } from './store.ts';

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
    ...anyContains(['title', 'id'], filter.q),
  };
  return listPage<Session>(store, { from: 'sessions', where, orderBy: ['updated_at DESC', 'id'] }, page);
}

/** How many sessions the peer shares with each other peer. */
export function sharedSessionCounts(store: Store, peerId: string): Map<string, number> {
  const rows = store.all<{ peer_id: string; sessions: number }>(
    `SELECT theirs.peer_id, count(*) AS sessions FROM session_peers AS ours JOIN session_peers AS theirs USING (session_id)
     WHERE ours.peer_id = ? GROUP BY 1`,
    peerId,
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

/** The condition that the agent `?` took part in a session, or that no agent did. */
export function heardBy(sessionId: string): string {
  const members = `SELECT 1 FROM session_peers AS member WHERE member.session_id = ${sessionId}`;
  return `EXISTS (${members} AND member.peer_id = ?)
    OR NOT EXISTS (${members} AND +member.peer_id IN (SELECT id FROM peers WHERE kind = 'ai'))`;
}

export function wasHeardBy(store: Store, sessionId: string, agentId: string): boolean {
  return store.number(`SELECT ${heardBy('sessions.id')} FROM sessions WHERE id = ?`, agentId, sessionId) > 0;
}
