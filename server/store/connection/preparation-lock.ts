import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { isBusy } from './failures.ts';
import { realFile } from './location.ts';

// The lock is SQLite's own, on an empty file beside the store, so the system frees it if its holder is killed.

function lockPath(storePath: string): string {
  return `${realFile(storePath)}-preparing`;
}

/** Runs `sql` unless another connection's lock is in the way. */
export function runsUnlessLocked(db: Database.Database, sql: string): boolean {
  try {
    db.exec(sql);
    return true;
  } catch (error) {
    if (isBusy(error)) return false;
    throw error;
  }
}

/**
 * Lets one process at a time prepare a store. Two would take a backup each, and each would fill the pauses
 * that the other leaves for writers. `prepare` must do nothing if the store is ready by its turn.
 */
export async function prepareAlone(storePath: string, prepare: () => Promise<void>): Promise<void> {
  const lock = new Database(lockPath(storePath), { timeout: 0 });
  try {
    while (!runsUnlessLocked(lock, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')) await sleep(50);
    await prepare();
  } finally {
    lock.close();
  }
}

/** Only once the store is ready: a second file of the same name would be a second lock. On Windows the last waiter removes it. */
export async function removePreparationLock(storePath: string): Promise<void> {
  await rm(lockPath(storePath), { force: true }).catch(() => {});
}

export function isBeingPrepared(storePath: string): boolean {
  if (!existsSync(lockPath(storePath))) return false;
  let lock: Database.Database | undefined;
  try {
    lock = new Database(lockPath(storePath), { readonly: true, timeout: 0 });
    return !runsUnlessLocked(lock, 'PRAGMA schema_version');
  } catch {
    // It has just been removed, or belongs to another user.
    return false;
  } finally {
    lock?.close();
  }
}
