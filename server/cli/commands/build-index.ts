import { describeIndexed } from '../../../shared/schemas/progress.ts';
import { runToTheEnd } from '../../jobs/job.ts';
import { INDEXING } from '../../recall/search/indexer.ts';
import { indexedOf } from '../../review/progress.ts';
import { FORMAT } from '../../store/migrate.ts';
import type { Invocation } from '../command.ts';
import { note, print } from '../output.ts';
import { openAndReportBackup, reading } from '../stores.ts';

const REPORT_EVERY_MS = 3_000;

export async function buildIndex(invocation: Invocation): Promise<void> {
  if (reading(invocation.db, ({ format }) => format < FORMAT)) note('Preparing the store for its first use.');
  const store = await openAndReportBackup(invocation.db);
  const reports = setInterval(() => note(`Indexed ${describeIndexed(indexedOf(store))}`), REPORT_EVERY_MS);
  try {
    store.preferSpeedToMemory();
    await runToTheEnd(store, INDEXING);
    print(invocation, indexedOf(store), (indexed) => [`The search index is complete: ${describeIndexed(indexed)}.`]);
  } finally {
    clearInterval(reports);
    store.close();
  }
}
