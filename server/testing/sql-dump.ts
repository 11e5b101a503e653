// A store as SQL text, so that a fixture can be read in a diff.
import Database from 'better-sqlite3';

/** Each table's stored columns. A virtual table has none: its data is in its shadow tables. */
export function storedColumns(db: Database.Database): Map<string, string[]> {
  const tables = db
    .prepare<[], string>(
      `SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'shadow')
       AND name != 'sqlite_schema' ORDER BY name = 'sqlite_sequence', name`,
    )
    .pluck()
    .all();
  const columns = db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck();
  return new Map(tables.map((table) => [table, columns.all(table)]));
}

/** A table's rows, each as a list of SQL literals. */
export function rowsAsSql(db: Database.Database, table: string, columns: string[]): string[] {
  const literals = columns.map((column) => `quote("${column}")`).join(` || ', ' || `);
  return db.prepare<[], string>(`SELECT ${literals} FROM main."${table}" NOT INDEXED`).pluck().all();
}

/** The statements that made the file's objects of these types, but for those that SQLite makes by itself. */
export function definitions(db: Database.Database, ...types: string[]): string[] {
  return db
    .prepare<[string], string>(
      `SELECT sql FROM sqlite_master WHERE type IN (SELECT value FROM json_each(?)) AND name NOT GLOB 'sqlite_*'
       AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow') ORDER BY name`,
    )
    .pluck()
    .all(JSON.stringify(types));
}

export function dumpStore(db: Database.Database): string {
  const rows = [...storedColumns(db)].flatMap(([table, columns]) => [
    // SQLite has put rows of its own into these by now.
    ...(/^sqlite_|_(data|config)$/.test(table) ? [`DELETE FROM ${table}`] : []),
    ...rowsAsSql(db, table, columns).map((row) => `INSERT INTO ${table} VALUES (${row})`),
  ]);
  return [
    ...['journal_mode', 'user_version'].map((name) => `PRAGMA ${name} = ${String(db.pragma(name, { simple: true }))}`),
    'PRAGMA foreign_keys = OFF',
    'BEGIN',
    ...definitions(db, 'table'),
    ...rows,
    ...definitions(db, 'index', 'trigger', 'view'),
    'COMMIT',
  ]
    .map((statement) => `${statement};\n`)
    .join('');
}

export function loadDump(dump: string, path: string): void {
  // Only in this mode may the tables behind a full-text index be written.
  new Database(path).unsafeMode().exec(dump).close();
}
