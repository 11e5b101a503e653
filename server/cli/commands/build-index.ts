import { setTimeout as sleep } from 'node:timers/promises';
import { describeIndexed } from '../../../shared/progress.ts';
import { indexNextBatch } from '../../recall/indexer.ts';
import { indexedOf } from '../../review/progress.ts';
import { FORMAT } from '../../store/migrate.ts';
import type { Invocation } from '../command.ts';
import { note, print } from '../output.ts';
import { openAndReportBackup, reading } from '../stores.ts';

const REPORT_EVERY_MS = 3_000;
/** Other writers poll for the lock, and get it only in such a gap. */
const PAUSE_MS = 25;

export async function buildIndex(invocation: Invocation): Promise<void> {
  if (reading(invocation.db, ({ format }) => format < FORMAT)) note('Preparing the store for its first use.');
  const store = await openAndReportBackup(invocation.db);
  const reports = setInterval(() => note(`Indexed ${describeIndexed(indexedOf(store))}`), REPORT_EVERY_MS);
  try {
    store.preferSpeedToMemory();
    do {
      await sleep(PAUSE_MS);
      await store.whenUnlocked();
    } while (indexNextBatch(store));
    print(invocation, indexedOf(store), (indexed) => [`The search index is complete: ${describeIndexed(indexed)}.`]);
  } finally {
    clearInterval(reports);
    store.close();
  }
}
