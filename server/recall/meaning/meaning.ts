import { messageOf } from '../../../shared/errors.ts';
import { LOCAL, type MeaningReport } from '../../../shared/schemas/meaning.ts';
import { type Endpoint, embed, endpointOf, InputRefused } from '../../models/embeddings.ts';
import { type CorpusName, lastLinkedDoc, linkedModel } from '../../store/indexes/vectors.ts';
import type { Store } from '../../store/store.ts';
import { lastMessageId } from '../../store/tables/messages.ts';
import { termsOf } from '../text/analyse.ts';
import { peersNamed, queryWords, shortenedQuery } from '../text/query.ts';
import { embeddedOf } from './embedder.ts';

/** A query's vector, or why there is none. `undefined` while search by meaning is not set up. */
export type Meaning = { endpoint: Endpoint; vector: Float32Array } | { failure: string } | undefined;

const DEADLINE_MS = 1_500;
/** After a failure, so that a server which is down does not cost every turn its deadline. */
const RESTS_MS = 10_000;
const MOST_REMEMBERED = 50;

const resting = new Map<string, { until: number; failure: string }>();
/** The dashboard asks again after every write. Queries' vectors are never stored. */
const remembered = new Map<string, Float32Array>();

/** Searching is synchronous, so this comes first. It never fails, and never takes longer than its deadline. */
export async function meaningOf(
  store: Store,
  text: string | undefined,
  subjectId: string | undefined,
): Promise<Meaning> {
  const endpoint = text?.trim() ? endpointOf(store) : null;
  if (!endpoint || !text) return undefined;
  const query = inFirstPerson(store, shortenedQuery(text), subjectId);
  const name = JSON.stringify(endpoint);
  const key = `${name} ${linkedModel(store)?.id} ${query.slice(0, 2_000)}`;
  const rest = resting.get(name);
  if (rest && performance.now() < rest.until && !remembered.has(key)) return rest;
  try {
    const vector = remembered.get(key) ?? (await embed(store, endpoint, [query], { timeoutMs: DEADLINE_MS }))[0];
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    if (vector) remembered.set(key, vector);
    return vector && { endpoint, vector };
  } catch (error) {
    const failure = messageOf(error);
    // The built-in model may be ready, or started afresh, by the next turn. A refused query says nothing of the next.
    const mayAskAgain = endpoint.url === LOCAL || (error instanceof InputRefused && error.status < 500);
    if (!mayAskAgain) resting.set(name, { until: performance.now() + RESTS_MS, failure });
    return { failure };
  }
}

/**
 * The name of whoever is asked about would dominate the vector, and draw every text that has it. So the query is put
 * as they would put it. Other people's names stay when the search is about one subject.
 */
function inFirstPerson(store: Store, query: string, subjectId: string | undefined): string {
  const names = new Set(
    peersNamed(store, queryWords(query))
      .filter(({ id }) => id === (subjectId ?? id))
      .map(({ term }) => term),
  );
  const rewritten = query.replace(/\p{L}+(['’]s\b)?/gu, (word, possessive) => {
    if (!names.has(termsOf(word)[0] ?? '')) return word;
    return possessive ? 'my' : 'I';
  });
  return /\s/.test(query.trim()) ? rewritten : query;
}

/** What to tell whoever searched. It gives no count, which would include rows that they may not read. */
export function reportOn(store: Store, meaning: Meaning, corpus: CorpusName): MeaningReport {
  if (!meaning) return undefined;
  if ('failure' in meaning) return { used: false, note: `Searched by keywords alone: ${meaning.failure}` };
  const facts = corpus === 'facts' && embeddedOf(store, meaning.endpoint, corpus);
  const isComplete = facts
    ? facts.done === facts.total
    : linkedModel(store)?.model === meaning.endpoint.model && lastLinkedDoc(store, corpus) >= lastMessageId(store);
  const note = `Some ${corpus} are not embedded yet, and are found by keywords alone. "memdesk embed" adds them.`;
  return { used: true, note: isComplete ? null : note };
}
