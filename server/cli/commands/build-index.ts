import { describeIndexed } from '../../../shared/schemas/progress.ts';
import { runToTheEnd } from '../../jobs/job.ts';
import { INDEXING } from '../../recall/search/indexer.ts';
import { indexedOf } from '../../review/progress.ts';
import { FORMAT } from '../../store/migrate.ts';
import type { Invocation } from '../command.ts';
import { note, print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { openAndReportBackup, reading } from '../stores.ts';
import { scanWithProgress } from './findings.ts';

export async function buildIndex(invocation: Invocation): Promise<void> {
  if (reading(invocation.db, ({ format }) => format < FORMAT)) note('Preparing the store for its first use.');
  const store = await openAndReportBackup(invocation.db);
  try {
    store.preferSpeedToMemory();
    await withProgress(runToTheEnd(store, INDEXING), () => `Indexed ${describeIndexed(indexedOf(store))}`);
    await scanWithProgress(store);
    print(invocation, indexedOf(store), (indexed) => [`The search index is complete: ${describeIndexed(indexed)}.`]);
  } finally {
    store.close();
  }
}
