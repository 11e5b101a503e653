import { ANY_OF } from '../query.ts';
import type { Steps } from '../slices.ts';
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

function* purge(store: Store, index: Index): Steps {
  const merge = (pages: number): boolean => {
    const before = store.number('SELECT total_changes()');
    store.run(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', ${pages})`);
    return store.number('SELECT total_changes()') - before > 1;
  };
  if (!isQuickToRebuild(store, index)) {
    do addSegment(store, index);
    while (store.number(`SELECT count(DISTINCT segid) FROM ${index}_idx`) < FEWEST_SEGMENTS);
    // A negative number starts one merge of all segments. A positive one goes on with it, whatever is added meanwhile.
    for (let pages = -PAGES_AT_ONCE; merge(pages); pages = PAGES_AT_ONCE) yield;
  }
  if (isQuickToRebuild(store, index)) store.run(`INSERT INTO ${index} (${index}) VALUES ('rebuild')`);
  yield;
}

/** An entry has the words of the messages around its fact too. Facts keep their numbers, and so their vectors. */
function* emptyFactEntries(store: Store): Steps {
  const last = store.number('SELECT max(doc) FROM desk_fact_docs');
  for (let after = 0; after < last; ) {
    const docs = store.column<number>(
      `SELECT doc FROM desk_fact_docs WHERE doc > ? ORDER BY doc LIMIT ${DOCS_AT_ONCE}`,
      after,
    );
    const gone = `SELECT doc FROM desk_fact_docs WHERE doc IN (${ANY_OF}) AND NOT EXISTS (SELECT 1 FROM facts WHERE id = fact_id)`;
    for (const sql of [
      `DELETE FROM desk_fact_terms WHERE rowid IN (${ANY_OF})`,
      `DELETE FROM desk_fact_evidence WHERE doc IN (${ANY_OF})`,
      `DELETE FROM desk_vector_links WHERE corpus = 'facts' AND doc IN (${gone})`,
      `DELETE FROM desk_fact_docs WHERE doc IN (${gone})`,
      `UPDATE desk_fact_docs SET by_subject = '', by_others = '', question = '', nearby = '' WHERE doc IN (${ANY_OF})`,
      `INSERT INTO desk_changed (fact_id) SELECT fact_id FROM desk_fact_docs WHERE doc IN (${ANY_OF})`,
    ])
      store.run(sql, JSON.stringify(docs));
    after = docs.at(-1) ?? last;
    yield;
  }
}

/** The log of changes names the facts that went, and an id may have a name in it. */
function* dropChangesOfGoneFacts(store: Store): Steps {
  const last = store.number('SELECT max(seq) FROM desk_changed');
  for (let from = store.number('SELECT min(seq) FROM desk_changed'); from <= last; from += DOCS_AT_ONCE) {
    store.run(
      `UPDATE desk_changed SET fact_id = NULL WHERE seq >= @from AND seq < @from + ${DOCS_AT_ONCE}
         AND fact_id NOT IN (SELECT id FROM facts) AND fact_id NOT IN (SELECT fact_id FROM desk_fact_docs)`,
      { from },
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
