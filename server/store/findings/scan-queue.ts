import type { Pair } from '../../../shared/schemas/rows.ts';
import { ANY_OF } from '../query.ts';
import type { Store } from '../store.ts';

// What the scan for findings has yet to examine. Triggers fill the queue, and so does the clock.

/** A fact or, with an empty `fact_id`, a pair as a whole. The queue may leave a fact's pair empty. */
export interface Examinee extends Pair {
  fact_id: string;
}

const FIRST_FORMAT = 5;
const SCAN_TABLES = ['desk_findings', 'desk_finding_links', 'desk_revisits', 'desk_unexamined'];
const COLUMNS = 'fact_id, subject_peer_id, observer_peer_id';

export function nextUnexamined(store: Store, limit: number): (Examinee & { seq: number })[] {
  return store.all('SELECT * FROM desk_unexamined ORDER BY seq LIMIT ?', limit);
}

export function markExamined(store: Store, through: number): void {
  store.run('DELETE FROM desk_unexamined WHERE seq <= ?', through);
}

/** An upper bound, since a fact is queued for each change. */
export function countUnexamined(store: Store): number {
  const queued = store.number(
    'SELECT (SELECT max(seq) FROM desk_unexamined) - (SELECT min(seq) FROM desk_unexamined) + 1',
  );
  return queued + countDue(store);
}

export function lastUnexamined(store: Store): number {
  return store.number('SELECT max(seq) FROM desk_unexamined');
}

export function unexaminedFactIds(store: Store): string[] {
  return store.column<string>(`SELECT fact_id FROM desk_unexamined WHERE fact_id != ''`);
}

export function countDue(store: Store): number {
  return store.number('SELECT count(*) FROM desk_revisits WHERE due <= ?', store.now());
}

export function queueDue(store: Store): void {
  const now = store.now();
  store.run(`INSERT INTO desk_unexamined (${COLUMNS}) SELECT ${COLUMNS} FROM desk_revisits WHERE due <= ?`, now);
  store.run('DELETE FROM desk_revisits WHERE due <= ?', now);
}

/** The condition for an examinee's own rows. A fact may have moved to another pair since they were written. */
export const OWN_ROWS = `fact_id = @fact_id
  AND (fact_id != '' OR subject_peer_id = @subject_peer_id AND observer_peer_id = @observer_peer_id)`;

export function setRevisit(store: Store, examinee: Examinee, due: string | undefined): void {
  store.run(`DELETE FROM desk_revisits WHERE ${OWN_ROWS}`, examinee);
  if (due)
    store.run('INSERT INTO desk_revisits VALUES (@fact_id, @subject_peer_id, @observer_peer_id, @due)', {
      ...examinee,
      due,
    });
}

export function linkedTo(store: Store, factId: string): string[] {
  return store.column<string>('SELECT other_id FROM desk_finding_links WHERE fact_id = ?', factId);
}

export function unlink(store: Store, factIds: readonly string[]): void {
  store.run(`DELETE FROM desk_finding_links WHERE fact_id IN (${ANY_OF})`, JSON.stringify(factIds));
}

export function link(store: Store, one: string, other: string): void {
  store.run('INSERT INTO desk_finding_links VALUES (@one, @other), (@other, @one) ON CONFLICT DO NOTHING', {
    one,
    other,
  });
}

const isGone = (column: string): string =>
  `${column} != '' AND ${column} NOT IN (SELECT id FROM facts WHERE id IS NOT NULL)`;
const NAMES_WHAT_IS_GONE = `${isGone('fact_id')} OR subject_peer_id != '' AND NOT (
  subject_peer_id IN (SELECT id FROM peers) AND observer_peer_id IN (SELECT id FROM peers))`;

/** For a forget: these tables hold no text, but an id may be a name. What stood beside it is examined again. */
export function sweepFindings(store: Store): void {
  store.db.exec(`
    INSERT INTO desk_unexamined (fact_id) SELECT DISTINCT other_id FROM desk_finding_links WHERE ${isGone('fact_id')};
    INSERT INTO desk_unexamined (subject_peer_id, observer_peer_id)
      SELECT DISTINCT subject_peer_id, observer_peer_id FROM desk_unexamined WHERE subject_peer_id != '' AND ${isGone('fact_id')};
    DELETE FROM desk_finding_links WHERE ${isGone('fact_id')} OR ${isGone('other_id')};
    DELETE FROM desk_findings
      WHERE ${NAMES_WHAT_IS_GONE} OR EXISTS (SELECT 1 FROM json_each(fact_ids_json) WHERE ${isGone('value')});
    DELETE FROM desk_revisits WHERE ${NAMES_WHAT_IS_GONE};
    DELETE FROM desk_unexamined WHERE ${NAMES_WHAT_IS_GONE}`);
}

/** Moves when another connection commits, and not with a reader's own temporary tables. */
export function fileVersion(store: Store): number {
  return store.number('PRAGMA data_version');
}

/**
 * Lets a reader scan, by hiding the file's tables behind temporary copies. A file from before findings has empty
 * stand-ins already, and no queue, so all of it is queued.
 */
export function startScratchScan(store: Store): void {
  if (store.format < FIRST_FORMAT) {
    for (const table of SCAN_TABLES) store.run(`DELETE FROM temp.${table}`);
    store.db.exec(`
      INSERT INTO desk_unexamined (subject_peer_id, observer_peer_id) SELECT subject_peer_id, observer_peer_id FROM cards;
      INSERT INTO desk_unexamined (fact_id) SELECT id FROM facts WHERE id IS NOT NULL ORDER BY rowid`);
    return;
  }
  for (const table of SCAN_TABLES) store.db.exec(`DROP TABLE IF EXISTS temp.${table}`);
  if (countUnexamined(store) === 0) return;
  for (const table of SCAN_TABLES) {
    const [sql = ''] = store.column<string>('SELECT sql FROM main.sqlite_master WHERE name = ?', table);
    store.db.exec(`${sql.replace(table, `temp.${table}`)}; INSERT INTO temp.${table} SELECT * FROM main.${table}`);
  }
}

export function hasScratchScan(store: Store): boolean {
  return store.number(`SELECT 1 FROM temp.sqlite_master WHERE name = 'desk_unexamined'`) > 0;
}
