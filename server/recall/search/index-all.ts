import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../../store/store.ts';
import { indexNextBatch } from './indexer.ts';

/** Other writers poll for the lock, and get it only in such a gap. */
const PAUSE_MS = 25;

export async function indexToTheEnd(store: Store): Promise<void> {
  do {
    await sleep(PAUSE_MS);
    await store.whenUnlocked();
  } while (indexNextBatch(store));
}
