import Database from 'better-sqlite3';

/** The first column of a query, read by a connection that neither repairs nor checkpoints the file. */
export function stored<Value = string>(path: string, sql: string): Value[] {
  const db = new Database(path, { readonly: true });
  try {
    return db.prepare<[], Value>(sql).pluck().all();
  } finally {
    db.close();
  }
}

export function numbered(count: number, text: string): string[] {
  return Array.from({ length: count }, (_, index) => `${text} ${index + 1}`);
}
