import type { ListedCopy } from '../../../shared/schemas/backups.ts';
import { pathWord } from '../connection/advice.ts';
import { backupsOf, labelOf, modifiedAt, newestFirst } from './backup.ts';
import { isGoodCopy } from './good-copy.ts';
import { snapshotsOf } from './snapshot-owners.ts';

/** The label of the raw copy that a restore keeps of a damaged store. */
export const DAMAGED = 'damaged';

/** The backups and snapshots that are known to be this store's, newest first. */
export function ownCopies(storePath: string): Omit<ListedCopy, 'seen'>[] {
  const kinds = new Map<string, ListedCopy['kind']>(backupsOf(storePath).map(({ path }) => [path, 'backup']));
  for (const { path, kind } of snapshotsOf(storePath))
    if (kind !== 'unknown') kinds.set(path, kind === 'current' ? 'snapshot' : 'earlier_snapshot');
  return newestFirst([...kinds.keys()]).map((copy) => ({ ...copy, kind: kinds.get(copy.path) ?? 'backup' }));
}

export function restoreCommand(copy: string, storePath: string): string {
  return `memdesk restore ${pathWord(copy)} --db ${pathWord(storePath)}`;
}

export function restoreAdvice(storePath: string): string | undefined {
  try {
    const own = ownCopies(storePath).find(({ path }) => labelOf(path) !== DAMAGED && isGoodCopy(path));
    const unknown = snapshotsOf(storePath).find(({ path, kind }) => kind === 'unknown' && isGoodCopy(path));
    if (own && (!unknown || modifiedAt(unknown.path) <= modifiedAt(own.path)))
      return `Go back to the newest good copy with: ${restoreCommand(own.path, storePath)}`;
    const otherwise = own ? ` If not, go back with: ${restoreCommand(own.path, storePath)}` : '';
    return (
      unknown &&
      `The snapshot beside it does not say which store it is of. If it is of this one, go back with: ${restoreCommand(unknown.path, storePath)}${otherwise}`
    );
  } catch {
    // A folder that cannot be listed must not hide the error that is being explained.
    return undefined;
  }
}

/** The next step for a damaged store. */
export function waysBack(storePath: string): string {
  return (
    restoreAdvice(storePath) ??
    `There is no good backup beside it. If you have one elsewhere, run "${restoreCommand('FILE', storePath)}".`
  );
}
