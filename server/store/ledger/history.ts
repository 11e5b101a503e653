import type { Change } from '../../../shared/changes/changes.ts';
import type { DecidedChange, HistoryFilter, HistorySummary } from '../../../shared/schemas/history.ts';
import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import { listPage, mapPage, parseOwn } from '../query.ts';
import type { Store } from '../store.ts';
import { lastMessageId } from '../tables/messages.ts';

export type StoredEntry = Omit<HistorySummary, 'actor_name' | 'author_name'>;

export type NewEntry = Pick<StoredEntry, 'kind' | 'title' | 'actor' | 'via'> &
  Partial<Pick<StoredEntry, 'author' | 'reason' | 'proposal_id' | 'undoes' | 'incomplete'>> &
  Partial<Pick<EntryContents, 'peers' | 'changes'>>;

export interface EntryContents {
  peers: string[];
  changes: DecidedChange[];
  /** The newest message when the entry was written, which tells earlier messages from later ones. */
  lastMessageId: number;
}

type EntryRow = Omit<StoredEntry, 'notes' | 'incomplete' | 'erased'> & {
  seq: number;
  turn?: string;
  incomplete: number;
  erased: number;
  notes_json: string;
};

const COLUMNS =
  'seq, id, kind, title, actor, author, via, reason, proposal_id, undoes, undone_by, incomplete, erased, created_at, notes_json';

/**
 * A rejection writes no memory and so has no row of history: it is read from its proposal, whose id it has.
 * It is listed after the entry that was the newest at the time, in the order of `turn`.
 */
const REJECTIONS = `SELECT
    coalesce((SELECT seq FROM desk_history WHERE created_at <= decided_at ORDER BY created_at DESC, seq DESC), 0) AS seq,
    id, 'rejection' AS kind, 'Rejected: ' || title AS title, 'reviewer' AS actor, author, 'dashboard' AS via,
    decision_reason AS reason, id AS proposal_id, NULL AS undoes, NULL AS undone_by, 0 AS incomplete, 0 AS erased,
    decided_at AS created_at, '[]' AS notes_json, printf('%s %015d', decided_at, seq) AS turn
  FROM desk_proposals WHERE status = 'rejected'`;
const WITH_REJECTIONS = `(SELECT ${COLUMNS}, '' AS turn FROM desk_history UNION ALL ${REJECTIONS})`;

function toEntry({ seq: _seq, turn: _turn, notes_json, ...row }: EntryRow): StoredEntry {
  return {
    ...row,
    incomplete: Boolean(row.incomplete),
    erased: Boolean(row.erased),
    notes: parseOwn<string[]>(notes_json),
  };
}

