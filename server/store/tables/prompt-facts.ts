import { dayOf } from '../../../shared/dates.ts';
import { EPISODIC, type Fact, type Pair } from '../../../shared/schemas/rows.ts';
import { ANY_OF, type Conditions, whereClause } from '../query.ts';
import type { Store } from '../store.ts';
import { type FactFilter, type FactRow, factConditions, toFact } from './facts.ts';
import { doorsOf, type Reader } from './grants.ts';
import { IS_PINNED, zoneOf } from './validity.ts';

// The facts that a prompt may have whatever the turn is about.

type Readable = Pick<FactFilter, 'held'> & { reader: Reader };

const MOST_PINS = 2_000;
const MOST_NEWS = 200;
/** Promoting an old fact does not reorder them, and ties fall to insertion order, not to the second of a write. */
const LAST_LEARNED_FIRST = 'created_at DESC, rowid DESC';
const HAS_END = `EXISTS (SELECT 1 FROM desk_fact_dates WHERE fact_id = facts.id AND side = 'valid_until')`;
const NO_EPISODE = { '+kind != ?': EPISODIC };

/** Each way has an index of its own, which SQLite would not use if they were joined by OR. */
function latestAmong(store: Store, filter: Readable, ways: Conditions[], limit: number): Fact[] {
  const clauses = ways.map((way) => whereClause(way, factConditions(filter)));
  const latest = `ORDER BY ${LAST_LEARNED_FIRST} LIMIT ${limit}`;
  const rowids = clauses.map(({ sql }) => `SELECT * FROM (SELECT rowid FROM facts WHERE ${sql} ${latest})`);
  const sql = `SELECT * FROM facts WHERE rowid IN (${rowids.join(' UNION ALL ')}) ${latest}`;
  return store.all<FactRow>(sql, ...clauses.flatMap(({ values }) => values)).map(toFact);
}

export function pinnedFacts(store: Store, filter: Readable): Fact[] {
  return latestAmong(store, filter, [{ [IS_PINNED]: null }], MOST_PINS);
}

function ownOf({ reader, held }: Readable): Conditions {
  return {
    'subject_peer_id = ?': reader.subject_id,
    'observer_peer_id = ?': reader.agent_id,
    [`status = 'active'`]: held?.when === 'now' ? null : undefined,
  };
}

function grantedBy(shares: readonly string[]): Conditions {
  return { [`id IN (SELECT fact_id FROM desk_grants WHERE share IN (${ANY_OF}))`]: JSON.stringify(shares) };
}

/** Last learned first, without episodic notes. */
export function latestFacts(store: Store, filter: Readable, limit: number): Fact[] {
  const { reader } = filter;
  const among = (...ways: Conditions[]): Fact[] =>
    latestAmong(
      store,
      filter,
      ways.map((way) => ({ ...way, ...NO_EPISODE })),
      limit,
    );
  const own = among(ownOf(filter));
  const oldestOwn = own[limit - 1];
  if (!oldestOwn) return among(ownOf(filter), grantedBy(doorsOf(reader)));
  // Thousands may be shared, and only those that are newer can take a place.
  const newer = {
    'subject_peer_id = ?': reader.subject_id,
    '+observer_peer_id != ?': reader.agent_id,
    'updated_at >= ?': String(oldestOwn.created_at),
  };
  const others = [...(reader.shares.length > 0 ? [newer] : []), ...(reader.repo ? [grantedBy([reader.repo])] : [])];
  return others.length > 0 ? among(ownOf(filter), ...others) : own;
}

/** The reader's own facts of these kinds that have no end, last learned first. */
export function lastingFacts(store: Store, filter: Readable, kinds: readonly string[], limit: number): Fact[] {
  const { sql, values } = whereClause({ ...ownOf(filter), [`kind IN (${ANY_OF})`]: JSON.stringify(kinds) });
  // An index has their kinds, so the last stored are found without reading a row.
  const rowids = store.column<number>(
    `SELECT rowid FROM facts WHERE ${sql} ORDER BY +rowid DESC LIMIT ?`,
    ...values,
    limit * 4,
  );
  const way = {
    [`rowid IN (${ANY_OF})`]: JSON.stringify(rowids),
    [`NOT ${HAS_END}`]: null,
  };
  return latestAmong(store, filter, [way], limit);
}

/** A pair's facts of these kinds and sources that are superseded, retracted or have an end. One index finds them. */
export function closedFactsFrom(
  store: Store,
  pair: Pair,
  kinds: readonly string[],
  sources: readonly string[],
): Fact[] {
  const { sql, values } = whereClause({
    'observer_peer_id = ?': pair.observer_peer_id,
    'subject_peer_id = ?': pair.subject_peer_id,
    [`status IN ('active', 'superseded', 'retracted')`]: null,
    [`kind IN (${ANY_OF})`]: JSON.stringify(kinds),
    [`source IN (${ANY_OF})`]: JSON.stringify(sources),
    [`(status != 'active' OR ${HAS_END})`]: null,
  });
  return store.all<FactRow>(`SELECT * FROM facts WHERE ${sql}`, ...values).map(toFact);
}

/** Where memory stood: the last row that history had recorded, and the time. */
export interface Bookmark {
  lastEdit: number;
  at: string;
}

export function lastEditIn(store: Store): number {
  return store.number('SELECT max(seq) FROM desk_edits');
}

/** Those that have been written, dated, shared or brought back since, by any program, or that have started. */
export function factsChangedSince(store: Store, filter: Readable, { lastEdit, at }: Bookmark): Fact[] {
  const ids = store.column<string>(
    `SELECT key_json ->> 0 FROM desk_edits WHERE seq > @lastEdit AND table_name IN ('facts', 'desk_grants', 'desk_fact_dates')
     UNION ALL SELECT id FROM facts WHERE updated_at > @at AND updated_at <= @now
     UNION ALL SELECT fact_id FROM desk_fact_dates
       WHERE date > min(@day, @at) AND side = 'valid_from' AND date > iif(length(date) = 10, @day, @at)`,
    { lastEdit, at, day: dayOf(zoneOf(store), at) ?? '', now: store.now() },
  );
  if (ids.length === 0) return [];
  return latestAmong(store, filter, [{ [`id IN (${ANY_OF})`]: JSON.stringify(ids), ...NO_EPISODE }], MOST_NEWS);
}
