import { closeSync, existsSync, openSync, readSync, rmSync, statSync } from 'node:fs';
import { realFile } from '../connection/location.ts';
import { backupsOf, removeSideFiles } from './backup.ts';
import { isGoodCopy } from './good-copy.ts';
import { draftsOf } from './leftovers.ts';
import { snapshotsOf } from './snapshot-owners.ts';

function isSameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/** A link may lead anywhere. A store in use is in WAL mode, and a copy that Memdesk made is not. */
function isBackupFile(path: string): boolean {
  if (!isGoodCopy(path)) return false;
  const [file, version] = [openSync(path, 'r'), Buffer.alloc(1)];
  readSync(file, version, 0, 1, 18);
  closeSync(file);
  return version[0] === 1;
}

/** For each copy, the files that deleting it takes: none for a link that leads to something else. */
function copiesWithFiles(storePath: string): Map<string, string[]> {
  const earlier = snapshotsOf(storePath).filter(({ kind }) => kind === 'earlier');
  const paths = [
    ...[...backupsOf(storePath), ...earlier].map(({ path }) => path).sort(),
    ...draftsOf(storePath).filter((path) => path.endsWith('.partial')),
  ];
  const filesOf = (path: string, file = realFile(path)): string[] => {
    if (file === path || !existsSync(file)) return [path];
    return isBackupFile(file) ? [path, file] : [];
  };
  return new Map(paths.filter((path) => !isSameFile(path, storePath)).map((path) => [path, filesOf(path)]));
}

/** Every copy that Memdesk has made of the store, but for the snapshots that it keeps fresh. */
export function copiesOf(storePath: string): string[] {
  return [...new Set([...copiesWithFiles(storePath)].flatMap(([path, files]) => [path, ...files]))];
}

/** Returns the files that it deleted. Any path that is not one of `copiesOf` is passed over. */
export function deleteCopies(storePath: string, paths: readonly string[]): string[] {
  const own = new Set([...copiesWithFiles(storePath)].flatMap(([path, files]) => (paths.includes(path) ? files : [])));
  for (const path of own) {
    rmSync(path, { force: true });
    removeSideFiles(path);
  }
  return [...own];
}

/** Snapshots that may as well be a lost neighbour's only copy, so that only a person may delete them. */
export function doubtfulCopies(storePath: string): string[] {
  return snapshotsOf(storePath).flatMap(({ path, kind }) => (kind === 'unknown' ? path : []));
}
