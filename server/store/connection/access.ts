import { setTimeout as sleep } from 'node:timers/promises';
import { MemdeskError } from '../../../shared/errors.ts';
import type { Store } from '../store.ts';

/** How a long-lived process reaches a store that may still be being backed up and migrated. */
export interface StoreAccess {
  /** The writing connection, or a read-only one until that is ready. Use it before any `await`: the switch closes it. */
  current(): Store;
  /** Resolves once the store is prepared. After a failure, asking starts another attempt. */
  writer(): Promise<Store>;
  /** `null` once the store is prepared. */
  preparation(): { error: string | null } | null;
}

export function readyAccess(current: () => Store): StoreAccess {
  return { current, writer: async () => current(), preparation: () => null };
}

/** The writing connection, or the error `busy` if it is not ready in time. */
export async function writerWithin(access: StoreAccess, mostMs: number): Promise<Store> {
  if (!access.preparation()) return access.current();
  const timer = new AbortController();
  const timeUp = sleep(Math.max(0, mostMs), null, { signal: timer.signal }).catch(() => null);
  const store = await Promise.race([access.writer(), timeUp]).finally(() => timer.abort());
  if (store) return store;
  throw new MemdeskError('busy', 'The store is being prepared for its first use. Try again shortly.');
}
