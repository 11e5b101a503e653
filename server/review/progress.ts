import type { Indexed, Progress } from '../../shared/schemas/progress.ts';
import { countUnindexedFacts, countUnindexedMessages } from '../store/indexes/term-index.ts';
import type { Store } from '../store/store.ts';
import { countRows } from '../store/tables/counts.ts';

/** A backlog is an upper bound, so it can exceed the total. */
export function progress(total: number, backlog: number): Progress {
  return { done: Math.max(0, total - backlog), total };
}

/** How far the search index has come. */
export function indexedOf(store: Store): Indexed {
  return store.read(() => {
    const { facts, messages } = countRows(store);
    return {
      facts: progress(facts, countUnindexedFacts(store)),
      messages: progress(messages, countUnindexedMessages(store)),
    };
  });
}
