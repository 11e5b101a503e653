import { getFact } from '../store/facts.ts';
import type { Store } from '../store/store.ts';
import {
  appendMessageEntries,
  countUnindexedFacts,
  countUnindexedMessages,
  takeChangedFactIds,
  unindexedMessages,
  writeFactEntry,
} from '../store/term-index.ts';
import { factEntry, messageTerms } from './entries.ts';

/** Small enough that a writer who waits behind one batch does not notice. */
const BATCH = 400;
const IDLE_MS = 1_000;
const PAUSE_MS = 25;

/** Indexes the next batch of changed facts. Call it inside a write. */
export function indexFacts(store: Store): void {
  for (const id of takeChangedFactIds(store, BATCH)) {
    const fact = getFact(store, id);
    writeFactEntry(store, id, fact ? factEntry(store, fact) : null);
  }
}

function indexMessages(store: Store): number {
  const messages = unindexedMessages(store, {}, BATCH);
  appendMessageEntries(
    store,
    messages.map((message) => ({ id: message.id, terms: messageTerms(message) })),
  );
  return messages.length;
}

/** Indexes one batch unless another process is writing, and says whether there may be more. */
export function indexNextBatch(store: Store): boolean {
  if (countUnindexedFacts(store) > 0) store.writeIfFree(() => indexFacts(store));
  else if (countUnindexedMessages(store) > 0) store.writeIfFree(() => indexMessages(store));
  else return false;
  return true;
}

/** Keeps the index current while a long-lived process runs. Returns the function that stops it. */
export function indexInBackground(store: Store, onError: (error: unknown) => void): () => void {
  let timer: NodeJS.Timeout;
  const step = (): void => {
    let hasMore = false;
    try {
      hasMore = indexNextBatch(store);
    } catch (error) {
      // Search still works without the index, so one report is better than one a second.
      onError(error);
      return;
    }
    timer = setTimeout(step, hasMore ? PAUSE_MS : IDLE_MS).unref();
  };
  timer = setTimeout(step, 0).unref();
  return () => clearTimeout(timer);
}
