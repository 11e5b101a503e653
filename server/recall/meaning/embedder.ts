import { setTimeout as sleep } from 'node:timers/promises';
import type { Embedded } from '../../../shared/schemas/meaning.ts';
import type { Job } from '../../jobs/job.ts';
import { type Endpoint, endpointOf, lastFailureOf } from '../../models/embeddings.ts';
import { signsOf, textKey } from '../../models/vectors.ts';
import { cached } from '../../store/cached.ts';
import { countUnindexedFacts } from '../../store/indexes/term-index.ts';
import * as vectors from '../../store/indexes/vectors.ts';
import type { Store } from '../../store/store.ts';
import { countFactsIn } from '../../store/tables/facts.ts';
import { countMessages, countMessagesAfterId } from '../../store/tables/messages.ts';
import { indexFacts } from '../search/indexer.ts';
import { embedPastRefusals } from './past-refusals.ts';

type CorpusName = vectors.CorpusName;

const BATCH = 32;
const PAUSE_MS = 25;
const IDLE_MS = 2_000;
const AFTER_FAILURE_MS = 30_000;

function vectorOrRefusal(store: Store, model: string, key: string): ReturnType<typeof vectors.cachedVector> {
  return vectors.cachedVector(store, model, key) ?? vectors.cachedVector(store, vectors.refusalsOf(model), key);
}

/** Links those of the rows whose text has a vector, or was refused. Call it inside a write. */
function linkCached(store: Store, model: string, corpus: CorpusName, rows: vectors.Embeddable[]): void {
  for (const { doc, content } of rows) {
    const cached = vectorOrRefusal(store, model, textKey(content));
    if (cached) vectors.link(store, corpus, doc, cached.id, signsOf(cached.vector));
  }
}

/** Inside the write that adds facts: those that were embedded while they waited count from now on, for the next check. */
export function linkNewFacts(store: Store): void {
  const model = vectors.linkedModel(store)?.model;
  if (model === undefined) return;
  const rows = vectors.unlinkedRows(store, 'facts', vectors.lastLinkedDoc(store, 'facts'), BATCH);
  const gap = rows.findIndex(({ content }) => !vectorOrRefusal(store, model, textKey(content)));
  linkCached(store, model, 'facts', gap < 0 ? rows : rows.slice(0, gap));
}

/** Each batch is committed by itself, so an interrupted run loses at most one. Returns how many texts were sent. */
async function embedCorpus(
  store: Store,
  endpoint: Endpoint,
  corpus: CorpusName,
  signal?: AbortSignal,
): Promise<number> {
  const { model } = endpoint;
  const isCurrent = (): boolean => endpointOf(store)?.model === model && endpointOf(store)?.url === endpoint.url;
  if (vectors.linkedModel(store)?.model !== model)
    await store.writeWhenFree(() => isCurrent() && vectors.startLinks(store, model));
  let sent = 0;
  // Messages are only appended, and are embedded in order.
  for (let after = corpus === 'messages' ? vectors.lastLinkedDoc(store, corpus) : 0; isCurrent(); ) {
    const rows = vectors.unlinkedRows(store, corpus, after, BATCH);
    if (rows.length === 0) break;
    const missing = [...new Map(rows.map(({ content }) => [textKey(content), content]))].filter(
      ([key]) => !vectorOrRefusal(store, model, key),
    );
    const texts = missing.map(([, text]) => text);
    const fresh = await embedPastRefusals(store, endpoint, texts, signal);
    const last = rows.at(-1)?.doc ?? after;
    await store.writeWhenFree(() => {
      if (vectors.linkedModel(store)?.model !== model) return;
      // Read again, since a row may have been reworded or forgotten while the endpoint worked.
      const current = vectors.unlinkedRows(store, corpus, after, BATCH).filter(({ doc }) => doc <= last);
      const wanted = new Set(current.map(({ content }) => textKey(content)));
      for (const [index, { vector, isSkipped }] of fresh.entries()) {
        const [key = ''] = missing[index] ?? [];
        if (wanted.has(key)) vectors.cacheVector(store, isSkipped ? vectors.refusalsOf(model) : model, key, vector);
      }
      linkCached(store, model, corpus, current);
    });
    [after, sent] = [last, sent + missing.length];
    await sleep(0);
  }
  return sent;
}

