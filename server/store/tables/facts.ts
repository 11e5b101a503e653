import type { FactState } from '../../../shared/changes/changes.ts';
import type { FactOrder } from '../../../shared/schemas/browse.ts';
import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import type { Fact, FactStatus, Pair } from '../../../shared/schemas/rows.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { cached } from '../cached.ts';
import {
  ANY_OF,
  type Conditions,
  listPage,
  mapPage,
  parseOwn,
  timeBetween,
  type Where,
  whereClause,
} from '../query.ts';
import type { Store } from '../store.ts';
import { type Reader, readableBy } from './grants.ts';
import { LAST_USED_AT, USE_COUNT } from './uses.ts';
import {
  asItStands,
  type DateFilter,
  dateConditions,
  END,
  type Held,
  heldConditions,
  IS_PINNED,
  START,
} from './validity.ts';

export type FactRow = Omit<Fact, 'evidence_message_ids' | 'damaged'> & { evidence_json: string };

export interface FactFilter extends Partial<Pair>, DateFilter {
  status?: FactStatus | undefined;
  kind?: string | undefined;
  source?: string | undefined;
  reader?: Reader | undefined;
  held?: Held | undefined;
  pinned?: boolean | undefined;
  used?: boolean | undefined;
  created?: [from: string, before: string] | undefined;
}

export const NEWEST_FIRST = ['updated_at DESC', 'created_at DESC', 'id'];
export const MOST_CONFIDENT_FIRST = ['confidence DESC', ...NEWEST_FIRST];

export function toFact({ evidence_json, ...row }: FactRow): Fact {
  const evidence = parseStored(evidence_json);
  const ids = Array.isArray(evidence) ? evidence.filter((id): id is number => Number.isInteger(id)) : [];
  const fact = { ...row, content: String(row.content), evidence_message_ids: ids };
  const isSound = Array.isArray(evidence) && ids.length === evidence.length;
  return isSound ? fact : { ...fact, damaged: 'Its evidence is not a JSON list of message ids.' };
}

/** A `+` keeps SQLite from an index on that column, after which it would have to sort every match. */
export function factConditions(filter: FactFilter): Conditions {
  return {
    'subject_peer_id = ?': filter.subject_peer_id,
    '+observer_peer_id = ?': filter.observer_peer_id,
    '+status = ?': filter.status,
    '+kind = ?': filter.kind,
    '+source = ?': filter.source,
    ...readableBy(filter.reader),
    ...heldConditions(filter.held),
    ...dateConditions(filter),
    ...(filter.created && timeBetween('facts.created_at', filter.created)),
    [filter.pinned ? IS_PINNED : `NOT ${IS_PINNED}`]: filter.pinned === undefined ? undefined : null,
    [`${USE_COUNT} ${filter.used ? '>' : '='} 0`]: filter.used === undefined ? undefined : null,
  };
}

export function getFact(store: Store, id: string): Fact | undefined {
  const row = store.get<FactRow>('SELECT * FROM facts WHERE id = ?', id);
  return row && toFact(row);
}

/** Much quicker than the whole row, for checking thousands of changes. */
export function factState(store: Store, id: string): FactState | undefined {
  return store.get<FactState>('SELECT CAST(content AS TEXT) AS content, status FROM facts WHERE id = ?', id);
}

export function getFacts(store: Store, ids: readonly string[]): Fact[] {
  if (ids.length === 0) return [];
  return store.all<FactRow>(`SELECT * FROM facts WHERE id IN (${ANY_OF})`, JSON.stringify(ids)).map(toFact);
}

const countWhere = cached('memory changes', (store, { sql, values }: Where) =>
  store.number(`SELECT count(*) FROM facts WHERE ${sql}`, ...values),
);

export function countFactsIn(store: Store, filter: FactFilter): number {
  return countWhere(store, whereClause(factConditions(filter)));
}

export function listFacts(store: Store, filter: FactFilter, page: PageQuery): Page<Fact> {
  // A use is no change to memory, so a count that depends on uses is not kept as long.
  const count = filter.used === undefined ? (): number => countFactsIn(store, filter) : undefined;
  const listing = { from: 'facts', where: factConditions(filter), orderBy: NEWEST_FIRST, count };
  return mapPage(listPage<FactRow>(store, listing, page), toFact);
}

const SORT_KEYS: Record<FactOrder['sort'], string> = {
  changed: 'updated_at',
  start: START,
  end: END,
  uses: USE_COUNT,
  last_used: LAST_USED_AT,
  pinned: IS_PINNED,
};

