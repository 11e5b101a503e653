import type { Fact, Message } from '../../../shared/schemas/rows.ts';
import { type Where, whereClause } from '../query.ts';
import type { Store } from '../store.ts';
import { type FactFilter, type FactRow, factConditions, toFact } from '../tables/facts.ts';
import { type MessageFilter, messageConditions } from '../tables/messages.ts';
import { expression } from './term-index.ts';

// Finds rows without our index. The one that hermes-local-memory keeps over raw words is always current.

export interface RawWords {
  /** Each begins a word. */
  starts: string[];
  /** Each may be inside what that index takes for one word, such as a Japanese sentence, so the rows are read. */
  inner: string[];
}

function rowsWith<Row>(store: Store, table: 'facts' | 'messages', words: RawWords, where: Where, limit: number): Row[] {
  const { starts, inner } = words;
  const indexed = store.all<Row>(
    `SELECT ${table}.* FROM ${table}_fts CROSS JOIN ${table} ON ${table}.rowid = ${table}_fts.rowid
     WHERE ${table}_fts MATCH ? AND ${where.sql} ORDER BY rank LIMIT ?`,
    expression([starts.map((word) => `${word}*`)]),
    ...where.values,
    limit,
  );
  if (inner.length === 0) return indexed;
  const held = inner.map(() => '(instr(content, ?) > 0)').join(' + ');
  const read = store.all<Row>(
    `SELECT * FROM ${table} WHERE ${where.sql} AND ${held} ORDER BY ${held} DESC, rowid DESC LIMIT ?`,
    ...where.values,
    ...inner,
    ...inner,
    limit,
  );
  return [...indexed, ...read];
}

export function factsByRawWords(store: Store, words: RawWords, filter: FactFilter, limit: number): Fact[] {
  return rowsWith<FactRow>(store, 'facts', words, whereClause(factConditions(filter)), limit).map(toFact);
}

export function messagesByRawWords(store: Store, words: RawWords, filter: MessageFilter, limit: number): Message[] {
  return rowsWith<Message>(store, 'messages', words, whereClause(messageConditions(filter)), limit);
}
