import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../connection/failures.ts';
import { filesBeside, namesOf } from '../connection/location.ts';
import { SHARED_NAME } from './snapshot-owners.ts';

const DRAFT = /\.(\d+)\.partial(?:-wal|-shm|-journal)?$/;

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 is not sent. It only asks whether the process exists.
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** The unfinished backups and snapshots beside a store. Each may be as large, and as private, as it is. */
export function draftsOf(storePath: string): string[] {
  const drafts = namesOf(storePath).flatMap((name) =>
    filesBeside(name).filter(
      (path) => DRAFT.test(path) && [name, join(dirname(name), SHARED_NAME)].some((owner) => path.startsWith(owner)),
    ),
  );
  return [...new Set(drafts)];
}

/** Deletes those that killed processes left. */
export function removeAbandonedDrafts(storePath: string): void {
  try {
    for (const path of draftsOf(storePath)) if (hasEnded(Number(DRAFT.exec(path)?.[1]))) rmSync(path, { force: true });
  } catch {
    // A folder that cannot be tidied is no reason to refuse a write.
  }
}
