import { cached } from '../cached.ts';
import { ANY_OF, parseOwn, whereClause } from '../query.ts';
import {
  deleteRow,
  getRow,
  insertRow,
  insertRows,
  type Key,
  keyColumns,
  keyOf,
  type Row,
  type Table,
  updateRow,
} from '../rows.ts';
import type { Store } from '../store.ts';
import type { FactRow } from '../tables/facts.ts';

/** One row as a history entry wrote it. No `before` is an insert, and no `after` a delete. */
export interface RowWrite {
  table: Table;
  key: Key;
  before: Row | null;
  after: Row | null;
}

interface EditRow {
  seq: number;
  table_name: Table;
  key_json: string;
  before_json: string | null;
  after_json: string | null;
}

const EDITS_AT_ONCE = 2_000;

/** Writes rows for one history entry and records each as it was before and after, which is all that undo needs. */
export class Journal {
  readonly startedAt: string;
  private heldFacts: Row[] = [];

  constructor(
    readonly store: Store,
    readonly historyId: string,
    /** A rehearsal is rolled back, so a change may leave out work that no context shows. */
    readonly isRehearsal = false,
  ) {
    this.startedAt = store.now();
  }

  insert(table: Table, row: Row): void {
    const after = insertRow(this.store, table, row) ?? row;
    this.record({ table, key: keyOf(table, after), before: null, after });
  }

  /** Records a new fact, given with every column, and holds its row back until `flush`, since there may be thousands. */
  insertFact(row: Row): void {
    this.heldFacts.push(row);
    this.record({ table: 'facts', key: keyOf('facts', row), before: null, after: row });
  }

  flush(): void {
    insertRows(this.store, 'facts', this.heldFacts);
    this.heldFacts = [];
  }

  update(table: Table, key: Key, values: Row): void {
    const before = getRow(this.store, table, key);
    if (!before) throw new Error(`No ${table} row has the key ${JSON.stringify(key)}`);
    updateRow(this.store, table, key, values);
    this.record({ table, key, before, after: { ...before, ...values } });
  }

  /** Updates the row with this key, or inserts it with `onInsert` added. */
  upsert(table: Table, row: Row, onInsert: Row = {}): void {
    const key = keyOf(table, row);
    if (getRow(this.store, table, key)) this.update(table, key, row);
    else this.insert(table, { ...row, ...onInsert });
  }

  remove(table: Table, key: Key): void {
    const before = getRow(this.store, table, key);
    if (!before) return;
    deleteRow(this.store, table, key);
    this.record({ table, key, before, after: null });
  }

  /** Sets one column of one row, recording only that column. */
  repointOne(table: Table, key: Key, before: Row, after: Row): void {
    updateRow(this.store, table, key, after);
    this.record({ table, key, before, after });
  }

  /** Points every row at another peer. It records only that column, since there may be very many rows. */
  repoint(table: Table, column: string, from: string, to: string): void {
    const names = { from, to, historyId: this.historyId };
    this.store.run(
      `INSERT INTO desk_edits (history_id, table_name, key_json, before_json, after_json)
       SELECT @historyId, '${table}', json_array(${keyColumns(table).join(', ')}),
              json_object('${column}', @from), json_object('${column}', @to)
       FROM ${table} WHERE ${column} = @from`,
      names,
    );
    this.store.run(`UPDATE ${table} SET ${column} = @to WHERE ${column} = @from`, names);
  }

  private record({ table, key, before, after }: RowWrite): void {
    if (this.isRehearsal) return;
    this.store.run(
      'INSERT INTO desk_edits (history_id, table_name, key_json, before_json, after_json) VALUES (?, ?, ?, ?, ?)',
      this.historyId,
      table,
      JSON.stringify(key),
      before && JSON.stringify(before),
      after && JSON.stringify(after),
    );
  }
}

/** Whether the edit holds only the column that was pointed at another peer, rather than the whole row. */
export function isRepointing({ before, after }: RowWrite): boolean {
  return before !== null && after !== null && Object.keys(after).length === 1;
}

function toEdit(row: EditRow): RowWrite {
  return {
    table: row.table_name,
    key: parseOwn<Key>(row.key_json),
    before: row.before_json === null ? null : parseOwn<Row>(row.before_json),
    after: row.after_json === null ? null : parseOwn<Row>(row.after_json),
  };
}

/** An entry's edits, last first, a batch at a time so that a large merge never sits in memory whole. */
export function* editsInReverse(store: Store, historyId: string, tables?: readonly Table[]): Generator<RowWrite> {
  const where = whereClause({
    'history_id = ?': historyId,
    [`table_name IN (${ANY_OF})`]: tables && JSON.stringify(tables),
  });
  let below = Number.MAX_SAFE_INTEGER;
  for (;;) {
    const rows = store.all<EditRow>(
      `SELECT * FROM desk_edits WHERE ${where.sql} AND seq < ? ORDER BY seq DESC LIMIT ?`,
      ...where.values,
      below,
      EDITS_AT_ONCE,
    );
    const last = rows.at(-1);
    if (!last) return;
    yield* rows.map(toEdit);
    below = last.seq;
  }
}

