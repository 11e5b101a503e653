import { shellWord } from '../../../shared/shell-word.ts';
import { backupsOf } from './backup.ts';
import { isGoodCopy } from './good-copy.ts';
import { modifiedAt, snapshotPath } from './snapshot.ts';

/** The label of the raw copy that a restore keeps of a damaged store. */
export const DAMAGED = 'damaged';

/** Among the backups beside the store, and its snapshot. */
function newestGoodCopy(storePath: string): string | undefined {
  try {
    return [...backupsOf(storePath).map(({ path }) => path), snapshotPath(storePath)]
      .filter((path) => path !== storePath && !path.includes(`Z-${DAMAGED}-`))
      .sort((a, b) => modifiedAt(b) - modifiedAt(a))
      .find(isGoodCopy);
  } catch {
    // A folder that cannot be listed must not hide the error that is being explained.
    return undefined;
  }
}

export function restoreAdvice(storePath: string): string | undefined {
  const copy = newestGoodCopy(storePath);
  const word = (path: string): string => shellWord(path, process.platform === 'win32');
  return copy && `Go back to the newest good copy with: memdesk restore ${word(copy)} --db ${word(storePath)}`;
}

/** The next step for a damaged store. */
export function waysBack(storePath: string): string {
  return (
    restoreAdvice(storePath) ??
    'There is no good backup beside it. If you have one elsewhere, run "memdesk restore FILE".'
  );
}
