import { MemdeskError } from '../../../shared/errors.ts';
import { type Embedded, sendingNotice } from '../../../shared/schemas/meaning.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { endpointOf } from '../../models/embeddings.ts';
import { embedAll, embeddedBy } from '../../recall/meaning/embedder.ts';
import type { Invocation } from '../command.ts';
import { note, print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { openAndReportBackup, reading } from '../stores.ts';

function describe(embedded: Embedded): string {
  return Object.entries(embedded)
    .map(([corpus, { done, total }]) => `${formatNumber(done)} of ${formatNumber(total)} ${corpus}`)
    .join(' and ');
}

export async function embed(invocation: Invocation<{ factsOnly?: boolean; reset?: boolean }>): Promise<void> {
  const endpoint = reading(invocation.db, endpointOf);
  if (!endpoint) {
    throw new MemdeskError(
      'invalid',
      'Search by meaning is not set up. Name an endpoint and a model, as in "memdesk config set embeddings.url http://127.0.0.1:11434/v1" and "memdesk config set embeddings.model all-minilm".',
    );
  }
  note(sendingNotice(endpoint.url, endpoint.model));
  const store = await openAndReportBackup(invocation.db);
  const embedded = (): Embedded => embeddedBy(store, endpoint);
  try {
    const sent = await withProgress(embedAll(store, endpoint, invocation), () => `Embedded ${describe(embedded())}`);
    print(invocation, { model: endpoint.model, sent, ...embedded() }, () => [
      `Embedded ${describe(embedded())}. Sent ${plural(sent, 'new text')}.`,
    ]);
  } catch (error) {
    note(`Stopped at ${describe(embedded())}. Running it again goes on from there.`);
    throw error;
  } finally {
    store.close();
  }
}
