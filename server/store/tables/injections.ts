import type { ContextLine } from '../../../shared/schemas/context.ts';
import type { Injection } from '../../../shared/schemas/injections.ts';
import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { ANY_OF, listPage, mapPage, parseOwn, whereClause } from '../query.ts';
import type { Store } from '../store.ts';
import { type Bookmark, lastEditIn } from './prompt-facts.ts';

export type StoredInjection = Omit<Injection, 'subject_name' | 'observer_name' | 'text' | 'reply'> & {
  reply_id: number | null;
};

/** One agent's replayed history of one conversation about one person. */
export type Thread = Pair & { session_id: string };

type InjectionRow = Omit<StoredInjection, 'id' | 'lines' | 'whole'> & {
  seq: number;
  lines_json: string;
  whole: number;
};

export function logInjection(store: Store, thread: Thread, query: string, lines: ContextLine[], whole: boolean): void {
  store.run(
    `INSERT INTO desk_injections (session_id, subject_peer_id, observer_peer_id, query, lines_json, whole, created_at)
     VALUES (@session_id, @subject_peer_id, @observer_peer_id, @query, @lines, @whole, @now)`,
    { ...thread, query, lines: JSON.stringify(lines), whole: Number(whole), now: store.now() },
  );
}

/** A row from a clock that was far ahead would outlive the setting, so it goes too. */
export function pruneInjections(store: Store, before: string): void {
  store.run('DELETE FROM desk_injections WHERE created_at < ? OR created_at > ?', before, store.daysAgo(-1));
}

/** Ties a reply to the session's latest turn, or the latest with this message. False if that has one, or there is none. */
export function attachReply(store: Store, sessionId: string, replyId: number, query?: string): boolean {
  const { sql, values } = whereClause({ 'session_id = ?': sessionId, 'query = ?': query });
  const latest = `SELECT max(seq) FROM desk_injections WHERE ${sql}`;
  return (
    store.run(
      `UPDATE desk_injections SET reply_id = ? WHERE reply_id IS NULL AND seq = (${latest})`,
      replyId,
      ...values,
    ).changes > 0
  );
}

export function listInjections(
  store: Store,
  filter: Partial<Thread> & { replyIds?: number[] | undefined },
  page: PageQuery,
): Page<StoredInjection> {
  const where = {
    'subject_peer_id = ?': filter.subject_peer_id,
    'observer_peer_id = ?': filter.observer_peer_id,
    'session_id = ?': filter.session_id,
    [`reply_id IN (${ANY_OF})`]: filter.replyIds && JSON.stringify(filter.replyIds),
  };
  return mapPage(
    listPage<InjectionRow>(store, { from: 'desk_injections', where, orderBy: ['seq DESC'] }, page),
    ({ seq, lines_json, ...row }) => ({
      ...row,
      id: `i${seq}`,
      whole: Boolean(row.whole),
      lines: parseOwn<ContextLine[]>(lines_json),
    }),
  );
}

/** The lines of each turn of its thread, from the last that was sent whole up to this one. Empty if it is not logged. */
export function linesUpTo(store: Store, id: string): ContextLine[][] {
  const turns = store.column<string>(
    `WITH thread AS (
       SELECT earlier.* FROM desk_injections AS turn JOIN desk_injections AS earlier USING (session_id, observer_peer_id)
       WHERE turn.seq = ? AND earlier.seq <= turn.seq)
     SELECT lines_json FROM thread WHERE seq >= (SELECT coalesce(max(seq), 0) FROM thread WHERE whole) ORDER BY seq`,
    Number(/^i(\d+)$/.exec(id)?.[1] ?? 0),
  );
  return turns.map((json) => parseOwn<ContextLine[]>(json));
}

/** Whoever the subject was: after a merge is undone, what was said of the other person has to be taken back. */
const BY_THREAD = 'session_id = @session_id AND observer_peer_id = @observer_peer_id';

/** The lines that a thread has been sent and that still stand, and where memory stood then. */
export interface Sent {
  lines: ContextLine[];
  since: Bookmark;
}

/** `null` if it has been sent nothing. */
export function sentTo(store: Store, thread: Thread): Sent | null {
  // A file of an earlier format has no `last_edit`.
  const row = store.get<{ lines_json: string; sent_at: string; last_edit?: number | null }>(
    `SELECT * FROM desk_sent WHERE ${BY_THREAD}`,
    thread,
  );
  if (!row) return null;
  const since = { lastEdit: row.last_edit ?? lastEditIn(store), at: row.sent_at };
  return { lines: parseOwn<ContextLine[]>(row.lines_json), since };
}

export function saveSent(store: Store, thread: Thread, { lines, since }: Sent, forgetBefore: string): void {
  store.run('DELETE FROM desk_sent WHERE sent_at < ?', forgetBefore);
  store.run(
    `INSERT INTO desk_sent VALUES (@session_id, @observer_peer_id, @lines, @at, @lastEdit)
     ON CONFLICT DO UPDATE SET lines_json = @lines, sent_at = @at, last_edit = @lastEdit`,
    { ...thread, ...since, lines: JSON.stringify(lines) },
  );
}

export function forgetSentLines(store: Store, sessionId: string): void {
  store.run('DELETE FROM desk_sent WHERE session_id = ?', sessionId);
}
