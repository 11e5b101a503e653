import type Database from 'better-sqlite3';
import { MemdeskError } from '../../shared/errors.ts';
import type { Page, PageQuery } from '../../shared/schemas/paging.ts';
import { parseStored } from '../../shared/text/parse-stored.ts';
import { matcherOf } from '../../shared/text/plain-form.ts';
import { cached } from './cached.ts';
import type { SqlValue, Store } from './store.ts';

/** SQL conditions, each with the value for its `?`s: `null` if it has none, `undefined` to leave it out. */
export type Conditions = Record<string, SqlValue | undefined>;

export interface Listing {
  from: string;
  select?: string;
  where?: Conditions;
  /** Ends with a unique column, so that a cursor names one row. */
  orderBy: readonly string[];
  /** A quicker way to the total than counting the rows. */
  count?: (() => number) | undefined;
}

export interface Where {
  sql: string;
  values: SqlValue[];
}

/** Sets that may have a condition in common are passed apart, since spreading them would keep only the last. */
export function whereClause(...sets: Conditions[]): Where {
  const given = sets
    .flatMap((conditions) => Object.entries(conditions))
    .filter((entry): entry is [string, SqlValue] => entry[1] !== undefined);
  return {
    sql: given.map(([condition]) => `(${condition})`).join(' AND ') || 'TRUE',
    values: given.flatMap(([condition, value]) =>
      condition
        .split('?')
        .slice(1)
        .map(() => value),
    ),
  };
}

/** The condition that a stored time is the first or later, and before the second. */
export function timeBetween(column: string, [from, before]: [string, string]): Conditions {
  return { [`datetime(${column}) >= ?`]: from, [`datetime(${column}) < ?`]: before };
}

/** For `column IN (${ANY_OF})`, bound to a JSON array: one statement serves every length. */
export const ANY_OF = 'SELECT value FROM json_each(?)';

/** The condition that the columns together have every word of `text`, as `matcherOf` compares them. */
export function hasWords(columns: readonly string[], text: string | undefined): Conditions {
  return { [`has_words(concat_ws(' ', ${columns.join(', ')}), ?)`]: text || undefined };
}

/** Only for statements: the schema must work without it, for the Python package. */
export function defineHasWords(db: Database.Database): void {
  let last = { query: '', matches: matcherOf('') };
  db.function('has_words', { deterministic: true, directOnly: true }, (text: unknown, query: string) => {
    if (query !== last.query) last = { query, matches: matcherOf(query) };
    return Number(typeof text === 'string' && last.matches(text));
  });
}

const countOf = cached('any write', (store, from: string, { sql, values }: Where) =>
  store.number(`SELECT count(*) FROM ${from} WHERE ${sql}`, ...values),
);

/** Pages by the last row's sort key, so deep pages cost no more and writes in between repeat no row. */
export function listPage<Row extends object>(store: Store, listing: Listing, { limit, cursor }: PageQuery): Page<Row> {
  const filter = whereClause(listing.where ?? {});
  const order = listing.orderBy.map(readOrder);
  const rest = cursor ? afterCursor(order, decodeCursor(cursor, order.length)) : whereClause({});
  const rows = store.all<Row>(
    `SELECT ${listing.select ?? '*'} FROM ${listing.from} WHERE ${filter.sql} AND ${rest.sql}
     ORDER BY ${listing.orderBy.join(', ')} LIMIT ?`,
    ...filter.values,
    ...rest.values,
    limit < 0 ? -1 : limit + 1,
  );
  const items = limit < 0 ? rows : rows.slice(0, limit);
  const last = rows.length > items.length ? items.at(-1) : undefined;
  const count = (): number => countOf(store, listing.from, filter);
  const isWhole = !cursor && rows.length === items.length;
  return {
    items,
    total: isWhole ? items.length : (listing.count ?? count)(),
    next: last ? cursorAfter(last, listing.orderBy) : null,
  };
}

export function cursorAfter(row: object, orderBy: readonly string[]): string {
  return encodeCursor(orderBy.map((term) => Reflect.get(row, readOrder(term).key) as SqlValue));
}

/** Pages a list that is already in memory. */
export function slicePage<Item>(all: Item[], { limit, cursor }: PageQuery): Page<Item> {
  const start = cursor ? Number(decodeCursor(cursor, 1)[0]) : 0;
  const end = limit < 0 ? all.length : start + limit;
  return { items: all.slice(start, end), total: all.length, next: end < all.length ? encodeCursor([end]) : null };
}

export function mapPage<Row, Item>(page: Page<Row>, toItem: (row: Row) => Item): Page<Item> {
  return { ...page, items: page.items.map(toItem) };
}

interface Order {
  expression: string;
  key: string;
  beyond: '<' | '>';
}

function readOrder(term: string): Order {
  const expression = term.replace(/ DESC$/, '');
  return { expression, key: expression.replace(/^\w+\.| .*/g, ''), beyond: expression === term ? '>' : '<' };
}

function afterCursor([first, ...others]: Order[], [value = null, ...rest]: SqlValue[]): Where {
  if (!first) return { sql: 'FALSE', values: [] };
  const tie = afterCursor(others, rest);
  const { expression, beyond } = first;
  // The inclusive bound comes first, as the part that an index can seek to.
  return {
    sql: `${expression} ${beyond}= ? AND (${expression} ${beyond} ? OR ${tie.sql})`,
    values: [value, value, ...tie.values],
  };
}

export function encodeCursor(values: SqlValue[]): string {
  return Buffer.from(JSON.stringify(values)).toString('base64url');
}

function decodeCursor(cursor: string, length: number): SqlValue[] {
  const values = parseStored(Buffer.from(cursor, 'base64url').toString());
  const isKey = (value: unknown): value is SqlValue => typeof value === 'string' || typeof value === 'number';
  if (Array.isArray(values) && values.length === length && values.every(isKey)) return values;
  throw new MemdeskError('invalid', 'That cursor is not from this list. Pass the "next" value of the previous page.');
}

/** Reads a JSON column that only Memdesk writes. */
export function parseOwn<T>(json: string): T {
  return JSON.parse(json) as T;
}
