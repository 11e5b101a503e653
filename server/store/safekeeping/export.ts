import { parseStored } from '../../../shared/text/parse-stored.ts';
import { dataTables, identifier } from '../data-tables.ts';
import { SALT } from '../ledger/forgotten.ts';
import type { Store } from '../store.ts';

const CHUNK_LENGTH = 64_000;

function cellText(column: string, value: unknown): string {
  if (typeof value === 'bigint') return String(value);
  if (Buffer.isBuffer(value)) return JSON.stringify({ base64: value.toString('base64') });
  // As it is stored, because parsing would round a long number such as a chat id.
  const isJson = column.endsWith('_json') && typeof value === 'string' && parseStored(value) !== undefined;
  return isJson ? value.replace(/[\r\n]/g, ' ') : JSON.stringify(value);
}

function* tableText(store: Store, table: string): Generator<string> {
  const rows = store.db.prepare<[], Record<string, unknown>>(`SELECT * FROM ${identifier(table)}`).safeIntegers();
  let text = `    ${JSON.stringify(table)}: [`;
  let separator = '';
  for (const row of rows.iterate()) {
    if (table === 'desk_memos' && row.key === SALT) continue;
    const cells = Object.entries(row).map(([column, value]) => `${JSON.stringify(column)}: ${cellText(column, value)}`);
    text += `${separator}\n      {${cells.join(', ')}}`;
    separator = ',';
    if (text.length < CHUNK_LENGTH) continue;
    yield text;
    text = '';
  }
  yield `${text}${separator && '\n    '}]`;
}

/** The whole store at one moment, as pieces of one JSON document with a row on each line. */
export function* exportText(store: Store): Generator<string> {
  store.run('BEGIN');
  try {
    const tables = dataTables(store);
    yield `{\n  "schema": "memdesk.export.v1",\n  "format": ${store.format},\n  "exported_at": "${store.now()}",\n  "tables": {\n`;
    for (const [index, table] of tables.entries()) {
      if (index > 0) yield ',\n';
      yield* tableText(store, table);
    }
    yield '\n  }\n}\n';
  } finally {
    if (store.db.inTransaction) store.run('ROLLBACK');
  }
}
