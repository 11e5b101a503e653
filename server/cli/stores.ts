import { createStore, openForReading, openForWriting, openToRehearse, storeExists } from '../store/connection/open.ts';
import { restoreAdvice } from '../store/safekeeping/ways-back.ts';
import type { Store } from '../store/store.ts';
import { note } from './output.ts';

function using<T>(store: Store, work: (store: Store) => T): T {
  try {
    store.preferSpeedToMemory();
    return work(store);
  } finally {
    store.close();
  }
}

export function reading<T>(path: string, work: (store: Store) => T): T {
  return using(openForReading(path), (store) => store.read(() => work(store)));
}

export function noteBackup(backupPath: string): void {
  note(`Backed up the store to ${backupPath}`);
}

/** For work that waits on something else, and so takes its own snapshots. */
export async function readingWhile<T>(path: string, work: (store: Store) => Promise<T>): Promise<T> {
  const store = openForReading(path);
  return work(store).finally(() => store.close());
}

export function openAndReportBackup(path: string): Promise<Store> {
  return openForWriting(path, noteBackup);
}

/** With copies beside it, this is a lost store and not a first use, which the person should know. */
export function createOrWarn(path: string): Store {
  const advice = restoreAdvice(path);
  const store = createStore(path);
  if (advice) note(`There was no store at ${path}, so an empty one was made. ${advice}`);
  return store;
}

/** For an agent's first use, when there may be no store yet. */
export async function openOrCreate(path: string): Promise<Store> {
  return storeExists(path) ? openAndReportBackup(path) : createOrWarn(path);
}

export async function writing<T>(path: string, work: (store: Store) => T): Promise<T> {
  return using(await openAndReportBackup(path), work);
}

/**
 * Reading, but with a preview, which takes the write lock and commits nothing. The read-only connection
 * stays open meanwhile, because the last writer to close would move the WAL into the file.
 */
export function rehearsing<T>(path: string, work: (store: Store) => T): T {
  return reading(path, (reader) => {
    const writer = openToRehearse(reader);
    return writer ? using(writer, work) : work(reader);
  });
}
