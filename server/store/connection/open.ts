import { accessSync, closeSync, constants, existsSync, mkdirSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'better-sqlite3';
import { MemdeskError } from '../../../shared/errors.ts';
import { addStandIns, buildBaseIndexes, FORMAT, formatOf, migrate } from '../migrate.ts';
import { backUp, modifiedAt } from '../safekeeping/backup.ts';
import { asImmutable } from '../safekeeping/good-copy.ts';
import { removeAbandonedDrafts } from '../safekeeping/leftovers.ts';
import { restoreAdvice } from '../safekeeping/ways-back.ts';
import { BUSY_TIMEOUT_MS, type Clock, Store } from '../store.ts';
import { explainFailure, isBusy, notAStore } from './failures.ts';
import { fileId } from './held-files.ts';
import { realFile } from './location.ts';
import { pause } from './pause.ts';
import { prepareAlone, removePreparationLock, runsUnlessLocked } from './preparation-lock.ts';

const BASE_TABLES = ['meta', 'peers', 'peer_aliases', 'sessions', 'messages', 'facts', 'cards', 'summaries'];

/** Up to this size, a backup and a migration take a few tenths of a second. */
const SMALL_STORE_BYTES = 16_000_000;

/** Opens any store without changing its bytes, even one that Memdesk has never written. */
export function openForReading(path: string, { scratchOnDisk = false } = {}): Store {
  return withConnection(path, { readonly: true }, (db) => {
    if (scratchOnDisk) db.pragma('temp_store = FILE');
    requireKnownFormat(db, path);
    if (formatOf(db) < FORMAT) addStandIns(db);
    return new Store(db, path);
  });
}

/** For a long-lived reader: gives a connection that is reopened once it has fallen behind the file. */
export function followForReading(path: string): () => Store {
  // An immutable connection never notices a write, and stand-in tables hide the real ones after a migration.
  const fileState = (): string => `${fileId(path)} ${cannotMakeWalFiles(path) ? modifiedAt(path) : 'live'}`;
  let store = openForReading(path);
  let state = fileState();
  return () => {
    if (state !== fileState() || formatOf(store.db) !== store.format) {
      const outdated = store;
      [state, store] = [fileState(), openForReading(path)];
      outdated.close();
    }
    return store;
  };
}

/** Whether opening to write takes only a moment: there is nothing to migrate, or little, and nobody to wait for. */
export function opensAtOnce(path: string): boolean {
  const db = connectToWrite(path);
  try {
    if (formatOf(db) === FORMAT) return true;
    const bytes = Number(db.pragma('page_count', { simple: true })) * Number(db.pragma('page_size', { simple: true }));
    db.pragma('busy_timeout = 0');
    return runsUnlessLocked(db, 'BEGIN IMMEDIATE; ROLLBACK') && bytes <= SMALL_STORE_BYTES;
  } catch (error) {
    throw explainFailure(error, path);
  } finally {
    db.close();
  }
}

/** Opens a store to write to it. One in an earlier format is backed up, then migrated. */
export async function openForWriting(
  path: string,
  onBackup?: (backupPath: string) => void,
  lockWaitMs = BUSY_TIMEOUT_MS,
): Promise<Store> {
  const db = connectToWrite(path);
  const prepare = async (): Promise<void> => {
    if (formatOf(db) === FORMAT) return;
    removeAbandonedDrafts(path);
    const backupPath = await backUp(db, path, `before-format-${FORMAT}`);
    onBackup?.(backupPath);
    switchToWal(db, lockWaitMs);
    db.pragma(`busy_timeout = ${lockWaitMs}`);
    buildBaseIndexes(db);
    migrate(db);
    db.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
  };
  try {
    if (formatOf(db) < FORMAT) await prepareAlone(path, prepare);
    else removeAbandonedDrafts(path);
    await removePreparationLock(path);
    return readyToWrite(db, path);
  } catch (error) {
    db.close();
    throw explainFailure(error, path);
  }
}

/** A writing connection to the reader's store, unless that would need a migration or permissions that are missing. */
export function openIfWritable(reader: Store): Store | null {
  return reader.format < FORMAT ? null : openToRehearse(reader);
}

/** The same for writes that are rolled back, which need no migration once Memdesk has written to the file. */
export function openToRehearse({ path, format }: Store): Store | null {
  if (format === 0 || !isWritable(path) || !isWritable(dirname(realFile(path)))) return null;
  return withConnection(path, { readonly: false }, (db) => {
    setUpToWrite(db);
    if (format < FORMAT) addStandIns(db);
    return new Store(db, path);
  });
}

/** Creates an empty store, which only its owner may read. */
export function createStore(path: string, clock?: Clock): Store {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    closeSync(openSync(path, 'a', 0o600));
  } catch (error) {
    throw explainFailure(error, path);
  }
  return withConnection(path, { readonly: false }, (db) => {
    // Another process may have created it in the same moment.
    if (tableNames(db).length > 0) requireKnownFormat(db, path);
    return readyToWrite(db, path, clock);
  });
}