export function listFactsBy(store: Store, filter: FactFilter, { sort, order }: FactOrder, page: PageQuery): Page<Fact> {
  if (sort === 'changed' && order === 'desc') return listFacts(store, filter, page);
  const listing = {
    from: `(SELECT *, ${SORT_KEYS[sort]} AS sort_key FROM facts) AS facts`,
    where: factConditions(filter),
    orderBy: [order === 'asc' ? 'sort_key' : 'sort_key DESC', ...NEWEST_FIRST],
  };
  const rows = listPage<FactRow & { sort_key: unknown }>(store, listing, page);
  return mapPage(rows, ({ sort_key: _sortKey, ...row }) => toFact(row));
}

export function listFactsByConfidence(store: Store, filter: FactFilter, page: PageQuery): Page<Fact> {
  const listing = { from: 'facts', where: factConditions(filter), orderBy: MOST_CONFIDENT_FIRST };
  return mapPage(listPage<FactRow>(store, listing, page), toFact);
}

export function factMatches(store: Store, id: string, filter: FactFilter): boolean {
  const { sql, values } = whereClause({ 'id = ?': id, ...factConditions(filter) });
  return store.number(`SELECT 1 FROM facts WHERE ${sql}`, ...values) > 0;
}

/** Oldest first, without those that have ended. */
export function liveFactsOf(store: Store, pair: Pair): Fact[] {
  const rows = store.all<FactRow>(
    `SELECT * FROM facts WHERE subject_peer_id = ? AND observer_peer_id = ? AND status IN ('active', 'candidate')
     ORDER BY created_at, rowid`,
    pair.subject_peer_id,
    pair.observer_peer_id,
  );
  return rows.map(toFact).filter((fact) => asItStands(store, fact) === fact);
}

export function countFactsNaming(store: Store, peerId: string): number {
  return store.number('SELECT count(*) FROM facts WHERE subject_peer_id = @peerId OR observer_peer_id = @peerId', {
    peerId,
  });
}

/** Every pair with a fact or a card in which the peer is subject or observer. */
export const pairsNaming = cached('memory changes', (store, peerId: string): Pair[] =>
  store.all<Pair>(
    `SELECT * FROM (SELECT DISTINCT subject_peer_id, observer_peer_id FROM facts WHERE subject_peer_id = @peerId)
     UNION SELECT * FROM (SELECT DISTINCT subject_peer_id, observer_peer_id FROM facts WHERE observer_peer_id = @peerId)
     UNION SELECT subject_peer_id, observer_peer_id FROM cards WHERE @peerId IN (subject_peer_id, observer_peer_id)`,
    { peerId },
  ),
);

export function countActiveFacts(store: Store, subjectId: string): number {
  return countFactsIn(store, { subject_peer_id: subjectId, status: 'active' });
}

export type FactGist = Pick<Fact, 'id' | 'content' | 'kind' | 'source' | 'confidence' | 'status'>;

type GistColumns = [
  times: string,
  id: string,
  content: string,
  kind: string,
  source: string,
  confidence: number,
  status: FactStatus,
];

/** As one JSON text, which crosses from SQLite several times faster than a row for each fact. */
const GISTS = `json_group_array(json_array(updated_at || ' ' || created_at, id, CAST(content AS TEXT), kind, source, confidence, status))`;

/** Sorted here, in the order of `NEWEST_FIRST`, because an ordered aggregate takes SQLite longer than all the rest. */
function toGists(json = '[]'): FactGist[] {
  return parseOwn<GistColumns[]>(json)
    .sort((a, b) => ((a[0] === b[0] ? a[1] < b[1] : a[0] > b[0]) ? -1 : 1))
    .map(([, id, content, kind, source, confidence, status]) => ({ id, content, kind, source, confidence, status }));
}

/** All of a pair's facts but the superseded ones, newest first. */
export function factGists(store: Store, pair: Pair): FactGist[] {
  const sql = `SELECT ${GISTS} FROM facts WHERE subject_peer_id = ? AND observer_peer_id = ? AND status != 'superseded'`;
  return toGists(store.column<string>(sql, pair.subject_peer_id, pair.observer_peer_id)[0]);
}

/** The same for every pair with a card, or an active or candidate fact, by subject and then observer, in one pass over the table. */
export function* gistsByPair(store: Store): Generator<[Pair, FactGist[]]> {
  const pairs = store.all<Pair & { gists: string | null }>(
    `SELECT subject_peer_id, observer_peer_id, max(gists) AS gists FROM (
       SELECT subject_peer_id, observer_peer_id, ${GISTS} AS gists, max(status != 'retracted') AS counts
       FROM facts NOT INDEXED WHERE status != 'superseded' GROUP BY 1, 2
       UNION ALL SELECT subject_peer_id, observer_peer_id, NULL, TRUE FROM cards)
     GROUP BY 1, 2 HAVING max(counts) ORDER BY 1, 2`,
  );
  for (const { gists, ...pair } of pairs) yield [pair, toGists(gists ?? undefined)];
}
