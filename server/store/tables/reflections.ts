import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import type { Pair, Summary } from '../../../shared/schemas/rows.ts';
import { hasWords, listPage, mapPage, whereClause } from '../query.ts';
import type { Store } from '../store.ts';
import { getMessage, messageIdsAfter } from './messages.ts';
import { hasOthers, heardBy, NOT_IN_OTHER_REPO } from './sessions.ts';

export interface Reflector {
  session_id: string;
  observer_peer_id: string;
}

interface Span {
  first: number;
  last: number;
}

/** A summary with no recorded observer, as hermes-local-memory writes them, is everyone's. */
const SUMMARIES_FOR = `SELECT summaries.* FROM summaries LEFT JOIN desk_summary_observers ON summary_id = id
  WHERE scope = 'session' AND scope_id = @session_id AND coalesce(observer_peer_id, @observer_peer_id) = @observer_peer_id`;

/** Oldest first. */
export function summariesFor(store: Store, { session_id, observer_peer_id }: Reflector): Summary[] {
  const sql = `${SUMMARIES_FOR} ORDER BY covered_to_message_id, updated_at, summaries.rowid`;
  return store.all<Summary>(sql, { session_id, observer_peer_id });
}

/** The latest sessions of a pair that are looked at for a summary. */
const SESSIONS_CONSIDERED = 50;
const REGULAR = 500;

export type RecentSummary = Pick<Summary, 'id' | 'content'> & { said_at: string };

/** The last summary of each of the pair's latest sessions that has one, latest first. */
export function recentSummaries(
  store: Store,
  { subject_peer_id, observer_peer_id }: Pair,
  {
    except,
    isPrivateOnly,
    repoId,
  }: { except: string | undefined; isPrivateOnly: boolean; repoId?: string | undefined },
  limit: number,
): RecentSummary[] {
  const memberships = 'SELECT session_id FROM session_peers WHERE peer_id = ?';
  // A regular's sessions are soon met among the latest. Anyone else's are quicker to sort.
  const isRegular = store.number(`SELECT count(*) FROM (${memberships} LIMIT ${REGULAR})`, subject_peer_id) === REGULAR;
  const { sql, values } = whereClause({
    'id != ?': except,
    [NOT_IN_OTHER_REPO]: repoId,
    [isRegular ? `EXISTS (${memberships} AND session_id = sessions.id)` : `id IN (${memberships})`]: subject_peer_id,
    [heardBy('sessions.id')]: observer_peer_id,
  });
  const latest = `SELECT id FROM sessions WHERE ${sql} ORDER BY updated_at DESC, id LIMIT ${SESSIONS_CONSIDERED}`;
  const summarised = store.column<string>(
    `SELECT id FROM (${latest}) AS latest WHERE EXISTS (SELECT 1 FROM summaries WHERE scope_id = latest.id)`,
    ...values,
  );
  const recent: RecentSummary[] = [];
  for (const session_id of summarised) {
    if (recent.length === limit) break;
    if (isPrivateOnly && hasOthers(store, session_id, [subject_peer_id, observer_peer_id])) continue;
    const last = store.get<Summary>(`${SUMMARIES_FOR} ORDER BY coalesce(covered_to_message_id, 0) DESC, id DESC`, {
      session_id,
      observer_peer_id,
    });
    if (!last) continue;
    const said_at = String(getMessage(store, last.covered_to_message_id ?? 0)?.created_at ?? last.created_at);
    recent.push({ id: last.id, content: last.content, said_at });
  }
  return recent.sort((a, b) => b.said_at.localeCompare(a.said_at));
}

export type ObservedSummary = Summary & { observer_peer_id: string | null };

/** In the order of the conversation, one session after another. */
export function listSummaries(
  store: Store,
  filter: { id?: string | undefined; session?: string | undefined; q?: string | undefined },
  page: PageQuery,
): Page<ObservedSummary> {
  const listing = {
    from: `(SELECT summaries.*, observer_peer_id, coalesce(covered_to_message_id, 0) AS ends_at
            FROM summaries LEFT JOIN desk_summary_observers ON summary_id = id)`,
    where: {
      'id = ?': filter.id,
      [`scope = 'session' AND scope_id = ?`]: filter.session,
      ...hasWords(['content'], filter.q),
    },
    orderBy: ['scope_id', 'ends_at', 'id'],
  };
  return mapPage(
    listPage<ObservedSummary & { ends_at: number }>(store, listing, page),
    ({ ends_at: _endsAt, ...summary }) => summary,
  );
}

/** Everyone who has reflected on the session, or proposed to. */
export function reflectorsOf(store: Store, sessionId: string): string[] {
  return store.column<string>(
    `SELECT observer_peer_id FROM desk_windows WHERE session_id = @sessionId
     UNION SELECT window_observer_id FROM desk_proposals WHERE window_session_id = @sessionId`,
    { sessionId },
  );
}

/** The message up to which the observer's reflection on a session has been applied. */
export function appliedCheckpoint(store: Store, reflector: Reflector): number {
  return endOfCoverage(store, reflector.session_id, appliedSpans(store, reflector));
}

/** The same, also counting windows whose proposal waits, was rejected, or had nothing to add. */
export function offeredCheckpoint(store: Store, reflector: Reflector): number {
  const proposed = store.all<Span>(
    `SELECT window_from AS first, window_to AS last FROM desk_proposals
     WHERE window_session_id = ? AND window_observer_id = ? AND status != 'applied'`,
    reflector.session_id,
    reflector.observer_peer_id,
  );
  return endOfCoverage(store, reflector.session_id, [...appliedSpans(store, reflector), ...proposed]);
}

function appliedSpans(store: Store, { session_id, observer_peer_id }: Reflector): Span[] {
  return store.all<Span>(
    `SELECT from_message_id AS first, to_message_id AS last FROM desk_windows
     WHERE session_id = @session_id AND observer_peer_id = @observer_peer_id
     UNION ALL
     SELECT 0, coalesce(max(covered_to_message_id), 0) FROM summaries
     WHERE scope = 'session' AND scope_id = @session_id AND id NOT IN (SELECT summary_id FROM desk_summary_observers)`,
    { session_id, observer_peer_id },
  );
}

/** Stops at the first gap, so that no message is passed over unread. */
function endOfCoverage(store: Store, sessionId: string, spans: Span[]): number {
  let checkpoint = 0;
  for (const span of spans.toSorted((a, b) => a.first - b.first)) {
    const [nextId = Number.POSITIVE_INFINITY] = messageIdsAfter(store, sessionId, checkpoint, 1);
    if (span.first > nextId) break;
    checkpoint = Math.max(checkpoint, span.last);
  }
  return checkpoint;
}