/** An empty store in memory, to read in place of one that does not exist yet. */
export function blankStore(): Store {
  const db = new Database(':memory:');
  migrate(db);
  return new Store(db, ':memory:');
}

/** A database with no tables does not count: another process may be in the middle of creating it. */
export function storeExists(path: string): boolean {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) === 0) return false;
  return withConnection(path, { readonly: true }, (db) => {
    const hasTables = tableNames(db).length > 0;
    db.close();
    return hasTables;
  });
}

function connectToWrite(path: string): Database.Database {
  return withConnection(path, { readonly: false }, (db) => {
    requireKnownFormat(db, path);
    return db;
  });
}

function withConnection<T>(path: string, { readonly }: { readonly: boolean }, adopt: (db: Database.Database) => T): T {
  if (!existsSync(path)) {
    const advice =
      restoreAdvice(path) ?? 'Name yours with --db, create one with "memdesk init", or try "memdesk demo".';
    throw new MemdeskError('no_store', `There is no store at ${path}. ${advice}`);
  }
  if (statSync(path).isDirectory()) throw notAStore(path, 'it is a folder');
  let db: Database.Database | undefined;
  try {
    const name = readonly && cannotMakeWalFiles(path) ? asImmutable(path) : path;
    db = new Database(name, { readonly, fileMustExist: true, timeout: BUSY_TIMEOUT_MS });
    db.pragma('temp_store = MEMORY');
    // 4 MB. A larger cache gains little, since every commit by another process empties it.
    db.pragma('cache_size = -4000');
    return adopt(db);
  } catch (error) {
    db?.close();
    throw explainFailure(error, path);
  }
}

/** Reading a WAL database creates two files beside it, unless a writer already has. */
function cannotMakeWalFiles(path: string): boolean {
  const file = realFile(path);
  return !existsSync(`${file}-wal`) && !isWritable(dirname(file));
}

export function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function tableNames(db: Database.Database): string[] {
  return db.prepare<[], string>(`SELECT name FROM sqlite_master WHERE type = 'table'`).pluck().all();
}

export function requireKnownFormat(db: Database.Database, path: string): void {
  const tables = tableNames(db);
  if (tables.length === 0) throw notAStore(path, 'it is empty');
  const missing = BASE_TABLES.find((table) => !tables.includes(table));
  if (missing) throw notAStore(path, `it has no "${missing}" table`);

  const schema = db.prepare<[], string>(`SELECT value FROM meta WHERE key = 'schema_version'`).pluck().get() ?? '1';
  const format = formatOf(db);
  if (schema === '1' && format <= FORMAT) return;
  const found =
    schema === '1'
      ? `format ${format}, and this Memdesk reads up to ${FORMAT}`
      : `schema_version ${schema}, and this Memdesk reads 1`;
  throw new MemdeskError('newer_store', `${path} was written by a newer program: it has ${found}. Upgrade Memdesk.`);
}

function setUpToWrite(db: Database.Database): void {
  switchToWal(db);
  db.pragma('synchronous = FULL');
  db.pragma('foreign_keys = ON');
}

function readyToWrite(db: Database.Database, path: string, clock?: Clock): Store {
  setUpToWrite(db);
  if (formatOf(db) < FORMAT) migrate(db);
  return new Store(db, path, clock);
}

/** The switch ignores the busy timeout, so processes that open a new file together have to retry it. */
function switchToWal(db: Database.Database, mostMs = BUSY_TIMEOUT_MS): void {
  const deadline = performance.now() + mostMs;
  for (;;) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
      pause(10);
    }
  }
}
