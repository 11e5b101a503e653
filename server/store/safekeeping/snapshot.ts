import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Store } from '../store.ts';
import { copyStore } from './backup.ts';

const HOUR_MS = 60 * 60 * 1000;

export function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** `hermes backup` copies a `.sqlite` file raw, which may tear it, but takes a `.db` file through SQLite. */
export function snapshotPath(storePath: string): string {
  return join(dirname(storePath), 'memdesk-snapshot.db');
}

export async function refreshSnapshot(store: Store): Promise<void> {
  const path = snapshotPath(store.path);
  const takenAt = modifiedAt(path);
  const hasChanged = Math.max(modifiedAt(store.path), modifiedAt(`${store.path}-wal`)) >= takenAt;
  if (path !== store.path && hasChanged && Date.now() - takenAt >= HOUR_MS) await copyStore(store.db, path);
}