/** An entry's edits in order, with each run of like repointings as one edit and a count. */
export function groupedEdits(store: Store, historyId: string, limit: number): (RowWrite & { rows: number })[] {
  const groups = store.all<EditRow & { rows: number }>(
    `SELECT min(seq) AS seq, table_name, key_json, before_json, after_json, count(*) AS rows FROM desk_edits
     WHERE history_id = ? GROUP BY table_name, before_json, after_json ORDER BY 1 LIMIT ?`,
    historyId,
    limit,
  );
  return groups.map((group) => ({ ...toEdit(group), rows: group.rows }));
}

export function firstEdits(store: Store, historyId: string, limit: number): RowWrite[] {
  return store
    .all<EditRow>('SELECT * FROM desk_edits WHERE history_id = ? ORDER BY seq LIMIT ?', historyId, limit)
    .map(toEdit);
}

export function countEdits(store: Store, historyId: string): number {
  return store.number('SELECT count(*) FROM desk_edits WHERE history_id = ?', historyId);
}

type EntryEditRow = EditRow & { history_id: string };
type EntryEdit = RowWrite & { historyId: string };

const EDITS_OF_FACT = `SELECT * FROM desk_edits WHERE table_name = 'facts' AND key_json = ?`;

function toEntryEdit(row: EntryEditRow): EntryEdit {
  return { ...toEdit(row), historyId: row.history_id };
}

/** Every recorded write of one fact, oldest first, with its entry. */
export function editsOfFact(store: Store, factId: string): EntryEdit[] {
  return store.all<EntryEditRow>(`${EDITS_OF_FACT} ORDER BY seq`, JSON.stringify([factId])).map(toEntryEdit);
}

/**
 * A fact without what this entry and later ones did to it, or `null` if one of them added it.
 * `isRecorded` says that history has its latest write, which another program's would not be.
 */
export function factBefore(
  store: Store,
  factId: string,
  historyId: string,
): (FactRow & { isRecorded: boolean }) | null {
  const first = store.number('SELECT min(seq) FROM desk_edits WHERE history_id = ?', historyId);
  const edits = store.all<EntryEditRow>(`${EDITS_OF_FACT} ORDER BY seq DESC`, JSON.stringify([factId]));
  let fact = store.get<FactRow>('SELECT * FROM facts WHERE id = ?', factId) ?? null;
  for (const { before, after } of edits.filter(({ seq }) => seq >= first).map(toEdit)) {
    const changed = Object.entries(before ?? {}).filter(([column, value]) => value !== after?.[column]);
    fact = before && ({ ...fact, ...Object.fromEntries(changed) } as FactRow);
  }
  const times = edits.filter(({ seq }) => seq < first).map((edit) => toEdit(edit).after?.updated_at);
  return fact && { ...fact, content: String(fact.content), isRecorded: times.includes(fact.updated_at) };
}

/** Whether the team or project of this name is another than the one that the entry knew. Undo brings back the same one. */
export function isTeamReplaced(store: Store, share: string, historyId: string): boolean {
  if (!getRow(store, 'desk_teams', [share])) return false;
  const edits = store.all<{ seq: number; id: string; undoes: string | null; adds: number }>(
    `SELECT desk_edits.seq, id, undoes, before_json IS NULL AS adds FROM desk_edits CROSS JOIN desk_history ON id = history_id
     WHERE table_name = 'desk_teams' AND key_json = ? ORDER BY 1`,
    JSON.stringify([share]),
  );
  const creationBy = (last: number): number | undefined => {
    const added = edits.findLast(({ seq, adds }) => adds && seq <= last);
    const deleted = edits.find(({ id }) => id === added?.undoes);
    return deleted ? creationBy(deleted.seq) : added?.seq;
  };
  return (
    creationBy(Infinity) !== creationBy(store.number('SELECT max(seq) FROM desk_edits WHERE history_id = ?', historyId))
  );
}

const BESIDE_FACTS = `'desk_grants', 'desk_fact_dates', 'desk_pins'`;

/** No index covers these, so they are found once for all facts. */
const editsBesideFacts = cached('memory changes', (store) =>
  JSON.stringify(store.column(`SELECT seq FROM desk_edits WHERE table_name IN (${BESIDE_FACTS})`)),
);

/** As `editsOfFact`, with the writes of its shares, dates and pin among them. */
export function editsAroundFact(store: Store, factId: string): EntryEdit[] {
  const rows = store.all<EntryEditRow>(
    `${EDITS_OF_FACT} UNION ALL
     SELECT * FROM desk_edits WHERE seq IN (${ANY_OF}) AND json_extract(key_json, '$[0]') = ? ORDER BY seq`,
    JSON.stringify([factId]),
    editsBesideFacts(store),
    factId,
  );
  return rows.map(toEntryEdit);
}
