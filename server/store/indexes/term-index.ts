import type { Fact, Message } from '../../../shared/schemas/rows.ts';
import { ANY_OF, parseOwn, whereClause } from '../query.ts';
import type { SqlValue, Store } from '../store.ts';
import { type FactFilter, type FactRow, factConditions, getFacts, toFact } from '../tables/facts.ts';
import { getMessages, type MessageFilter, messageConditions } from '../tables/messages.ts';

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

export function indexedFactsStating(store: Store, claim: string): Fact[] {
  return getFacts(store, store.column<string>('SELECT fact_id FROM desk_fact_docs WHERE claim = ?', claim));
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
