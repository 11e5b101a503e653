import Database from 'better-sqlite3';
import type { Progress } from '../../shared/schemas/progress.ts';
import { pause } from './connection/pause.ts';
import base from './migrations/000-base.sql?raw';
import baseIndexes from './migrations/001/base-indexes.sql?raw';

/**
 * Migration N takes a file from format N - 1 to N. A released one is never edited.
 * hermes-local-memory reads this schema too, with a SQLite as old as 3.35. Nothing in it has a foreign key
 * to that package's tables, so nothing in it can make that package's writes fail.
 */
const MIGRATIONS = [
  import.meta.glob<string>('./migrations/001/*.sql', { query: '?raw', import: 'default', eager: true }),
  import.meta.glob<string>('./migrations/002/*.sql', { query: '?raw', import: 'default', eager: true }),
  import.meta.glob<string>('./migrations/003/*.sql', { query: '?raw', import: 'default', eager: true }),
  import.meta.glob<string>('./migrations/004/*.sql', { query: '?raw', import: 'default', eager: true }),
  import.meta.glob<string>('./migrations/005/*.sql', { query: '?raw', import: 'default', eager: true }),
  import.meta.glob<string>('./migrations/006/*.sql', { query: '?raw', import: 'default', eager: true }),
].map((files) => Object.values(files).join('\n'));

export const FORMAT = MIGRATIONS.length;

export function formatOf(db: Database.Database): number {
  return Number(db.pragma('user_version', { simple: true }));
}

const BASE_INDEXES = [...baseIndexes.matchAll(/CREATE INDEX IF NOT EXISTS (\w+)[^;]+/g)].map(([sql, name]) => ({
  sql,
  name,
}));

/** A writer that is waiting for the lock looks again after as long as it has waited so far, and at least every 100 ms. */
const LONGEST_PAUSE_MS = 250;

/**
 * Does the slow part of the first migration ahead of it: one index a transaction, with a pause in which
 * other writers get their turn. After a kill, the indexes that were finished are kept.
 */
export function buildBaseIndexes(db: Database.Database): void {
  if (formatOf(db) > 0) return;
  db.transaction(() => db.exec(base)).immediate();
  for (const { sql } of BASE_INDEXES) {
    const start = performance.now();
    db.transaction(() => db.exec(sql)).immediate();
    pause(Math.min(2 * (performance.now() - start), LONGEST_PAUSE_MS));
  }
}

/** A step for each base index, the first with the backup, and one for the rest of the migration. */
export function migrationProgress(db: Database.Database): Progress {
  const built = db.prepare<[], string>(`SELECT name FROM main.sqlite_master WHERE type = 'index'`).pluck().all();
  return { done: BASE_INDEXES.filter(({ name = '' }) => built.includes(name)).length, total: BASE_INDEXES.length + 1 };
}

/** Each step commits with its version stamp, and rechecks it, since another process may be migrating too. */
export function migrate(db: Database.Database): void {
  for (const [index, migration] of MIGRATIONS.entries()) {
    db.transaction(() => {
      if (formatOf(db) > index) return;
      if (index === 0) db.exec(base);
      db.exec(migration);
      db.pragma(`user_version = ${index + 1}`);
    }).immediate();
  }
}

/** Gives a connection that does not migrate an empty temporary table for each of ours that the file lacks. */
export function addStandIns(db: Database.Database): void {
  const model = new Database(':memory:');
  migrate(model);
  const tables = model
    .prepare<[], { name: string; sql: string }>(
      `SELECT name, sql FROM sqlite_master JOIN pragma_table_list AS list USING (name)
       WHERE name GLOB 'desk_*' AND list.type IN ('table', 'virtual')`,
    )
    .all();
  model.close();
  const exists = db.prepare('SELECT 1 FROM main.sqlite_master WHERE name = ?');
  for (const { name, sql } of tables) {
    if (!exists.get(name)) db.exec(sql.replace(name, `temp.${name}`));
  }
}
