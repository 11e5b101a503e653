import type { Fact, Message } from '../../shared/rows.ts';
import { type FactFilter, type FactRow, factConditions, getFacts, toFact } from './facts.ts';
import { getMessages, type MessageFilter, messageConditions } from './messages.ts';
import { ANY_OF, whereClause } from './query.ts';
import type { Store } from './store.ts';

// Two indexes serve each table: ours, over analysed terms, and the one that hermes-local-memory keeps
// over raw words. Theirs is always current, so it covers the rows that ours has not reached yet.

export type TermIndex = 'desk_fact_terms' | 'desk_message_terms';

/** Quoted, so that no text is read as FTS5 syntax. */
function phrase(term: string): string {
  return `"${term.replaceAll('"', '""')}"`;
}

function anyWordStarting(words: string[]): string {
  return words.map((word) => `${phrase(word)}*`).join(' OR ');
}

/** How many rows hold the term, counting no further than `most`. */
export function countPostings(store: Store, index: TermIndex, term: string, most: number): number {
  return store.number(
    `SELECT count(*) FROM (SELECT 1 FROM ${index} WHERE ${index} MATCH ? LIMIT ?)`,
    phrase(term),
    most,
  );
}

/** The document numbers of the facts that hold all of `terms`, newest first. */
export function factDocsWith(store: Store, terms: string[], limit: number): number[] {
  return store.column<number>(
    'SELECT rowid FROM desk_fact_terms WHERE desk_fact_terms MATCH ? ORDER BY rowid DESC LIMIT ?',
    terms.map(phrase).join(' AND '),
    limit,
  );
}

/** An index entry may be older than its fact, so the filter is applied to the row. */
export function factsOfDocs(store: Store, docs: readonly number[], filter: FactFilter): Fact[] {
  const where = whereClause({ [`doc IN (${ANY_OF})`]: JSON.stringify(docs), ...factConditions(filter) });
  const sql = `SELECT facts.* FROM desk_fact_docs CROSS JOIN facts ON id = fact_id WHERE ${where.sql}`;
  return store.all<FactRow>(sql, ...where.values).map(toFact);
}

/** Newest first. Only the stretch of the index between the filter's first and last message is read. */
export function messageIdsWith(store: Store, term: string, filter: MessageFilter, limit: number): number[] {
  const { sql, values } = whereClause(messageConditions(filter));
  return store.column<number>(
    `SELECT id FROM desk_message_terms CROSS JOIN messages ON id = desk_message_terms.rowid
     WHERE desk_message_terms MATCH ? AND ${sql} AND desk_message_terms.rowid
       BETWEEN (SELECT min(id) FROM messages WHERE ${sql}) AND (SELECT max(id) FROM messages WHERE ${sql})
     ORDER BY desk_message_terms.rowid DESC LIMIT ?`,
    phrase(term),
    ...values,
    ...values,
    ...values,
    limit,
  );
}

export function factsByRawWords(store: Store, words: string[], filter: FactFilter, limit: number): Fact[] {
  const where = whereClause(factConditions(filter));
  const rows = store.all<FactRow>(
    `SELECT facts.* FROM facts_fts CROSS JOIN facts ON facts.rowid = facts_fts.rowid
     WHERE facts_fts MATCH ? AND ${where.sql} ORDER BY rank LIMIT ?`,
    anyWordStarting(words),
    ...where.values,
    limit,
  );
  return rows.map(toFact);
}

export function messagesByRawWords(store: Store, words: string[], filter: MessageFilter, limit: number): Message[] {
  const where = whereClause(messageConditions(filter));
  return store.all<Message>(
    `SELECT messages.* FROM messages_fts CROSS JOIN messages ON id = messages_fts.rowid
     WHERE messages_fts MATCH ? AND ${where.sql} ORDER BY rank LIMIT ?`,
    anyWordStarting(words),
    ...where.values,
    limit,
  );
}

export function indexedFactsClaiming(store: Store, claim: string): Fact[] {
  return getFacts(store, store.column<string>('SELECT fact_id FROM desk_fact_docs WHERE claim = ?', claim));
}

