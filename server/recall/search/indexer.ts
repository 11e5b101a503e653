import type { Job } from '../../jobs/job.ts';
import {
  appendMessageEntries,
  mergeIndexes,
  takeChangedFactIds,
  writeFactEntry,
} from '../../store/indexes/index-upkeep.ts';
import { hasUnindexedPassages, takeUnindexedPassages, writePassageEntry } from '../../store/indexes/passages.ts';
import { countUnindexedFacts, countUnindexedMessages, unindexedMessages } from '../../store/indexes/term-index.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { getMemo, setMemo } from '../../store/tables/memos.ts';
import { MOST_UNINDEXED } from './corpus.ts';
import { factEntry, messageTerms, passageTerms } from './entries.ts';

/** Small enough that a writer who waits behind one batch does not notice. */
const BATCH = 400;
const NEEDS_MERGING = 'index needs merging';

/** Indexes the next batch of changed facts. Call it inside a write. */
export function indexFacts(store: Store): void {
  for (const id of takeChangedFactIds(store, BATCH)) {
    const fact = getFact(store, id);
    writeFactEntry(store, id, fact ? factEntry(store, fact) : null);
  }
}

function indexMessages(store: Store): void {
  const messages = unindexedMessages(store, {}, BATCH);
  appendMessageEntries(
    store,
    messages.map((message) => ({ id: message.id, terms: messageTerms(message) })),
  );
}

function indexPassages(store: Store): void {
  for (const passage of takeUnindexedPassages(store, BATCH)) writePassageEntry(store, passage, passageTerms(passage));
}

/** Indexes one batch unless another process is writing, and says whether there may be more. */
export function indexNextBatch(store: Store): boolean {
  const [facts, messages] = [countUnindexedFacts(store), countUnindexedMessages(store)];
  const hasPassages = hasUnindexedPassages(store);
  if (facts + messages === 0 && !hasPassages && !getMemo<boolean>(store, NEEDS_MERGING)) return false;
  store.writeIfFree(() => {
    if (facts + messages > MOST_UNINDEXED) setMemo(store, NEEDS_MERGING, true);
    if (facts > 0) indexFacts(store);
    else if (messages > 0) indexMessages(store);
    else if (hasPassages) indexPassages(store);
    else setMemo(store, NEEDS_MERGING, mergeIndexes(store));
  });
  return true;
}

/** Keeps the search index current. */
export const INDEXING: Job = { step: indexNextBatch, firstMs: 0, pauseMs: 25, idleMs: 1_000, longestWaitMs: 30_000 };
