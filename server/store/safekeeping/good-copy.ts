import { existsSync, statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import Database from 'better-sqlite3';

// The addon reads this when it loads. `immutable=1` can only be asked for in a URI.
process.env.SQLITE_USE_URI = '1';

/** The name under which SQLite reads a file without locking it or making files beside it. */
export function asImmutable(path: string): string {
  return `${pathToFileURL(path).href}?immutable=1`;
}

/** Opens a copy to read it, and leaves nothing beside it. */
export function openCopy(path: string): Database.Database {
  return new Database(existsSync(`${path}-wal`) ? path : asImmutable(path), { readonly: true, fileMustExist: true });
}

/** A server on a damaged store asks at every request, and a check reads the whole copy. */
const verdicts = new Map<string, boolean>();

export function isGoodCopy(path: string): boolean {
  let db: Database.Database | undefined;
  try {
    const { mtimeMs, size } = statSync(path);
    const key = `${mtimeMs} ${size} ${path}`;
    if (!verdicts.has(key)) {
      verdicts.set(key, false);
      db = openCopy(path);
      db.prepare('SELECT 1 FROM facts, messages');
      verdicts.set(key, db.pragma('quick_check(1)', { simple: true }) === 'ok');
    }
    return verdicts.get(key) ?? false;
  } catch {
    return false;
  } finally {
    db?.close();
  }
}