export function insertEntry(store: Store, { peers = [], changes = [], ...entry }: NewEntry): string {
  const { lastInsertRowid } = store.run(
    `INSERT INTO desk_history
       (kind, title, actor, author, via, reason, proposal_id, undoes, incomplete, created_at,
        last_message_id, peers_json, changes_json)
     VALUES (@kind, @title, @actor, @author, @via, @reason, @proposal_id, @undoes, @incomplete, @now,
        @lastMessageId, @peers, @changes)`,
    {
      ...entry,
      author: entry.author ?? null,
      reason: entry.reason || null,
      proposal_id: entry.proposal_id ?? null,
      undoes: entry.undoes ?? null,
      incomplete: Number(entry.incomplete ?? false),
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

export function getRejection(store: Store, proposalId: string): StoredEntry | undefined {
  const row = store.get<EntryRow>(`${REJECTIONS} AND id = ?`, proposalId);
  return row && toEntry(row);
}

/** The first few changes of a proposal, which may have thousands. Skipped ones come last. */
export function firstChanges(store: Store, proposalId: string, limit: number): Change[] {
  const sql = `SELECT change_json FROM desk_changes WHERE proposal_id = ? ORDER BY decision = 'reject', position LIMIT ?`;
  return store.column<string>(sql, proposalId, limit).map(parseOwn<Change>);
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

export function setComplete(store: Store, id: string): void {
  store.run('UPDATE desk_history SET incomplete = 0 WHERE id = ?', id);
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

export function notesOf(store: Store, id: string | null | undefined): string[] {
  return getEntry(store, id ?? '')?.notes ?? [];
}

export function addNotes(store: Store, id: string, notes: string[]): void {
  const all = [...notesOf(store, id), ...notes];
  store.run('UPDATE desk_history SET notes_json = ? WHERE id = ?', JSON.stringify(all), id);
}

export function setTitle(store: Store, id: string, title: string): void {
  store.run('UPDATE desk_history SET title = ? WHERE id = ?', title, id);
}

const matches = (text: string): string => `has_words(${text}, ?)`;
const IS_WORDING = `type = 'text' AND (tree.key IN ('content', 'alias') OR typeof(tree.key) = 'integer') AND ${matches('atom')}`;

const ownRow = (list: string, test: string): string =>
  `EXISTS (SELECT 1 FROM desk_history AS own, ${list} AS tree WHERE own.seq = entry.seq AND ${test})`;
const proposed = (test: string): string =>
  `EXISTS (SELECT 1 FROM desk_changes AS asked, json_tree(change_json) AS tree WHERE asked.proposal_id = entry.id AND ${test})`;

/** An undo has no changes, only the rows that it wrote. A share's row and a moved fact's hold just the fact's id. */
const WROTE_TEXT = `EXISTS (SELECT 1 FROM desk_edits WHERE history_id = entry.id AND table_name != 'messages' AND (
  ${['before_json', 'after_json']
    .map(
      (side) => `${matches(`coalesce(${side} ->> 'content', ${side} ->> 'alias')`)} OR table_name = 'cards' AND EXISTS (
        SELECT 1 FROM json_each(iif(json_valid(${side} ->> 'content_json'), ${side} ->> 'content_json', '[]')) WHERE ${matches('atom')})`,
    )
    .join(' OR ')}
  OR table_name IN ('facts', 'desk_grants') AND ${matches('(SELECT content FROM facts WHERE id = key_json ->> 0)')}))`;

const HAS_TEXT = `${matches(`concat_ws(' ', title, reason)`)} OR CASE kind
  WHEN 'rejection' THEN ${proposed(IS_WORDING)} WHEN 'undo' THEN ${WROTE_TEXT}
  ELSE ${ownRow('json_tree(changes_json)', IS_WORDING)} END`;
const CONCERNS_PEER = `iif(kind = 'rejection',
  ${proposed(`tree.key GLOB '*peer_id' AND atom = ?`)}, ${ownRow('json_each(peers_json)', 'atom = ?')})`;

export function listEntries(store: Store, filter: HistoryFilter, page: PageQuery): Page<StoredEntry> {
  const where = {
    'kind = ?': filter.kind,
    '? IN (actor, author)': filter.actor,
    [CONCERNS_PEER]: filter.peer,
    'created_at >= ?': filter.since,
    'created_at < ?': filter.until,
    [HAS_TEXT]: filter.q || undefined,
  };
  // A script may undo the newest entry of a plain list, which a rejection must not be.
  const listing =
    (filter.rejections ?? (Boolean(filter.q) || filter.kind === 'rejection'))
      ? { from: `${WITH_REJECTIONS} AS entry`, orderBy: ['seq DESC', 'turn DESC'] }
      : { from: 'desk_history AS entry', select: COLUMNS, orderBy: ['seq DESC'] };
  return mapPage(listPage<EntryRow>(store, { ...listing, where }, page), toEntry);
}

/** How many entries each local day has, from `since` on. */
export function entriesByDay(store: Store, since: string, utcOffsetMinutes: number): Map<string, number> {
  const rows = store.all<{ day: string; entries: number }>(
    `SELECT date(created_at, ?) AS day, count(*) AS entries FROM ${WITH_REJECTIONS} WHERE created_at >= ? GROUP BY day`,
    `${utcOffsetMinutes} minutes`,
    since,
  );
  return new Map(rows.map(({ day, entries }) => [day, entries]));
}

export function allActors(store: Store): string[] {
  return store.column<string>(
    `SELECT actor FROM ${WITH_REJECTIONS} UNION SELECT author FROM ${WITH_REJECTIONS} WHERE author IS NOT NULL`,
  );
}
