import { randomBytes } from 'node:crypto';
import { readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type Database from 'better-sqlite3';
import { toTimestamp } from '../../shared/time.ts';

const EVERY_PAGE = 0x7fffffff;

/** Copies the store, commits that are still in its WAL included, and returns the copy's path. */
export async function backUp(db: Database.Database, storePath: string, label: string): Promise<string> {
  const stamp = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  const name = `${basename(storePath)}-${stamp}-${label}-${randomBytes(2).toString('hex')}.bak`;
  const target = join(dirname(storePath), name);
  await copyStore(db, target);
  return target;
}

/** Under another name until it is whole, so that no one finds half a copy. */
export async function copyStore(db: Database.Database, target: string): Promise<void> {
  const unfinished = `${target}.${process.pid}.partial`;
  writeFileSync(unfinished, '', { mode: 0o600 });
  try {
    // One step, because a stepped copy starts over whenever another process commits.
    await db.backup(unfinished, { progress: () => EVERY_PAGE });
    renameSync(unfinished, target);
  } finally {
    rmSync(unfinished, { force: true });
  }
}

/** The backups beside a store, newest first. */
export function backupsOf(storePath: string): { path: string; bytes: number; created_at: string }[] {
  return readdirSync(dirname(storePath))
    .filter((name) => name.startsWith(`${basename(storePath)}-`) && name.endsWith('.bak'))
    .map((name) => join(dirname(storePath), name))
    .map((path) => ({ path, stats: statSync(path) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .map(({ path, stats }) => ({ path, bytes: stats.size, created_at: toTimestamp(stats.mtime) }));
}
