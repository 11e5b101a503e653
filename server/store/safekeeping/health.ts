import { messageOf } from '../../../shared/errors.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { isDamage } from '../connection/failures.ts';
import type { Store } from '../store.ts';
import { type FactRow, toFact } from '../tables/facts.ts';

// What `memdesk doctor` asks of a store. All of it works on a read-only connection.

export type RawIndex = 'facts_fts' | 'messages_fts';

/** What SQLite finds wrong. A search index can be rebuilt, so its faults are kept apart from those of the file. */
export function integrityFaults(store: Store): { file: string[]; indexes: string[] } {
  const lines = store.column<string>('PRAGMA main.integrity_check(20)').filter((line) => line !== 'ok');
  const isOfIndex = (line: string): boolean => /fts5/i.test(line);
  return { file: lines.filter((line) => !isOfIndex(line)), indexes: lines.filter(isOfIndex) };
}

export function orphanCounts(store: Store): { table: string; parent: string; rows: number }[] {
  return store.all('SELECT "table", parent, count(*) AS rows FROM pragma_foreign_key_check GROUP BY 1, 2');
}

/**
 * FTS5's own comparison of an index with its rows counts as a write. So this indexes the rows again,
 * in a temporary table, and compares where each word is found. Returns what is wrong, or `null`.
 */
export function rawIndexFault(store: Store, index: RawIndex): string | null {
  const rows = index.replace('_fts', '');
  const places = (words: string): string =>
    `SELECT term, count(*), total(doc), total(doc * offset) FROM temp.${words} GROUP BY term`;
  try {
    store.db.exec(`
      CREATE VIRTUAL TABLE temp.model USING fts5 (content, content='', columnsize=0);
      INSERT INTO temp.model (rowid, content) SELECT rowid, content FROM main.${rows};
      CREATE VIRTUAL TABLE temp.expected USING fts5vocab (temp, model, instance);
      CREATE VIRTUAL TABLE temp.found USING fts5vocab (main, ${index}, instance)`);
    const differs = store.number(
      `SELECT 1 FROM (${places('expected')} UNION ALL ${places('found')}) AS words
       GROUP BY term, "count(*)", "total(doc)", "total(doc * offset)" HAVING count(*) = 1 LIMIT 1`,
    );
    return differs ? `${index} does not match the ${rows}.` : null;
  } catch (error) {
    if (!isDamage(error)) throw error;
    return `${index} cannot be read (${messageOf(error)}).`;
  } finally {
    for (const table of ['found', 'expected', 'model']) store.db.exec(`DROP TABLE IF EXISTS temp.${table}`);
  }
}

const NOT_QUEUED = 'NOT IN (SELECT fact_id FROM desk_changed WHERE fact_id IS NOT NULL)';

/** Each fact that our index should hold by now, with what it does hold. */
export function* indexedFacts(store: Store): Generator<{ fact: Fact; claim: string | null; terms: string | null }> {
  const rows = store.each<FactRow & { claim: string | null; terms: string | null }>(
    `SELECT facts.*, claim, terms FROM facts LEFT JOIN desk_fact_docs ON fact_id = id
     LEFT JOIN desk_fact_terms ON desk_fact_terms.rowid = doc WHERE id ${NOT_QUEUED}`,
  );
  for (const { claim, terms, ...row } of rows) yield { fact: toFact(row), claim, terms };
}

export function countEntriesWithoutFact(store: Store): number {
  return store.number(
    `SELECT count(*) FROM desk_fact_docs WHERE fact_id NOT IN (SELECT id FROM facts) AND fact_id ${NOT_QUEUED}`,
  );
}

/** Every entry has a tag, which starts with `@`, so the tags alone say which messages the index holds. */
export function countMessagesSkipped(store: Store): number {
  return store.number(
    `SELECT count(*) FROM messages WHERE id <= (SELECT max(through_id) FROM desk_indexed_messages)
       AND id NOT IN (SELECT rowid FROM desk_message_terms('"@"*'))`,
  );
}

/** If so, the next messages would never be indexed. */
export function isIndexAheadOfMessages(store: Store): boolean {
  const lastId = store.number(`SELECT seq FROM main.sqlite_sequence WHERE name = 'messages'`);
  return store.number('SELECT max(through_id) FROM desk_indexed_messages') > lastId;
}

export function danglingEvidence(store: Store): { fact_id: string; message_id: number }[] {
  return store.all(
    `SELECT facts.id AS fact_id, cited.value AS message_id
     FROM facts, json_each(iif(json_valid(evidence_json), evidence_json, '[]')) AS cited
     WHERE typeof(cited.key) = 'integer' AND cited.type = 'integer' AND cited.value NOT IN (SELECT id FROM messages)`,
  );
}

export function unfinishedEntries(store: Store): { id: string; undoes: string | null }[] {
  return store.all('SELECT id, undoes FROM desk_history WHERE incomplete AND undone_by IS NULL ORDER BY seq');
}
