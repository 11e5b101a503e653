import { randomBytes } from 'node:crypto';
import { lstatSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MemdeskError } from '../../../shared/errors.ts';
import { isWithin } from '../../../shared/time.ts';
import { realFile } from '../connection/location.ts';
import { GAP_MS, type Store } from '../store.ts';
import { setMemo } from '../tables/memos.ts';
import { copyInto, modifiedAt, removeSideFiles, withDraft } from './backup.ts';
import { hasSoundTables } from './good-copy.ts';
import { SHARED_NAME, type Snapshot, STAMP, type Stamp, snapshotsOf, stampedName, stampOf } from './snapshot-owners.ts';

const HOUR_MS = 60 * 60 * 1000;
/** Hermes gives a bridge five seconds to leave. */
const HOURLY_LOCK_WAIT_MS = 2_000;
const MOST_TRIES = 8;

function currentSnapshots({ path }: Store): Snapshot[] {
  return snapshotsOf(path).filter(({ kind }) => kind === 'current');
}

/** `hermes backup` copies a `.sqlite` file raw, which may tear it, but takes a `.db` file through SQLite. */
function freePath(store: Store): string {
  const file = realFile(store.path);
  let path = join(dirname(file), SHARED_NAME);
  for (let count = 1; lstatSync(path, { throwIfNoEntry: false }); count += 1)
    path = `${file}-snapshot${count === 1 ? '' : `-${count}`}.db`;
  return path;
}

/**
 * Notes which snapshots are the store's, and returns the mark of the next. Call it in a write, and before erasing
 * anything: a snapshot with no stamp is known only by the rows that it shares with the store.
 */
export function claimSnapshots(store: Store): string {
  const next = randomBytes(8).toString('hex');
  const marks = [next, ...currentSnapshots(store).map(({ mark }) => mark)];
  setMemo(store, STAMP, { store: stampedName(realFile(store.path)), marks } satisfies Stamp);
  return next;
}

/** False if it was overtaken, by a later copy of this store or by a neighbour that took the name. */
async function take(store: Store, replacing: string | undefined, lockWaitMs?: number): Promise<boolean> {
  const mark = await store.writeWhenFree(() => claimSnapshots(store), lockWaitMs);
  const target = replacing ? realFile(replacing) : freePath(store);
  return withDraft(target, async (draft) => {
    await copyInto(store.db, draft);
    if (!(await hasSoundTables(draft)))
      throw new MemdeskError('bad_store', `${store.path} is damaged, so no snapshot was taken. Run "memdesk doctor".`);
    // Under the lock, so that a copy from before a forget cannot land after it.
    return store.writeWhenFree(() => {
      if (stampOf(store.db)?.marks[0] !== mark || (!replacing && target !== freePath(store))) return false;
      removeSideFiles(target);
      renameSync(draft, target);
      return true;
    }, lockWaitMs);
  });
}

/** Takes a snapshot, unless the store has one that is under an hour old or has missed nothing. */
export async function refreshSnapshot(store: Store): Promise<void> {
  const file = realFile(store.path);
  const changedAt = Math.max(modifiedAt(file), modifiedAt(`${file}-wal`));
  const isFresh = (path: string): boolean =>
    isWithin(changedAt < modifiedAt(path) ? Number.POSITIVE_INFINITY : HOUR_MS, modifiedAt(path), Date.now());
  const paths = currentSnapshots(store).map(({ path }) => path);
  for (const path of paths.length > 0 ? paths.filter((one) => !isFresh(one)) : [undefined])
    await take(store, path, HOURLY_LOCK_WAIT_MS);
}

/** Takes each `current` snapshot again now, so that it holds nothing that the store has erased. */
export async function rewriteSnapshots(store: Store): Promise<void> {
  for (const { path } of currentSnapshots(store))
    for (let tries = 1; !(await take(store, path)); tries += 1) {
      if (tries === MOST_TRIES) throw new MemdeskError('busy', `Another program keeps replacing ${path}.`);
      // Two forgets that try again at once would overtake each other for ever.
      await sleep(Math.random() * tries * GAP_MS);
    }
}
