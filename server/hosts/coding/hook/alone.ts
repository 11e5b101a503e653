import { MemdeskError } from '../../../../shared/errors.ts';
import { LOCAL } from '../../../../shared/schemas/meaning.ts';
import { firstReading, repoIdAt, repoWatcher } from '../../../agent/repository.ts';
import { indexNextBatch } from '../../../recall/search/indexer.ts';
import { readyAccess } from '../../../store/connection/access.ts';
import { openForWriting, opensAtOnce } from '../../../store/connection/open.ts';
import { getSetting } from '../../../store/tables/settings.ts';
import { answerEvent, type HookOutput, type Outcome, outcomeOf } from './answer.ts';
import type { HookEvent } from './event.ts';

// What a hook does when no MCP server is running. It is built as a script of its own, which loads faster.

async function answerFromFile(db: string, event: HookEvent): Promise<HookOutput> {
  if (!opensAtOnce(db))
    throw new MemdeskError('busy', `${db} must first be backed up and prepared. Run "memdesk index" to do that.`);
  const store = await openForWriting(db);
  try {
    // The built-in model takes longer to load than a prompt can wait.
    const output = await answerEvent(store, event, getSetting(store, 'embeddings.url') !== LOCAL);
    const { kind, folder } = event;
    if (kind === 'start' && folder && repoIdAt(folder)) {
      const watch = repoWatcher(() => {});
      await firstReading(
        watch(
          readyAccess(() => store),
          folder,
        ),
      );
    }
    if (kind !== 'prompt') indexNextBatch(store);
    return output;
  } finally {
    store.close();
  }
}

export function answerAlone(db: string, event: HookEvent): Promise<Outcome> {
  return outcomeOf(db, answerFromFile(db, event));
}
