import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MemdeskError } from '../../../shared/errors.ts';
import { explainFailure } from '../failures.ts';
import { rebuildRawIndex } from '../index-upkeep.ts';
import { getMemo, setMemo } from '../memos.ts';
import type { Store } from '../store.ts';
import { copyStore } from './backup.ts';
import { snapshotPath } from './snapshot.ts';

// Deleting a row leaves its bytes in free pages, in the word indexes, in the WAL and in copies of the file.

const SCRUB_DUE = 'scrub due';

/** Call it in the transaction that erases, so that a crash cannot lose the fact that a scrub is owed. */
export function noteScrubDue(store: Store): void {
  setMemo(store, SCRUB_DUE, true);
}

export function isScrubDue(store: Store): boolean {
  return getMemo<boolean>(store, SCRUB_DUE) ?? false;
}

function emptyWal({ db, path }: Store): void {
  const [outcome] = db.pragma('wal_checkpoint(TRUNCATE)') as { busy: number }[];
  if (outcome?.busy) throw new MemdeskError('busy', `Another program is in the middle of reading ${path}.`);
}

/** Rewrites the file and its snapshot without what was deleted. Other writers wait meanwhile. */
export async function scrub(store: Store): Promise<void> {
  try {
    store.write(() => {
      rebuildRawIndex(store, 'messages_fts');
      rebuildRawIndex(store, 'facts_fts');
    });
    // The working copy is as large as the store, so it belongs on disk.
    store.db.exec('PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY');
    // VACUUM may renumber facts, which have no integer key, and that index knows them by number.
    store.write(() => rebuildRawIndex(store, 'facts_fts'));
    const snapshot = snapshotPath(store.path);
    if (snapshot !== store.path && existsSync(snapshot)) {
      for (const suffix of ['-wal', '-shm']) rmSync(snapshot + suffix, { force: true });
      await copyStore(store.db, snapshot);
    }
    emptyWal(store);
  } catch (error) {
    throw explainFailure(error, store.path);
  }
  store.write(() => setMemo(store, SCRUB_DUE, false));
}

/** Every copy that Memdesk has made beside the store, unfinished ones included. The snapshot is not among them. */
export function copiesOf(storePath: string): string[] {
  const [store, snapshot] = [basename(storePath), basename(snapshotPath(storePath))];
  const isCopy = (name: string): boolean =>
    (name.startsWith(`${store}-`) && /\.bak(?:\.\d+\.partial)?$/.test(name)) ||
    (name.startsWith(`${snapshot}.`) && name.endsWith('.partial'));
  return readdirSync(dirname(storePath))
    .filter(isCopy)
    .sort()
    .map((name) => join(dirname(storePath), name));
}

/** Any path that is not one of `copiesOf` is passed over. */
export function deleteCopies(storePath: string, paths: readonly string[]): string[] {
  const own = copiesOf(storePath).filter((path) => paths.includes(path));
  for (const path of own) for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(path + suffix, { force: true });
  return own;
}
