import { parseOwn } from './query.ts';
import type { Key } from './rows.ts';
import type { Store } from './store.ts';

/** Worked out from the other tables. */
const DERIVED = [
  'desk_changed',
  'desk_check_results',
  'desk_fact_checks',
  'desk_fact_docs',
  'desk_fact_evidence',
  'desk_finding_links',
  'desk_findings',
  'desk_indexed_messages',
  'desk_revisits',
  'desk_unexamined',
  'desk_unindexed_passages',
  'desk_vectors',
  'desk_vector_links',
];

/** The file's tables, without SQLite's own and those that can be worked out again. */
export function dataTables(store: Store): string[] {
  return store
    .column<string>(
      `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name`,
    )
    .filter((name) => !DERIVED.includes(name));
}

/** Another program may have added a table of any name. */
export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export interface DamagedCell {
  table: string;
  column: string;
  key: Key;
  text: string;
}

const listOf = (column: string, type: string): string =>
  `json_type(${column}) = 'array' AND NOT EXISTS (SELECT 1 FROM json_each(${column}) WHERE type != '${type}')`;

/** What the Python package's JSON must be, besides valid. */
const SHAPES: Record<string, string> = {
  evidence_json: listOf('evidence_json', 'integer'),
  content_json: listOf('content_json', 'text'),
  metadata_json: `json_type(metadata_json) = 'object'`,
};

export function damagedJson(store: Store): DamagedCell[] {
  return dataTables(store).flatMap((table) => {
    const columns = store.all<{ name: string; pk: number }>(
      'SELECT name, pk FROM pragma_table_info(?) ORDER BY pk',
      table,
    );
    const key = columns.filter(({ pk }) => pk > 0).map(({ name }) => identifier(name));
    const damagedIn = (column: string): DamagedCell[] => {
      const cell = identifier(column);
      const rows = store.all<{ key: string; text: string }>(
        `SELECT json_array(${key.join(', ') || 'rowid'}) AS key, CAST(${cell} AS TEXT) AS text FROM ${identifier(table)}
         WHERE ${cell} IS NOT NULL AND NOT iif(json_valid(${cell}), ${SHAPES[column] ?? 'TRUE'}, FALSE)`,
      );
      return rows.map((row) => ({ table, column, key: parseOwn<Key>(row.key), text: row.text }));
    };
    return columns.flatMap(({ name }) => (name.endsWith('_json') ? damagedIn(name) : []));
  });
}
