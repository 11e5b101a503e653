import type { Fact, Message } from '../../shared/rows.ts';
import { type FactFilter, type FactRow, factConditions, getFacts, toFact } from './facts.ts';
import { getMessages, type MessageFilter, messageConditions } from './messages.ts';
import { ANY_OF, parseOwn, whereClause } from './query.ts';
import type { SqlValue, Store } from './store.ts';

// Two indexes serve each table: ours, over analysed terms, and the one that hermes-local-memory keeps
// over raw words. Theirs is always current, so it covers the rows that ours has not reached yet.

/** Rows that hold a term from each list. A term that ends in `*` stands for all that begin with it. */
export type Match = (readonly string[])[];

/** The terms of the messages behind a fact: those it cites, by who wrote them, and the turns around those. */
export type EvidenceTerms = Record<'by_subject' | 'by_others' | 'question' | 'nearby', string>;

/** Quoted, so that no text is read as FTS5 syntax. */
function phrase(term: string): string {
  return term.endsWith('*') ? `${phrase(term.slice(0, -1))}*` : `"${term.replaceAll('"', '""')}"`;
}

export function expression(match: Match): string {
  return match.map((terms) => `(${terms.map(phrase).join(' OR ')})`).join(' AND ');
}

function anyWordStarting(words: string[]): string {
  return expression([words.map((word) => `${word}*`)]);
}

/** As one JSON text, which crosses from SQLite several times faster than a row for each number. */
export function numbersFrom(store: Store, select: string, ...values: SqlValue[]): number[] {
  return parseOwn<number[]>(
    store.column<string>(`SELECT json_group_array(doc) FROM (${select})`, ...values)[0] ?? '[]',
  );
}

const FACT_DOCS = 'SELECT rowid AS doc FROM desk_fact_terms WHERE desk_fact_terms MATCH ?';

/** Newest first. */
export function factDocsMatching(store: Store, match: Match, limit: number): number[] {
  return numbersFrom(store, `${FACT_DOCS} ORDER BY rowid DESC LIMIT ?`, expression(match), limit);
}

export function spanOfFactDocs(store: Store, match: Match): [number, number] {
  const end = (order: string): number =>
    match.length > 0
      ? store.number(`${FACT_DOCS} ORDER BY rowid ${order} LIMIT 1`, expression(match))
      : store.number(`SELECT doc FROM desk_fact_docs ORDER BY doc ${order} LIMIT 1`);
  return [end('ASC'), end('DESC')];
}

/** An index entry may be older than its fact, so the filter is applied to the row. */
export function factsOfDocs(
  store: Store,
  docs: readonly number[],
  filter: FactFilter,
): { fact: Fact; terms: EvidenceTerms }[] {
  const where = whereClause({ [`doc IN (${ANY_OF})`]: JSON.stringify(docs), ...factConditions(filter) });
  const rows = store.all<FactRow & EvidenceTerms>(
    `SELECT facts.*, by_subject, by_others, question, nearby
     FROM desk_fact_docs CROSS JOIN facts ON id = fact_id WHERE ${where.sql}`,
    ...where.values,
  );
  return rows.map(({ by_subject, by_others, question, nearby, ...row }) => ({
    fact: toFact(row),
    terms: { by_subject, by_others, question, nearby },
  }));
}

/** The first and last id of the filter's speaker or session. */
export function spanOfMessages(store: Store, { peer_id, session_id }: MessageFilter): [number, number] {
  const { sql, values } = whereClause(messageConditions({ peer_id, session_id }));
  const end = (which: string): number => store.number(`SELECT ${which}(id) FROM messages WHERE ${sql}`, ...values);
  return [end('min'), end('max')];
}

/** Newest first. Only the stretch of the index within `span` is read. */
export function messageIdsMatching(
  store: Store,
  match: Match,
  filter: MessageFilter,
  span: [number, number],
  limit: number,
): number[] {
  const { sql, values } = whereClause(messageConditions(filter));
  const join = values.length > 0 ? 'CROSS JOIN messages ON id = terms.rowid' : '';
  return numbersFrom(
    store,
    `SELECT terms.rowid AS doc FROM desk_message_terms(?) AS terms ${join}
     WHERE ${sql} AND terms.rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER) ORDER BY terms.rowid DESC LIMIT ?`,
    expression(match),
    ...values,
    ...span,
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
  cited: number[];
  evidenceTerms: EvidenceTerms;
}

/** Replaces what the index holds for a fact. A fact that is gone has no entry. */
export function writeFactEntry(store: Store, factId: string, entry: FactEntry | null): void {
  const old = store.get<{ doc: number; claim: string }>(
    'DELETE FROM desk_fact_docs WHERE fact_id = ? RETURNING doc, claim',
    factId,
  );
  const doc = old?.doc ?? null;
  if (doc !== null) {
    store.run('DELETE FROM desk_fact_terms WHERE rowid = ?', doc);
    store.run('DELETE FROM desk_fact_evidence WHERE doc = ?', doc);
    if (old?.claim !== entry?.claim) store.run(`DELETE FROM desk_vector_links WHERE corpus = 'facts' AND doc = ?`, doc);
  }
  if (!entry) return;
  const { lastInsertRowid } = store.run(
    'INSERT INTO desk_fact_docs VALUES (@doc, @factId, @claim, @by_subject, @by_others, @question, @nearby)',
    { doc, factId, claim: entry.claim, ...entry.evidenceTerms },
  );
  store.run('INSERT INTO desk_fact_terms (rowid, terms) VALUES (?, ?)', Number(lastInsertRowid), entry.terms.join(' '));
  for (const messageId of new Set(entry.cited)) {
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

/** Does a little towards merging each index into one piece, which halves a search's time. True while there is more. */
export function mergeIndexes(store: Store): boolean {
  const written = (): number => store.number('SELECT total_changes()');
  return ['desk_fact_terms', 'desk_message_terms'].some((index) => {
    const before = written();
    store.run(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', -500)`);
    // FTS5 counts one change for a command that found nothing to do.
    return written() - before > 1;
  });
}

/** Empties our index, with every trace of what it held, and queues all rows to be indexed again. */
export function resetIndex(store: Store): void {
  store.db.exec(`
    DELETE FROM desk_fact_docs; DELETE FROM desk_fact_evidence; DELETE FROM desk_fact_terms;
    INSERT INTO desk_fact_terms (desk_fact_terms) VALUES ('rebuild');
    INSERT INTO desk_message_terms (desk_message_terms) VALUES ('delete-all');
    INSERT INTO desk_passage_terms (desk_passage_terms) VALUES ('rebuild');
    UPDATE desk_indexed_messages SET through_id = 0;
    DELETE FROM desk_vector_links WHERE corpus = 'facts';
    DELETE FROM desk_changed;
    INSERT INTO desk_changed (fact_id) SELECT id FROM (SELECT id FROM facts ORDER BY rowid) UNION ALL SELECT NULL`);
}

/** A deleted row's words stay in the Python package's index until this. */
export function rebuildRawIndex(store: Store, index: 'facts_fts' | 'messages_fts'): void {
  store.run(`INSERT INTO ${index} (${index}) VALUES ('rebuild')`);
}
