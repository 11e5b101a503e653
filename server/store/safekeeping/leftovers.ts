import { readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf } from '../failures.ts';
import { snapshotPath } from './snapshot.ts';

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

/** Deletes the unfinished copies of a store that killed processes left. Each may be as large, and as private, as it is. */
export function removeAbandonedDrafts(storePath: string): void {
  const folder = dirname(storePath);
  const owners = [storePath, snapshotPath(storePath)].map((path) => basename(path));
  try {
    for (const name of readdirSync(folder)) {
      const pid = DRAFT.exec(name)?.[1];
      if (pid && owners.some((owner) => name.startsWith(owner)) && hasEnded(Number(pid)))
        rmSync(join(folder, name), { force: true });
    }
  } catch {
    // A folder that cannot be tidied is no reason to refuse a write.
  }
}
