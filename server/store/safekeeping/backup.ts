import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { MemdeskError } from '../../../shared/errors.ts';
import { toTimestamp } from '../../../shared/time.ts';
import { parseStored } from '../query.ts';
import { isGoodCopy } from './good-copy.ts';

export const EVERY_PAGE = 0x7fffffff;

/** What SQLite keeps beside a database, and would apply to any file that takes its name. */
export const SIDE_FILES = ['-wal', '-shm', '-journal'];

export function removeSideFiles(path: string): void {
  for (const suffix of SIDE_FILES) rmSync(path + suffix, { force: true });
}

/** A label that starts with `before-` marks a backup that nobody asked for, which may be pruned. */
export function newBackupPath(storePath: string, label: string): string {
  const stamp = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  return `${storePath}-${stamp}-${label}-${randomBytes(2).toString('hex')}.bak`;
}

/** Copies the store, commits that are still in its WAL included, and returns the copy's path. */
export async function backUp(db: Database.Database, storePath: string, label: string): Promise<string> {
  const target = newBackupPath(storePath, label);
  await copyStore(db, target);
  if (isAutomatic(storePath, target)) await pruneBackups(db, storePath);
  return target;
}

/** Gives `work` an empty private file beside `target`, and removes whatever is left of it. */
export async function withDraft<T>(target: string, work: (draft: string) => Promise<T>): Promise<T> {
  const draft = `${target}.${process.pid}.partial`;
  writeFileSync(draft, '', { mode: 0o600 });
  try {
    return await work(draft);
  } finally {
    rmSync(draft, { force: true });
    removeSideFiles(draft);
  }
}

/** Fills `draft` with a copy that is one file: reading it makes no WAL beside it. */
export async function copyInto(db: Database.Database, draft: string): Promise<void> {
  // One step, because a stepped copy starts over whenever another process commits.
  const { totalPages } = await db.backup(draft, { progress: () => EVERY_PAGE });
  // The addon reports a copy that met a lock as a finished one of no pages.
  if (totalPages === 0)
    throw new MemdeskError('busy', `Another program has locked ${db.name}. Try again when it is done.`);
  const copy = new Database(draft, { fileMustExist: true });
  try {
    copy.pragma('journal_mode = DELETE');
  } finally {
    copy.close();
  }
}

/** Under another name until it is whole, so that no one finds half a copy. */
export function copyStore(db: Database.Database, target: string): Promise<void> {
  return withDraft(target, async (draft) => {
    await copyInto(db, draft);
    removeSideFiles(target);
    renameSync(draft, target);
  });
}

/** The backups beside a store, newest first. */
export function backupsOf(storePath: string): { path: string; bytes: number; created_at: string }[] {
  const folder = dirname(storePath);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(`${basename(storePath)}-`) && name.endsWith('.bak'))
    .flatMap((name) => {
      const path = join(folder, name);
      // Another process may have pruned it since the listing.
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, stats }] : [];
    })
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .map(({ path, stats }) => ({ path, bytes: stats.size, created_at: toTimestamp(stats.mtime) }));
}

/** Whether Memdesk took it unasked. A backup that a person has renamed is theirs. */
function isAutomatic(storePath: string, backupPath: string): boolean {
  const suffix = basename(backupPath).slice(basename(storePath).length);
  return /^-\d{8}T\d{6}Z-before-[\w-]+-[\da-f]{4}\.bak$/.test(suffix);
}

async function backupsToKeep(db: Database.Database): Promise<number> {
  // Loaded late, because every command loads this file and few need the schemas.
  const { settingsSchema } = await import('../../../shared/settings.ts');
  const hasSettings = db.prepare(`SELECT 1 FROM sqlite_master WHERE name = 'desk_settings'`).get();
  const json =
    hasSettings && db.prepare(`SELECT value_json FROM desk_settings WHERE key = 'backups.keep'`).pluck().get();
  const schema = settingsSchema.shape['backups.keep'];
  return schema.safeParse(typeof json === 'string' ? parseStored(json) : undefined).data ?? schema.parse(undefined);
}

/** Deletes the oldest automatic backups, but never the newest good one. */
async function pruneBackups(db: Database.Database, storePath: string): Promise<void> {
  const keep = await backupsToKeep(db);
  const paths = backupsOf(storePath).map(({ path }) => path);
  const surplus = paths.filter((path) => isAutomatic(storePath, path)).slice(keep);
  const newestGood = surplus.length > 0 && paths.find(isGoodCopy);
  for (const path of surplus.filter((one) => one !== newestGood)) {
    rmSync(path, { force: true });
    removeSideFiles(path);
  }
}
