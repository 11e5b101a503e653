import type { Fact, Message } from '../../../shared/schemas/rows.ts';
import { ANY_OF, parseOwn, whereClause } from '../query.ts';
import type { SqlValue, Store } from '../store.ts';
import { type FactFilter, type FactRow, factConditions, getFacts, toFact } from '../tables/facts.ts';
import { getMessages, type MessageFilter, messageConditions } from '../tables/messages.ts';

// Our index of each table, over analysed terms. `raw-words.ts` covers the rows that it has not reached yet.

/** The format whose migration last had every row analysed again. A reader of an older file trusts none of its entries. */
export const ANALYSIS_FORMAT = 6;

export const hasCurrentAnalysis = (store: Store): boolean => store.format >= ANALYSIS_FORMAT;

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

/** The same, reading each fact's row for what the index cannot tell. An empty match is met by all. */
export function factDocsWhere(store: Store, match: Match, filter: FactFilter, limit: number): number[] {
  const where = whereClause({ 'desk_fact_terms MATCH ?': expression(match) || undefined, ...factConditions(filter) });
  return numbersFrom(
    store,
    `SELECT doc FROM desk_fact_terms CROSS JOIN desk_fact_docs ON doc = desk_fact_terms.rowid CROSS JOIN facts ON id = fact_id
     WHERE ${where.sql} ORDER BY desk_fact_terms.rowid DESC LIMIT ?`,
    ...where.values,
    limit,
  );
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

export function indexedFactsStating(store: Store, claim: string): Fact[] {
  return getFacts(store, store.column<string>('SELECT fact_id FROM desk_fact_docs WHERE claim = ?', claim));
}

/** Facts written since they were last indexed. In a file that has no current index, that is all of them. */
export function unindexedFacts(store: Store, filter: FactFilter, limit: number): Fact[] {
  const where = whereClause(factConditions(filter));
  // The log comes first, since it is nearly always the shorter of the two.
  const changed = '(SELECT DISTINCT fact_id FROM desk_changed) CROSS JOIN facts ON id = fact_id';
  const sql = `SELECT facts.* FROM ${hasCurrentAnalysis(store) ? changed : 'facts'} WHERE ${where.sql} LIMIT ?`;
  return store.all<FactRow>(sql, ...where.values, limit).map(toFact);
}

export function countUnindexedFacts(store: Store): number {
  return store.number(
    hasCurrentAnalysis(store) ? 'SELECT count(fact_id) FROM desk_changed' : 'SELECT count(*) FROM facts',
  );
}

const indexedThrough = (store: Store): string =>
  hasCurrentAnalysis(store) ? '(SELECT coalesce(max(through_id), 0) FROM desk_indexed_messages)' : '0';

export function unindexedMessages(store: Store, filter: MessageFilter, limit: number): Message[] {
  const where = whereClause(messageConditions(filter));
  const sql = `SELECT id FROM messages WHERE id > ${indexedThrough(store)} AND ${where.sql} ORDER BY id LIMIT ?`;
  return getMessages(store, store.column<number>(sql, ...where.values, limit));
}

/** An upper bound, since erased messages leave gaps among the ids. */
export function countUnindexedMessages(store: Store): number {
  return Math.max(0, store.number(`SELECT (SELECT max(id) FROM messages) - ${indexedThrough(store)}`));
}
