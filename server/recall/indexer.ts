import type { Fact, Pair } from '../../shared/rows.ts';
import { claimForm } from '../../shared/text.ts';
import { type FactFilter, getFact } from '../store/facts.ts';
import { digest } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import {
  appendMessageEntries,
  countUnindexedFacts,
  countUnindexedMessages,
  type FactEntry,
  takeChangedFactIds,
  unindexedMessages,
  writeFactEntry,
} from '../store/term-index.ts';
import { termsOf } from './analyse.ts';

/** Small enough that a writer who waits behind one batch does not notice. */
const BATCH = 400;
const IDLE_MS = 1_000;
const PAUSE_MS = 25;

/** Equal for the facts of a pair that make the same claim. */
export function claimKey(pair: Pair, content: string): string {
  return digest(pair.subject_peer_id, pair.observer_peer_id, claimForm(content));
}

/** Terms that no text yields. They let the index apply a filter without reading any fact. */
export function filterTerms({
  subject_peer_id = '',
  observer_peer_id = '',
  status,
  kind,
  source,
}: FactFilter): string[] {
  // A pair has a term of its own, because most searches are for one.
  const peers = subject_peer_id || observer_peer_id ? [subject_peer_id, observer_peer_id] : undefined;
  return Object.entries({ peers, status, kind, source })
    .filter(([, value]) => value !== undefined)
    .map((entry) => `@${digest(...entry.flat().map(String)).slice(0, 8)}`);
}

function entryFor(fact: Fact): FactEntry {
  const { subject_peer_id, observer_peer_id } = fact;
  const filters = [fact, { subject_peer_id }, { observer_peer_id }];
  const terms = [...new Set(termsOf(fact.content)), ...filters.flatMap(filterTerms)];
  return { claim: claimKey(fact, fact.content), terms, evidence: fact.evidence_message_ids };
}

/** Indexes the next batch of changed facts. Call it inside a write. */
export function indexFacts(store: Store): void {
  for (const id of takeChangedFactIds(store, BATCH)) {
    const fact = getFact(store, id);
    writeFactEntry(store, id, fact ? entryFor(fact) : null);
  }
}

function indexMessages(store: Store): number {
  const messages = unindexedMessages(store, {}, BATCH);
  appendMessageEntries(
    store,
    messages.map(({ id, content }) => ({ id, terms: termsOf(String(content)) })),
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
