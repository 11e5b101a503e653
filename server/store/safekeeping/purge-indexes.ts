import type { Steps } from '../connection/slices.ts';
import { ANY_OF } from '../query.ts';
import type { Store } from '../store.ts';

// A word index keeps the words of a deleted row until all its segments have been merged into one.

const DOCS_AT_ONCE = 200;
/** An index of up to this many pages, or of this much text, is built again in a moment. */
const FEW_PAGES = 500;
const LITTLE_TEXT = 2_000_000;
const PAGES_AT_ONCE = 10;
/** FTS5 may leave off a merge of fewer segments when another writer adds some. */
const FEWEST_SEGMENTS = 4;

type Index = 'messages_fts' | 'facts_fts' | 'desk_fact_terms' | 'desk_passage_terms';

const columnOf = (index: Index): string => (index.startsWith('desk_') ? 'terms' : 'content');

/** A merge pauses only after it has written some pages, so one that drops nearly everything would not pause at all. */
function isQuickToRebuild(store: Store, index: Index): boolean {
  if (!store.number(`SELECT 1 FROM ${index}_data LIMIT 1 OFFSET ${FEW_PAGES}`)) return true;
  let text = 0;
  for (const { length } of store.each<{ length: number }>(
    `SELECT length(${columnOf(index)}) AS length FROM ${index}`,
  )) {
    // A row costs about as much as this many characters.
    text += length + 50;
    if (text > LITTLE_TEXT) return false;
  }
  return true;
}

/** Adds a segment that holds no row. */
function addSegment(store: Store, index: Index): void {
  const keepsItsText = columnOf(index) === 'terms';
  store.db.exec(`
    INSERT INTO ${index} (rowid, ${columnOf(index)}) VALUES (-1, 'x');
    ${keepsItsText ? `DELETE FROM ${index} WHERE rowid = -1` : `INSERT INTO ${index} (${index}, rowid, content) VALUES ('delete', -1, 'x')`};
    INSERT INTO ${index} (${index}) VALUES ('flush')`);
}

/** False if the index will not keep enough segments apart, as when another tool has set it to merge them at once. */
function spreadOverSegments(store: Store, index: Index): boolean {
  for (let tries = 4 * FEWEST_SEGMENTS; tries > 0; tries -= 1) {
    addSegment(store, index);
    if (store.number(`SELECT count(DISTINCT segid) FROM ${index}_idx`) >= FEWEST_SEGMENTS) return true;
  }
  return false;
}

/** Returns whether it has merged all the segments that there were. */
function* mergeInSteps(store: Store, index: Index): Generator<void, boolean, void> {
  if (!spreadOverSegments(store, index)) return false;
  // A step writes many pages, so one step for each page is far more than the merge needs.
  const mostSteps = store.number(`SELECT count(*) FROM ${index}_data`);
  for (let step = 0; step < mostSteps; step += 1) {
    const before = store.number('SELECT total_changes()');
    // A negative number starts one merge of all segments. A positive one goes on with it, whatever is added meanwhile.
    store.run(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', ${step === 0 ? -PAGES_AT_ONCE : PAGES_AT_ONCE})`);
    if (store.number('SELECT total_changes()') - before <= 1) return true;
    yield;
  }
  return false;
}

function* purge(store: Store, index: Index): Steps {
  const isMerged = !isQuickToRebuild(store, index) && (yield* mergeInSteps(store, index));
  if (!isMerged || isQuickToRebuild(store, index)) store.run(`INSERT INTO ${index} (${index}) VALUES ('rebuild')`);
  yield;
}

/** The keys up to the table's present last, in batches. It walks rows, not numbers: a restore leaves a vast gap in those. */
function* keysOf(store: Store, table: string, key: string): Generator<string> {
  const last = store.number(`SELECT max(${key}) FROM ${table}`);
  const next = `SELECT ${key} FROM ${table} WHERE ${key} > ? AND ${key} <= ? ORDER BY ${key} LIMIT ${DOCS_AT_ONCE}`;
  for (let after = 0; after < last; ) {
    const keys = store.column<number>(next, after, last);
    yield JSON.stringify(keys);
    after = keys.at(-1) ?? last;
  }
}

/** An entry has the words of the messages around its fact too. Facts keep their numbers, and so their vectors. */
function* emptyFactEntries(store: Store): Steps {
  for (const docs of keysOf(store, 'desk_fact_docs', 'doc')) {
    const gone = `SELECT doc FROM desk_fact_docs WHERE doc IN (${ANY_OF}) AND NOT EXISTS (SELECT 1 FROM facts WHERE id = fact_id)`;
    for (const sql of [
      `DELETE FROM desk_fact_terms WHERE rowid IN (${ANY_OF})`,
      `DELETE FROM desk_fact_evidence WHERE doc IN (${ANY_OF})`,
      `DELETE FROM desk_vector_links WHERE corpus = 'facts' AND doc IN (${gone})`,
      `DELETE FROM desk_fact_docs WHERE doc IN (${gone})`,
      `UPDATE desk_fact_docs SET by_subject = '', by_others = '', question = '', nearby = '' WHERE doc IN (${ANY_OF})`,
      `INSERT INTO desk_changed (fact_id) SELECT fact_id FROM desk_fact_docs WHERE doc IN (${ANY_OF})`,
    ])
      store.run(sql, docs);
    yield;
  }
}

/** The log of changes names the facts that went, and an id may have a name in it. */
function* dropChangesOfGoneFacts(store: Store): Steps {
  for (const changes of keysOf(store, 'desk_changed', 'seq')) {
    store.run(
      `UPDATE desk_changed SET fact_id = NULL WHERE seq IN (${ANY_OF})
         AND fact_id NOT IN (SELECT id FROM facts) AND fact_id NOT IN (SELECT fact_id FROM desk_fact_docs)`,
      changes,
    );
    yield;
  }
}

/** Leaves no word of a deleted row in any index. Ours is emptied, and every row is queued to be indexed again. */
export function* purgeIndexes(store: Store): Steps {
  yield* emptyFactEntries(store);
  yield* dropChangesOfGoneFacts(store);
  for (const index of ['desk_fact_terms', 'desk_passage_terms', 'facts_fts', 'messages_fts'] as const)
    yield* purge(store, index);
  store.db.exec(`
    INSERT INTO desk_message_terms (desk_message_terms) VALUES ('delete-all');
    UPDATE desk_indexed_messages SET through_id = 0`);
}
