import { existsSync, statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import Database from 'better-sqlite3';
import { realFile } from '../connection/location.ts';
import { identifier } from '../data-tables.ts';

// The addon reads this when it loads. `immutable=1` can only be asked for in a URI.
process.env.SQLITE_USE_URI = '1';

/** The name under which SQLite reads a file without locking it or making files beside it. */
export function asImmutable(path: string): string {
  return `${pathToFileURL(path).href}?immutable=1`;
}

/** Opens a copy to read it, and leaves nothing beside it. */
export function openCopy(path: string): Database.Database {
  const hasWal = existsSync(`${realFile(path)}-wal`);
  return new Database(hasWal ? path : asImmutable(path), { readonly: true, fileMustExist: true });
}

/** `undefined` if the file is missing, or cannot be read that way. */
export function readCopy<T>(path: string, read: (db: Database.Database) => T): T | undefined {
  let db: Database.Database | undefined;
  try {
    db = openCopy(path);
    return read(db);
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}

/** A server on a damaged store asks at every request, and a check reads the whole copy. */
const verdicts = new Map<string, boolean>();

export function isGoodCopy(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  const key = `${stats?.mtimeMs} ${stats?.size} ${path}`;
  const check = (db: Database.Database): boolean => {
    db.prepare('SELECT 1 FROM facts, messages');
    return db.pragma('quick_check(1)', { simple: true }) === 'ok';
  };
  const verdict = verdicts.get(key) ?? readCopy(path, check) ?? false;
  verdicts.set(key, verdict);
  return verdict;
}

/** A lighter check, for a process with turns to answer: a table at a time, and not what the search indexes say. */
export async function hasSoundTables(path: string): Promise<boolean> {
  const tables = readCopy(path, (db) =>
    db.prepare<[], string>(`SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0`).pluck().all(),
  );
  for (const table of tables ?? []) {
    await nextTurn();
    if (readCopy(path, (db) => db.pragma(`quick_check(${identifier(table)})`, { simple: true })) !== 'ok') return false;
  }
  return tables !== undefined;
}
