import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type Database from 'better-sqlite3';
import { filesBeside, namesOf, realFile } from '../connection/location.ts';
import { digest } from '../ids.ts';
import { formatOf } from '../migrate.ts';
import { parseOwn } from '../query.ts';
import { readCopy } from './good-copy.ts';

// A snapshot is replaced only by the store that it was taken of. A path cannot tell that store from a new one, or
// from an older copy put in its place. So each snapshot has a random mark, which its store remembers.

/** The first store in a folder takes this name, which installed plugins and scripts know. */
export const SHARED_NAME = 'memdesk-snapshot.db';
/** The key of the memo. The Hermes plugin reads it too. */
export const STAMP = 'snapshot';

export interface Stamp {
  /** The store's file name, in hex, since it may be the name of someone who is later forgotten. */
  store: string;
  /** The snapshots that this file may replace. In a snapshot, the first is its own. */
  marks: string[];
}

export interface Snapshot {
  path: string;
  mark: string;
  /**
   * `current`: of the store that is there now, which keeps it fresh. `earlier`: of a store that had this path, or of
   * a state that this one has lost. `unknown`: it has no stamp, and nothing shows whose it is.
   */
  kind: 'current' | 'earlier' | 'unknown';
}

export function stampedName(storePath: string): string {
  return Buffer.from(basename(storePath)).toString('hex');
}

export function stampOf(db: Database.Database): Stamp | undefined {
  if (formatOf(db) === 0) return undefined;
  const json = db.prepare<[string], string>('SELECT value_json FROM desk_memos WHERE key = ?').pluck().get(STAMP);
  return json === undefined ? undefined : parseOwn<Stamp>(json);
}

/** What never changes in a row. Peers come last, since two stores may have met the same peer in the same second. */
const TELLING_COLUMNS = {
  messages: 'id, created_at, content',
  facts: 'id, created_at',
  desk_history: 'seq, created_at, title',
  peers: 'id, created_at',
};

/** For a snapshot with no stamp: whether a store holds all of its newest rows, or at least some telling row. */
function overlap(snapshot: string, store: string): 'all' | 'some' | undefined {
  const compare = (copy: Database.Database, live: Database.Database): ReturnType<typeof overlap> => {
    const held = (order: string): (boolean | null)[] =>
      Object.entries(TELLING_COLUMNS).map(([table, columns]) => {
        const row = copy.prepare<[], unknown[]>(`SELECT ${columns} FROM ${table} ORDER BY rowid ${order}`).raw().get();
        if (!row) return null;
        const same = `SELECT 1 FROM ${table} WHERE (${columns}) = (${row.map(() => '?').join()})`;
        return live.prepare(same).get(row) !== undefined;
      });
    const [oldest, newest] = [held('ASC'), held('DESC')];
    if (!newest.includes(false)) return 'all';
    return [oldest, newest].some((rows) => rows.slice(0, -1).includes(true)) ? 'some' : undefined;
  };
  return readCopy(snapshot, (copy) => readCopy(store, (live) => compare(copy, live)));
}

/** A store is in WAL mode, and a copy that Memdesk made is not. */
function isInWalMode(path: string): boolean {
  const header = Buffer.alloc(19);
  try {
    if (!statSync(path).isFile()) return false;
    const file = openSync(path, 'r');
    readSync(file, header);
    closeSync(file);
  } catch {
    return false;
  }
  return header.toString('latin1').startsWith('SQLite format 3') && header[18] === 2;
}

/** `null` if it is a neighbour's. */
function kindByRows(snapshot: string, store: string): Snapshot['kind'] | null {
  const own = overlap(snapshot, store);
  if (own === 'all') return 'current';
  // Closing any handle on this store or its side files would drop the locks that this process holds on them.
  const isOwn = (path: string): boolean => ['', '-shm'].some((suffix) => realFile(path) === realFile(store + suffix));
  const neighbours = filesBeside(snapshot)
    .filter((path) => path !== snapshot && !isOwn(path) && isInWalMode(path))
    .map((path) => overlap(snapshot, realFile(path)));
  if (neighbours.includes('all')) return null;
  if (own) return 'earlier';
  return neighbours.includes('some') ? null : 'unknown';
}

function examine(path: string, store: string, marks: readonly string[]): Snapshot[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || realFile(path) === store) return [];
  const stamp = readCopy(path, stampOf);
  const mark = stamp?.marks[0] ?? digest(`${stats.size} ${stats.mtimeMs}`);
  const isShared = basename(path) === SHARED_NAME;
  if (isShared && stamp && stamp.store !== stampedName(store)) {
    // It is another store's. If that one is gone and this one knows the mark, this is that store under a new name.
    const owner = join(dirname(path), Buffer.from(stamp.store, 'hex').toString());
    if (!marks.includes(mark) || statSync(owner, { throwIfNoEntry: false })) return [];
  }
  if (stats.size === 0 || marks.includes(mark)) return [{ path, mark, kind: 'current' }];
  const kind = isShared && !stamp ? kindByRows(path, store) : 'earlier';
  return kind ? [{ path, mark, kind }] : [];
}

/** The snapshots that are, or may be, of the store at this path. It may be a link, and the store may be lost. */
export function snapshotsOf(storePath: string): Snapshot[] {
  const store = realFile(storePath);
  const marks = readCopy(store, stampOf)?.marks ?? [];
  const paths = namesOf(storePath).flatMap((name) =>
    filesBeside(name).filter(
      (path) =>
        basename(path) === SHARED_NAME ||
        (path.startsWith(name) && /^-snapshot(-\d+)?\.db$/.test(path.slice(name.length))),
    ),
  );
  return [...new Set(paths)].flatMap((path) => examine(path, store, marks));
}
