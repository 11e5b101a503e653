import { randomBytes } from 'node:crypto';
import { lstatSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ListedCopy } from '../../../shared/schemas/backups.ts';
import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isAhead, toTimestamp } from '../../../shared/time.ts';
import { filesBeside, namesOf, realFile } from '../connection/location.ts';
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
  return `${realFile(storePath)}-${stamp}-${label}-${randomBytes(2).toString('hex')}.bak`;
}

/** Copies the store, commits that are still in its WAL included, and returns the copy's path. */
export async function backUp(db: Database.Database, storePath: string, label: string): Promise<string> {
  const target = newBackupPath(storePath, label);
  await copyStore(db, target);
  if (isAutomatic(target)) await pruneBackups(db, storePath);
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

/** Gives a finished draft its name, which another file may have taken while it was being written. */
export function publish(draft: string, target: string): void {
  if (lstatSync(target, { throwIfNoEntry: false }))
    throw new MemdeskError('invalid', `${target} was not written, because it exists already. Name another file.`);
  renameSync(draft, target);
}

/** Under another name until it is whole, so that no one finds half a copy. */
export function copyStore(db: Database.Database, target: string): Promise<void> {
  return withDraft(target, async (draft) => {
    await copyInto(db, draft);
    publish(draft, target);
    removeSideFiles(target);
  });
}

export function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

type Copy = Pick<ListedCopy, 'path' | 'bytes' | 'created_at'>;

/** One that is dated ahead of the clock is of unknown age, and comes last. */
export function newestFirst(paths: readonly string[]): Copy[] {
  const rank = ({ mtimeMs }: Stats): number => (isAhead(mtimeMs, Date.now()) ? 0 : mtimeMs);
  return paths
    .flatMap((path) => {
      // Another process may have pruned it since the listing.
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, stats }] : [];
    })
    .sort((a, b) => rank(b.stats) - rank(a.stats))
    .map(({ path, stats }) => ({ path, bytes: stats.size, created_at: toTimestamp(stats.mtime) }));
}

/** A name that Memdesk gave: the store's path, the time and the label. */
const GIVEN_NAME = /^(.*)-\d{8}T\d{6}Z-([\w-]+)-[\da-f]{4}\.bak$/s;

/** A person may rename a backup. But `work-old` is a store of its own, and its backups are not those of `work`. */
export function isBackupOf(storeName: string, path: string): boolean {
  return (
    path.startsWith(`${storeName}-`) && path.endsWith('.bak') && (GIVEN_NAME.exec(path)?.[1] ?? storeName) === storeName
  );
}

/** The backups beside a store, newest first. */
export function backupsOf(storePath: string): Copy[] {
  return newestFirst(namesOf(storePath).flatMap((name) => filesBeside(name).filter((path) => isBackupOf(name, path))));
}

/** Empty for a backup that a person has renamed, which is then theirs. */
export function labelOf(backupPath: string): string {
  return GIVEN_NAME.exec(backupPath)?.[2] ?? '';
}

/** Whether Memdesk took it unasked. */
function isAutomatic(backupPath: string): boolean {
  return labelOf(backupPath).startsWith('before-');
}

async function backupsToKeep(db: Database.Database): Promise<number> {
  // Loaded late, because every command loads this file and few need the schemas.
  const { settingsSchema } = await import('../../../shared/schemas/settings.ts');
  const hasSettings = db.prepare(`SELECT 1 FROM sqlite_master WHERE name = 'desk_settings'`).get();
  const json =
    hasSettings && db.prepare(`SELECT value_json FROM desk_settings WHERE key = 'backups.keep'`).pluck().get();
  const schema = settingsSchema.shape['backups.keep'];
  return schema.safeParse(typeof json === 'string' ? parseStored(json) : undefined).data ?? schema.parse(undefined);
}

/**
 * Deletes the oldest automatic backups. It spares those of unknown age, the newest good one, and the newest good one
 * from before the store's file was made, which may be all that is left of a lost store.
 */
async function pruneBackups(db: Database.Database, storePath: string): Promise<void> {
  const keep = await backupsToKeep(db);
  const paths = backupsOf(storePath)
    .map(({ path }) => path)
    .filter((path) => !isAhead(modifiedAt(path), Date.now()));
  const surplus = paths.filter(isAutomatic).slice(keep);
  if (surplus.length === 0) return;
  const madeAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.birthtimeMs ?? 0;
  const spared = [paths, paths.filter((path) => madeAt(path) < madeAt(storePath))].map((some) => some.find(isGoodCopy));
  for (const path of surplus.filter((one) => !spared.includes(one))) {
    rmSync(path, { force: true });
    removeSideFiles(path);
  }
}
