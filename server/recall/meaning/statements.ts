import { redactSecrets } from '../../../shared/text/secrets.ts';
import { type Endpoint, embed, endpointOf } from '../../models/embeddings.ts';
import { textKey } from '../../models/vectors.ts';
import { cached } from '../../store/cached.ts';
import { countUnindexedFacts } from '../../store/indexes/term-index.ts';
import * as vectors from '../../store/indexes/vectors.ts';
import type { Store } from '../../store/store.ts';
import { countFactsIn } from '../../store/tables/facts.ts';
import { getMemo, setMemo } from '../../store/tables/memos.ts';
import { embedPastRefusals } from './past-refusals.ts';

// The vectors of facts that are not stored yet. They go into the same cache, so approval embeds nothing again.

const KEPT = 'statements embedded';
const DEADLINE_MS = 1_500;

/** Vectors by the key of their text. `null` is for a text that the endpoint refuses. */
export interface Embeddings {
  model: string;
  byKey: Map<string, Float32Array | null>;
}

/** `undefined` until the text has a vector. */
export type StatementMeaning = { endpoint: Endpoint; vector: Float32Array } | undefined;

/** Nobody has approved this text, so a secret in it is not sent. */
const keyOf = (content: string): string => textKey(redactSecrets(content));

export function meaningOfStatement(store: Store, content: string): StatementMeaning {
  const endpoint = endpointOf(store);
  const vector = endpoint && vectors.cachedVector(store, endpoint.model, keyOf(content))?.vector;
  return endpoint && vector ? { endpoint, vector } : undefined;
}

/** Those of the texts that the model has neither embedded nor refused. */
export function unembedded(store: Store, { model }: Endpoint, contents: readonly string[]): string[] {
  const isSettled = (content: string): boolean =>
    [model, vectors.refusalsOf(model)].some((name) => vectors.cachedVector(store, name, keyOf(content)));
  return [...new Set(contents)].filter((content) => !isSettled(content));
}

export async function embedStatements(
  store: Store,
  endpoint: Endpoint,
  contents: string[],
  signal?: AbortSignal,
): Promise<Embeddings> {
  const outcomes = await embedPastRefusals(
    store,
    endpoint,
    contents.map((content) => redactSecrets(content)),
    signal,
  );
  const entries = outcomes.map(
    ({ vector, isSkipped }, index) => [keyOf(contents[index] ?? ''), isSkipped ? null : vector] as const,
  );
  return { model: endpoint.model, byKey: new Map(entries) };
}

/** For a caller that waits. It never fails: without vectors, the write is judged by the rules alone. */
export async function embedStatementsInTime(store: Store, contents: readonly string[]): Promise<Embeddings | null> {
  const endpoint = contents.length > 0 ? endpointOf(store) : null;
  const due = endpoint ? unembedded(store, endpoint, contents) : [];
  if (!endpoint || due.length === 0) return null;
  const texts = due.map((content) => redactSecrets(content));
  const found = await embed(store, endpoint, texts, { timeoutMs: DEADLINE_MS }).catch(() => null);
  return (
    found && { model: endpoint.model, byKey: new Map(found.map((vector, index) => [keyOf(due[index] ?? ''), vector])) }
  );
}

/** Call it inside a write. */
export function keepEmbeddings(store: Store, { model, byKey }: Embeddings): void {
  for (const [key, vector] of byKey) {
    if (vector) vectors.cacheVector(store, model, key, vector);
    else
      vectors.cacheVector(store, vectors.refusalsOf(model), key, new Float32Array(vectors.dimensionsOf(store, model)));
  }
  setMemo(store, KEPT, (getMemo<number>(store, KEPT) ?? 0) + 1);
}

/** Whether the stored facts have their vectors. They get them in order, so it is enough to look past the last. */
export const areFactsEmbedded = cached('any write', (store, model: string): boolean => {
  if (vectors.linkedModel(store)?.model !== model) return countFactsIn(store, { status: 'active' }) === 0;
  const waiting = vectors.unlinkedRows(store, 'facts', vectors.lastLinkedDoc(store, 'facts'), 1);
  return waiting.length === 0 && countUnindexedFacts(store) === 0;
});

/** Moves when a comparison by meaning may come out differently, though memory is the same. */
export function meaningStamp(store: Store): string {
  const model = endpointOf(store)?.model;
  if (model === undefined) return '';
  const linked = [
    vectors.linkedModel(store)?.id,
    vectors.lastLinkedDoc(store, 'facts'),
    areFactsEmbedded(store, model),
  ];
  return [model, ...linked, getMemo<number>(store, KEPT)].join();
}
