import { isDeepStrictEqual } from 'node:util';
import type { Job } from '../../jobs/job.ts';
import { atOnce, inSpareTime } from '../../jobs/turns.ts';
import { type Endpoint, endpointOf } from '../../models/embeddings.ts';
import { embedStatements, keepEmbeddings, unembedded } from '../../recall/meaning/statements.ts';
import type { Steps } from '../../store/connection/slices.ts';
import { lastSweep } from '../../store/ledger/check-results.ts';
import type { Store } from '../../store/store.ts';
import { watching } from './checking.ts';
import { stillWaiting } from './list.ts';

// The check by meaning runs with the others, on vectors that are at hand. This gets them for the facts that wait.

const BATCH = 32;

function* dueIn(store: Store, endpoint: Endpoint): Steps<string[]> {
  const due = new Set<string>();
  for (const entry of yield* stillWaiting(store)) {
    for (const content of unembedded(store, endpoint, entry.statedTexts())) due.add(content);
    yield;
  }
  return [...due];
}

async function embedInBatches(
  store: Store,
  endpoint: Endpoint,
  due: string[],
  sweep: string,
  signal?: AbortSignal,
): Promise<void> {
  // Nothing more is sent once the person has changed the endpoint, or had something forgotten.
  const isWanted = (): boolean => lastSweep(store) === sweep && isDeepStrictEqual(endpointOf(store), endpoint);
  for (let start = 0; start < due.length && isWanted(); start += BATCH) {
    const embeddings = await embedStatements(store, endpoint, due.slice(start, start + BATCH), signal);
    await store.writeWhenFree(() => isWanted() && keepEmbeddings(store, embeddings));
  }
}

export function embedWaiting(store: Store, endpoint: Endpoint): Promise<void> {
  const sweep = lastSweep(store);
  return embedInBatches(store, endpoint, atOnce(dueIn(store, endpoint)), sweep);
}

export function queueEmbedding(): Job {
  return watching(async (store, signal) => {
    const [endpoint, sweep] = [endpointOf(store), lastSweep(store)];
    const due = endpoint ? await inSpareTime(dueIn(store, endpoint), signal) : [];
    if (endpoint) await embedInBatches(store, endpoint, due, sweep, signal);
    return due.length === 0;
  });
}