export async function embedAll(
  store: Store,
  endpoint: Endpoint,
  { factsOnly = false, reset = false } = {},
): Promise<number> {
  if (reset) {
    await store.writeWhenFree(() => {
      vectors.deleteVectorsOf(store, endpoint.model);
      vectors.startLinks(store, endpoint.model);
    });
  }
  // A fact gets its vector by its number in the index.
  while (countUnindexedFacts(store) > 0) {
    await store.writeWhenFree(() => indexFacts(store));
    await sleep(PAUSE_MS);
  }
  const facts = await embedCorpus(store, endpoint, 'facts');
  return factsOnly ? facts : facts + (await embedCorpus(store, endpoint, 'messages'));
}

function progressOf(isLinked: boolean, total: number, waiting: number): Embedded['facts'] {
  return { done: isLinked ? Math.max(0, total - waiting) : 0, total };
}

const embeddedFacts = cached('memory changes', (store, isLinked: boolean, unindexed: number, _lastLinkSeq: number) => {
  const total = countFactsIn(store, { status: 'active' }) + countFactsIn(store, { status: 'candidate' });
  return progressOf(isLinked, total, vectors.countUnlinkedFacts(store) + unindexed);
});

/** How far the configured model has come. */
export function embeddedOf(store: Store, { model }: Endpoint, corpus: CorpusName): Embedded['facts'] {
  const isLinked = vectors.linkedModel(store)?.model === model;
  if (corpus === 'facts') return embeddedFacts(store, isLinked, countUnindexedFacts(store), vectors.lastLinkSeq(store));
  const waiting = countMessagesAfterId(store, vectors.lastLinkedDoc(store, corpus));
  return progressOf(isLinked, countMessages(store, {}), waiting);
}

export function embeddedBy(store: Store, endpoint: Endpoint): Embedded {
  const skipped = (corpus: CorpusName): number => vectors.countSkipped(store, endpoint.model, corpus);
  return {
    facts: embeddedOf(store, endpoint, 'facts'),
    messages: embeddedOf(store, endpoint, 'messages'),
    skipped: { facts: skipped('facts'), messages: skipped('messages') },
  };
}

/** Messages follow only once a person has embedded some. */
async function embedWhatIsNew(store: Store, endpoint: Endpoint, signal: AbortSignal): Promise<void> {
  const { done, total } = embeddedOf(store, endpoint, 'facts');
  if (done < total) await embedCorpus(store, endpoint, 'facts', signal);
  if (vectors.linkedModel(store)?.model === endpoint.model && vectors.lastLinkedDoc(store, 'messages') > 0)
    await embedCorpus(store, endpoint, 'messages', signal);
}

/** Keeps the vectors current. */
export function embedding(): Job {
  // An endpoint that failed is left alone for a while, and one that has been corrected or mended is tried at once.
  // So the rest is kept here, and the job's own wait does not grow.
  let failed: { state: string; until: number; error: unknown } | undefined;
  const step: Job['step'] = async (store, signal) => {
    const endpoint = endpointOf(store);
    if (!endpoint) return false;
    const state = (): string => JSON.stringify([endpoint, lastFailureOf(endpoint) === null]);
    if (failed?.state === state() && performance.now() < failed.until) throw failed.error;
    failed = undefined;
    await embedWhatIsNew(store, endpoint, signal).catch((error: unknown) => {
      failed = { state: state(), until: performance.now() + AFTER_FAILURE_MS, error };
      throw error;
    });
    return false;
  };
  return { step, firstMs: IDLE_MS / 4, pauseMs: PAUSE_MS, idleMs: IDLE_MS, longestWaitMs: IDLE_MS };
}
