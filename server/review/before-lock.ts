import type { Store } from '../store/store.ts';

/** Each takes a search or two, so this many hold the lock for a fraction of a second. */
const MOST_CHECKED_UNDER_LOCK = 50;

/**
 * Checks some changes, then writes. A few are checked under the lock, so that nothing comes in between. Many are checked
 * before it, since other programs wait only seconds for the lock; the write itself still refuses any conflict.
 */
export function checkThenWrite<Checked, Result>(
  store: Store,
  changeCount: number,
  check: () => Checked,
  write: (checked: Checked) => Result,
): Result {
  if (changeCount <= MOST_CHECKED_UNDER_LOCK) return store.write(() => write(check()));
  const checked = check();
  return store.write(() => write(checked));
}
