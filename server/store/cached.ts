import type { Store, Until } from './store.ts';

/** What JSON tells apart. A function is refused, and with it a `Set`, a `Map` and a `Date`, which have methods. */
type Plain<T> = T extends string | number | boolean | null | undefined
  ? T
  : T extends symbol | bigint | ((...args: never) => unknown)
    ? never
    : { [K in keyof T]: Plain<T[K]> };

let functionCount = 0;

/**
 * Gives `compute`, with its results kept for each store and each list of arguments. Callers share a result, so they
 * must not change it, and `undefined` is never kept.
 *
 * The arguments are the whole key. So pass ids and not rows, and pass whatever else the result depends on that `until`
 * does not cover, such as a setting, even if `compute` has no other use for it. Never pass the time.
 */
export function cached<Args extends unknown[], Result>(
  until: Until,
  compute: (store: Store, ...args: Args) => Result,
): (store: Store, ...args: Args & Plain<Args>) => Result {
  const id = functionCount++;
  return (store, ...args) => {
    const cache = store.cacheUntil(until);
    return cache ? cache.get([id, ...args], () => compute(store, ...args)) : compute(store, ...args);
  };
}
