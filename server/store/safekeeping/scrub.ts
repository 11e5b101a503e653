import { randomUUID } from 'node:crypto';
import { explainFailure } from '../connection/failures.ts';
import { inSlices } from '../connection/slices.ts';
import { rebuildRawIndex } from '../indexes/index-upkeep.ts';
import type { Store } from '../store.ts';
import { getMemo, setMemo } from '../tables/memos.ts';
import { purgeIndexes } from './purge-indexes.ts';
import { rewriteSnapshots } from './snapshot.ts';
import { checkpoint, despiteReaders } from './wal.ts';
import { canWipeInPlace, wipeInPlace } from './wipe.ts';

// Deleting a row leaves its bytes in free pages, in the word indexes, in the WAL and in copies of the file.

const SCRUB_DUE = 'scrub due';
/** Up to this size, VACUUM holds the lock for a few tenths of a second. */
const SMALL_STORE_BYTES = 16_000_000;

/** Call it in the transaction that erases, so that a crash cannot lose the fact that a scrub is owed. */
export function noteScrubDue(store: Store): void {
  setMemo(store, SCRUB_DUE, randomUUID());
}

export function isScrubDue(store: Store): boolean {
  return Boolean(getMemo(store, SCRUB_DUE));
}

async function clearOldBytes(store: Store): Promise<void> {
  const isLarge = store.number('PRAGMA page_count') * store.number('PRAGMA page_size') > SMALL_STORE_BYTES;
  if (isLarge && canWipeInPlace(store)) return wipeInPlace(store);
  // The working copy is as large as the store, so it belongs on disk.
  store.db.exec('PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY');
  // VACUUM may renumber facts, which have no integer key, and that index knows them by number.
  await store.writeWhenFree(() => rebuildRawIndex(store, 'facts_fts'));
}

/** Clears what was deleted from the file and its snapshot, and never keeps another writer waiting for long. */
export async function scrub(store: Store): Promise<void> {
  const due = getMemo(store, SCRUB_DUE);
  try {
    await inSlices(store, purgeIndexes(store));
    await clearOldBytes(store);
    await rewriteSnapshots(store);
    await despiteReaders(store, () => checkpoint(store, 'TRUNCATE'));
  } catch (error) {
    throw explainFailure(error, store.path);
  }
  // Another forget may have erased more since this began.
  await store.writeWhenFree(() => getMemo(store, SCRUB_DUE) === due && setMemo(store, SCRUB_DUE, false));
}
