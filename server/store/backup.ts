import { randomBytes } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type Database from 'better-sqlite3';

const EVERY_PAGE = 0x7fffffff;

/** Copies the store, commits that are still in its WAL included, and returns the copy's path. */
export async function backUp(db: Database.Database, storePath: string, label: string): Promise<string> {
  const stamp = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  const name = `${basename(storePath)}-${stamp}-${label}-${randomBytes(2).toString('hex')}.bak`;
  const target = join(dirname(storePath), name);
  const unfinished = `${target}.partial`;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(unfinished, '', { mode: 0o600 });
  try {
    // One step, because a stepped copy starts over whenever another process commits.
    await db.backup(unfinished, { progress: () => EVERY_PAGE });
    renameSync(unfinished, target);
  } finally {
    rmSync(unfinished, { force: true });
  }
  return target;
}
