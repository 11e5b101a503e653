import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { ROOT } from '../../setup/commands.js';
import type { Insert } from './rows.ts';

const BASE_SCHEMA = 'server/store/migrations/000-base.sql';
export const GENERATOR_SOURCES = ['e2e/bench/generator', BASE_SCHEMA];

/** Each store has ten messages for each fact. */
export const FACT_COUNTS = { small: 10_000, large: 100_000 };
export type StoreSize = keyof typeof FACT_COUNTS;

/** Makes a store in the Python package's schema alone, holding the rows that `fill` inserts. */
export function writeStore(path: string, fill: (insert: Insert) => void): void {
  const schema = readFileSync(join(ROOT, BASE_SCHEMA), 'utf8');
  const db = new Database(path);
  db.exec('PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF');
  db.transaction(() => {
    // Building the word indexes once is far quicker than row by row. The schema then puts their triggers back.
    db.exec(`${schema}; DROP TRIGGER messages_ai; DROP TRIGGER facts_ai`);
    fill(inserterFor(db));
    for (const index of ['messages_fts', 'facts_fts']) db.exec(`INSERT INTO ${index} (${index}) VALUES ('rebuild')`);
    db.exec(schema);
  })();
  db.pragma('journal_mode = WAL');
  db.close();
}

function inserterFor(db: Database.Database): Insert {
  const statements = new Map<string, Database.Statement>();
  return (table, row) => {
    const columns = Object.keys(row);
    const target = `${table} (${columns.join()})`;
    let statement = statements.get(target);
    if (!statement) {
      statement = db.prepare(`INSERT INTO ${target} VALUES (@${columns.join(', @')})`);
      statements.set(target, statement);
    }
    statement.run(row);
  };
}
