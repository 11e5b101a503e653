import { MemdeskError } from '../../../shared/errors.ts';
import type { ListedCopy, Restored } from '../../../shared/schemas/backups.ts';
import { digest } from '../ids.ts';
import type { Store } from '../store.ts';
import { modifiedAt } from './backup.ts';
import { restore } from './restore.ts';
import { ownCopies } from './ways-back.ts';

/** The stores that this process is restoring. */
const restoring = new Set<string>();

export function listCopies({ path, restoreId = '' }: Store): ListedCopy[] {
  return ownCopies(path).map((copy) => ({
    ...copy,
    seen: digest(copy.path, `${copy.bytes} ${modifiedAt(copy.path)}`, restoreId),
  }));
}

/** Restores a copy as the list showed it, and once: a request that is sent twice names a list that no longer holds. */
export async function restoreListed(
  store: Store,
  { path, seen }: Pick<ListedCopy, 'path' | 'seen'>,
): Promise<Restored> {
  const copy = listCopies(store).find((one) => one.path === path);
  if (!copy)
    throw new MemdeskError('not_found', `${path} is not among this store's backups. Choose one from the list.`);
  if (restoring.has(store.path))
    throw new MemdeskError('conflict', 'The store is being restored already. Wait until that is done.');
  if (copy.seen !== seen)
    throw new MemdeskError(
      'conflict',
      'The copy has changed, or the store was restored, since the list was read. Nothing was restored. Choose from the list again.',
    );
  restoring.add(store.path);
  return restore(path, store.path).finally(() => restoring.delete(store.path));
}
