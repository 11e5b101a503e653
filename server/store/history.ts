import type { DecidedChange, HistoryFilter, HistorySummary } from '../../shared/history.ts';
import type { Page, PageQuery } from '../../shared/paging.ts';
import { lastMessageId } from './messages.ts';
import { containing, listPage, mapPage, parseOwn } from './query.ts';
import type { Store } from './store.ts';

export type StoredEntry = Omit<HistorySummary, 'actor_name' | 'author_name'>;

export type NewEntry = Pick<StoredEntry, 'kind' | 'title' | 'actor' | 'via'> &
  Partial<Pick<StoredEntry, 'author' | 'reason' | 'proposal_id' | 'undoes'>> & {
    peers: string[];
    changes: DecidedChange[];
  };

export interface EntryContents {
  peers: string[];
  changes: DecidedChange[];
  /** The newest message when the entry was written, which tells earlier messages from later ones. */
  lastMessageId: number;
}

type EntryRow = Omit<StoredEntry, 'notes' | 'incomplete' | 'erased'> & {
  seq: number;
  incomplete: number;
  erased: number;
  notes_json: string;
};

const COLUMNS =
  'seq, id, kind, title, actor, author, via, reason, proposal_id, undoes, undone_by, incomplete, erased, created_at, notes_json';

function toEntry({ seq: _seq, notes_json, ...row }: EntryRow): StoredEntry {
  return {
    ...row,
    incomplete: Boolean(row.incomplete),
    erased: Boolean(row.erased),
    notes: parseOwn<string[]>(notes_json),
  };
}

export function insertEntry(store: Store, { peers, changes, ...entry }: NewEntry): string {
  const { lastInsertRowid } = store.run(
    `INSERT INTO desk_history
       (kind, title, actor, author, via, reason, proposal_id, undoes, created_at, last_message_id, peers_json, changes_json)
     VALUES (@kind, @title, @actor, @author, @via, @reason, @proposal_id, @undoes, @now, @lastMessageId, @peers, @changes)`,
    {
      ...entry,
      author: entry.author ?? null,
      reason: entry.reason || null,
      proposal_id: entry.proposal_id ?? null,
      undoes: entry.undoes ?? null,
      now: store.now(),
      lastMessageId: lastMessageId(store),
      peers: JSON.stringify([...new Set(peers)]),
      changes: JSON.stringify(changes),
    },
  );
  return `h${lastInsertRowid}`;
}

export function getEntry(store: Store, id: string): StoredEntry | undefined {
  const row = store.get<EntryRow>(`SELECT ${COLUMNS} FROM desk_history WHERE id = ?`, id);
  return row && toEntry(row);
}

export function contentsOf(store: Store, id: string): EntryContents {
  const row = store.get<{ peers_json: string; changes_json: string; last_message_id: number }>(
    'SELECT peers_json, changes_json, last_message_id FROM desk_history WHERE id = ?',
    id,
  );
  return {
    peers: parseOwn<string[]>(row?.peers_json ?? '[]'),
    changes: parseOwn<DecidedChange[]>(row?.changes_json ?? '[]'),
    lastMessageId: row?.last_message_id ?? 0,
  };
}

export function setUndoneBy(store: Store, id: string, undoneBy: string | null): void {
  store.run('UPDATE desk_history SET undone_by = ? WHERE id = ?', undoneBy, id);
}

export function setIncomplete(store: Store, id: string, incomplete: boolean): void {
  store.run('UPDATE desk_history SET incomplete = ? WHERE id = ?', Number(incomplete), id);
}

export function unfinishedEntry(store: Store, kind: StoredEntry['kind'], title: string): string | undefined {
  const sql = 'SELECT id FROM desk_history WHERE incomplete AND undone_by IS NULL AND kind = ? AND title = ?';
  return store.column<string>(sql, kind, title)[0];
}

export function setPeers(store: Store, id: string, peers: string[]): void {
  store.run('UPDATE desk_history SET peers_json = ? WHERE id = ?', JSON.stringify([...new Set(peers)]), id);
}

/** Only for an entry that turned out to write nothing. */
export function deleteEntry(store: Store, id: string): void {
  store.run('DELETE FROM desk_history WHERE id = ?', id);
}

export function addNotes(store: Store, id: string, notes: string[]): void {
  const all = [...(getEntry(store, id)?.notes ?? []), ...notes];
  store.run('UPDATE desk_history SET notes_json = ? WHERE id = ?', JSON.stringify(all), id);
}

export function setTitle(store: Store, id: string, title: string): void {
  store.run('UPDATE desk_history SET title = ? WHERE id = ?', title, id);
}

export function listEntries(store: Store, filter: HistoryFilter, page: PageQuery): Page<StoredEntry> {
  const where = {
    'kind = ?': filter.kind,
    '? IN (actor, author)': filter.actor,
    '? IN (SELECT value FROM json_each(peers_json))': filter.peer,
    'created_at >= ?': filter.since,
    'created_at < ?': filter.until,
    [String.raw`title LIKE ? ESCAPE '\' OR reason LIKE ? ESCAPE '\' OR EXISTS (
       SELECT 1 FROM json_tree(changes_json) WHERE type = 'text' AND atom LIKE ? ESCAPE '\'
         AND (key IN ('content', 'alias') OR typeof(key) = 'integer'))`]: containing(filter.q),
  };
  return mapPage(
    listPage<EntryRow>(store, { from: 'desk_history', select: COLUMNS, where, orderBy: ['seq DESC'] }, page),
    toEntry,
  );
}

/** How many entries each local day has, from `since` on. */
export function entriesByDay(store: Store, since: string, utcOffsetMinutes: number): Map<string, number> {
  const rows = store.all<{ day: string; entries: number }>(
    'SELECT date(created_at, ?) AS day, count(*) AS entries FROM desk_history WHERE created_at >= ? GROUP BY day',
    `${utcOffsetMinutes} minutes`,
    since,
  );
  return new Map(rows.map(({ day, entries }) => [day, entries]));
}

export function allActors(store: Store): string[] {
  return store.column<string>(
    'SELECT actor FROM desk_history UNION SELECT author FROM desk_history WHERE author IS NOT NULL',
  );
}
