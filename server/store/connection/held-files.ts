import { type BigIntStats, openSync, readSync, rmSync, statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { realFile } from './location.ts';

// SQLite goes on writing to a file that has been deleted or renamed over, and reports success.

const WAL_FILES = ['-wal', '-shm'];

function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

function idOf(stats: BigIntStats | undefined): string {
  return stats ? `${stats.dev} ${stats.ino}` : '';
}

/** Tells a file from another of the same name. The system cannot reuse it while the file is open. */
export function fileId(path: string): string {
  return idOf(statOf(path));
}

/** By file. They stay open, since closing any handle on a database drops every lock that this process has on it. */
const handles = new Map<string, number>();

/** A store's header always says so. That of a backup or a snapshot does not. */
function isInWalMode(path: string): boolean {
  const id = fileId(path);
  const handle = handles.get(id) ?? openSync(path, 'r');
  handles.set(id, handle);
  const header = Buffer.alloc(19);
  readSync(handle, header, 0, header.length, 0);
  return header[18] === 2;
}

/** The files that a writing connection has open, as they were when it opened them. */
export class HeldFiles {
  private readonly file: string;
  private readonly ids: Map<string, string>;
  private modifiedAt: bigint | undefined;

  constructor(private readonly path: string) {
    this.file = realFile(path);
    this.ids = new Map(['', ...WAL_FILES].map((suffix) => [suffix, fileId(this.file + suffix)]));
    this.modifiedAt = statOf(path)?.mtimeNs;
  }

  /** Whether a program that opened the path now would see what the connection writes. */
  areInPlace(): boolean {
    const stats = statOf(this.path);
    if (!this.isWhole(stats)) return false;
    this.modifiedAt = stats?.mtimeNs;
    return true;
  }

  /** Closes the connection, and leaves nothing of the old store that SQLite would apply to a new one. */
  close(db: Database.Database): void {
    const stats = statOf(this.file);
    if (!db.open || this.isWhole(stats)) return void db.close();
    const isThere = stats !== undefined && this.holds('');
    // The same file with other contents: the WAL belongs to what was there before.
    const isOverwritten = isThere && stats.mtimeNs !== this.modifiedAt;
    let reader: Database.Database | undefined;
    // A store that was moved away gets its last commits, which would otherwise be left behind.
    const isSaved = isOverwritten || attempt(() => db.prepare('PRAGMA wal_checkpoint(TRUNCATE)').pluck().get() === 0);
    // Under the old store's lock, so that a second process cannot remove the new store's files.
    attempt(() => db.exec('BEGIN IMMEDIATE'));
    if (isSaved || !isThere)
      for (const suffix of WAL_FILES) attempt(() => this.holds(suffix) && rmSync(this.file + suffix));
    // The last connection to close moves the WAL into the file, unless it is read-only.
    if (isOverwritten)
      attempt(() => {
        reader = new Database(this.file, { readonly: true, timeout: 0 });
        reader.exec('BEGIN; PRAGMA schema_version');
      });
    db.close();
    reader?.close();
  }

  private isWhole(stats: BigIntStats | undefined): boolean {
    if (!stats?.size || idOf(stats) !== this.ids.get('') || !WAL_FILES.every((suffix) => this.holds(suffix)))
      return false;
    // A checkpoint changes the file, and so does copying a backup over it.
    return stats.mtimeNs === this.modifiedAt || isInWalMode(this.file);
  }

  private holds(suffix: string): boolean {
    return fileId(this.file + suffix) === this.ids.get(suffix);
  }
}

/** The old store may be in any state, and each step is worth taking even if the last one failed. */
function attempt(step: () => unknown): boolean {
  try {
    return step() !== false;
  } catch {
    return false;
  }
}
