import { MemdeskError } from '../../../shared/errors.ts';
import { makeWay } from '../connection/slices.ts';
import { BUSY_TIMEOUT_MS, type Store } from '../store.ts';

/** TRUNCATE holds the write lock while it waits for readers, so it may not wait long. */
const READERS_WAIT_MS = 100;

/** Whether everything in the WAL has reached the file. */
export function checkpoint({ db }: Store, mode: 'PASSIVE' | 'TRUNCATE'): boolean {
  db.pragma(`busy_timeout = ${READERS_WAIT_MS}`);
  try {
    const [outcome] = db.pragma(`wal_checkpoint(${mode})`) as { busy: number; log: number; checkpointed: number }[];
    return outcome?.busy === 0 && outcome.log === outcome.checkpointed;
  } finally {
    db.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }
}

/** Repeats an attempt that needs a full checkpoint. Most of the copying is done before each, without the lock. */
export async function despiteReaders(store: Store, attempt: () => boolean | Promise<boolean>): Promise<void> {
  for (let tries = BUSY_TIMEOUT_MS / READERS_WAIT_MS / 2; tries > 0; tries -= 1) {
    checkpoint(store, 'PASSIVE');
    if (await attempt()) return;
    await makeWay();
  }
  throw new MemdeskError('busy', `Another program is in the middle of reading ${store.path}.`);
}
