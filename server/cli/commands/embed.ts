import { MemdeskError } from '../../../shared/errors.ts';
import {
  DEFAULT_MODEL,
  describeDownload,
  type Embedded,
  LOCAL,
  sendingNotice,
  skippedNotice,
} from '../../../shared/schemas/meaning.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { hubHost } from '../../models/built-in/hub.ts';
import { folderOf } from '../../models/built-in/model-files.ts';
import { chooseModel, modelToSetUp, prepareModel } from '../../models/built-in/set-up.ts';
import { endpointOf } from '../../models/embeddings.ts';
import { embedAll, embeddedBy } from '../../recall/meaning/embedder.ts';
import { embedWaiting } from '../../review/proposals/embedding.ts';
import { storeExists } from '../../store/connection/open.ts';
import type { Invocation } from '../command.ts';
import { note, print } from '../output.ts';
import { progressNotes, withProgress } from '../progress.ts';
import { createOrWarn, openAndReportBackup, reading, writing } from '../stores.ts';

function describe(embedded: Embedded): string {
  return (['facts', 'messages'] as const)
    .map((corpus) => {
      const { done, total } = embedded[corpus];
      return `${formatNumber(done - embedded.skipped[corpus])} of ${formatNumber(total)} ${corpus}`;
    })
    .join(' and ');
}

/** The store is not touched until the model has run. */
async function setUpBuiltIn(db: string): Promise<void> {
  const model = storeExists(db) ? reading(db, modelToSetUp) : DEFAULT_MODEL;
  const noteProgress = progressNotes();
  await prepareModel(model, (downloaded) => {
    if (downloaded.bytes === 0) note(`Downloading ${model} from ${hubHost()} to ${folderOf(model)}`);
    else noteProgress(describeDownload(downloaded));
  });
  // Like a setting, it is worth having before an agent's first turn, which is what would create the store.
  if (!storeExists(db)) {
    createOrWarn(db).close();
    note(`Created a store at ${db}`);
  }
  await writing(db, (store) => chooseModel(store, model));
  note(`The model is ${model}.${model === DEFAULT_MODEL ? ' It is made for English.' : ''}`);
}

export async function embed(
  invocation: Invocation<{ local?: boolean; factsOnly?: boolean; reset?: boolean }>,
): Promise<void> {
  if (invocation.local) await setUpBuiltIn(invocation.db);
  const endpoint = reading(invocation.db, endpointOf);
  if (!endpoint) {
    throw new MemdeskError(
      'invalid',
      'Search by meaning is not set up. Run "memdesk embed --local" to download the built-in model. Or name an endpoint and a model, as in "memdesk config set embeddings.url http://127.0.0.1:11434/v1" and "memdesk config set embeddings.model all-minilm".',
    );
  }
  note(sendingNotice(endpoint.url, endpoint.model));
  const store = await openAndReportBackup(invocation.db);
  const embedded = (): Embedded => embeddedBy(store, endpoint);
  try {
    const sent = await withProgress(embedAll(store, endpoint, invocation), () => `Embedded ${describe(embedded())}`);
    await embedWaiting(store, endpoint);
    const outcome = embedded();
    const skipped = skippedNotice(outcome);
    print(invocation, { model: endpoint.model, sent, ...outcome }, () => [
      `Embedded ${describe(outcome)}.${endpoint.url === LOCAL ? '' : ` Sent ${plural(sent, 'new text')}.`}`,
    ]);
    if (skipped) note(`${skipped} "memdesk embed --reset" starts afresh.`);
  } catch (error) {
    note(`Stopped at ${describe(embedded())}. Running it again goes on from there.`);
    throw error;
  } finally {
    store.close();
  }
}