/** The facts that cite any of these messages, oldest first. */
export function factsCiting(store: Store, messageIds: readonly number[]): Fact[] {
  const mayCite = `id IN (SELECT fact_id FROM desk_changed UNION ALL
    SELECT fact_id FROM desk_fact_evidence JOIN desk_fact_docs USING (doc) WHERE message_id IN (${ANY_OF}))`;
  const ids = JSON.stringify(messageIds);
  const where = whereClause({
    [mayCite]: store.format > 0 ? ids : undefined,
    [`evidence_json != '[]' AND EXISTS (
        SELECT 1 FROM json_each(iif(json_valid(evidence_json), evidence_json, '[]')) AS cited WHERE cited.value IN (${ANY_OF}))`]:
      ids,
  });
  return store
    .all<FactRow>(`SELECT * FROM facts WHERE ${where.sql} ORDER BY created_at, rowid`, ...where.values)
    .map(toFact);
}

/** Facts written since they were last indexed. In a file that has no index, that is all of them. */
export function unindexedFacts(store: Store, filter: FactFilter, limit: number): Fact[] {
  const where = whereClause(factConditions(filter));
  // The log comes first, since it is nearly always the shorter of the two.
  const changed = '(SELECT DISTINCT fact_id FROM desk_changed) CROSS JOIN facts ON id = fact_id';
  const sql = `SELECT facts.* FROM ${store.format > 0 ? changed : 'facts'} WHERE ${where.sql} LIMIT ?`;
  return store.all<FactRow>(sql, ...where.values, limit).map(toFact);
}

export function countUnindexedFacts(store: Store): number {
  return store.number(store.format > 0 ? 'SELECT count(fact_id) FROM desk_changed' : 'SELECT count(*) FROM facts');
}

const PAST_THE_INDEX = 'id > (SELECT coalesce(max(through_id), 0) FROM desk_indexed_messages)';

export function unindexedMessages(store: Store, filter: MessageFilter, limit: number): Message[] {
  const where = whereClause(messageConditions(filter));
  const sql = `SELECT id FROM messages WHERE ${PAST_THE_INDEX} AND ${where.sql} ORDER BY id LIMIT ?`;
  return getMessages(store, store.column<number>(sql, ...where.values, limit));
}

/** An upper bound, since erased messages leave gaps among the ids. */
export function countUnindexedMessages(store: Store): number {
  return Math.max(
    0,
    store.number(
      'SELECT (SELECT max(id) FROM messages) - (SELECT coalesce(max(through_id), 0) FROM desk_indexed_messages)',
    ),
  );
}

/** Takes the oldest entries off the change log, and returns the facts among them. */
export function takeChangedFactIds(store: Store, limit: number): string[] {
  const ids = store.column<string | null>(
    'DELETE FROM desk_changed WHERE seq IN (SELECT seq FROM desk_changed ORDER BY seq LIMIT ?) RETURNING fact_id',
    limit,
  );
  return [...new Set(ids.filter((id) => id !== null))];
}

export interface FactEntry {
  claim: string;
  terms: string[];
  evidence: number[];
}

/** Replaces what the index holds for a fact. A fact that is gone has no entry. */
export function writeFactEntry(store: Store, factId: string, entry: FactEntry | null): void {
  const [doc = null] = store.column<number>('DELETE FROM desk_fact_docs WHERE fact_id = ? RETURNING doc', factId);
  if (doc !== null) {
    store.run('DELETE FROM desk_fact_terms WHERE rowid = ?', doc);
    store.run('DELETE FROM desk_fact_evidence WHERE doc = ?', doc);
  }
  if (!entry) return;
  const { lastInsertRowid } = store.run('INSERT INTO desk_fact_docs VALUES (?, ?, ?)', doc, factId, entry.claim);
  store.run('INSERT INTO desk_fact_terms (rowid, terms) VALUES (?, ?)', Number(lastInsertRowid), entry.terms.join(' '));
  for (const messageId of new Set(entry.evidence)) {
    store.run('INSERT INTO desk_fact_evidence VALUES (?, ?)', messageId, Number(lastInsertRowid));
  }
}

/** Entries must come in the order of their ids. */
export function appendMessageEntries(store: Store, entries: { id: number; terms: readonly string[] }[]): void {
  for (const { id, terms } of entries) {
    store.run('INSERT INTO desk_message_terms (rowid, terms) VALUES (?, ?)', id, terms.join(' '));
  }
  const last = entries.at(-1);
  if (last) store.run('UPDATE desk_indexed_messages SET through_id = ?', last.id);
}

export function countFacts(store: Store): number {
  return store.number('SELECT count(*) FROM facts');
}

/** Every message that some fact cites. */
export function citedMessageIds(store: Store): number[] {
  return store.column<number>(
    `SELECT DISTINCT cited.value FROM facts, json_each(iif(json_valid(evidence_json), evidence_json, '[]')) AS cited`,
  );
}
