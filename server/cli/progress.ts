import { describeIndexed, isFarBehind } from '../../shared/schemas/progress.ts';
import { indexedOf } from '../review/progress.ts';
import type { LongLived } from './long-lived.ts';
import { note } from './output.ts';

// How long work tells the person that it is still going. Quick work says nothing.

const ASK_EVERY_MS = 3_000;
const NOTE_EVERY_MS = 1_000;

/** For work whose progress can be counted from outside. */
export async function withProgress<T>(work: Promise<T>, describe: () => string): Promise<T> {
  const timer = setInterval(() => note(describe()), ASK_EVERY_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}

/** For work that reports its own progress, and may leave a timer no turn. It passes on at most a line a second. */
export function progressNotes(): (message: string) => void {
  let last = Date.now();
  return (message) => {
    if (Date.now() - last < NOTE_EVERY_MS) return;
    last = Date.now();
    note(message);
  };
}

/** Says when a long spell of indexing begins, and when search is no longer partial. */
export function noteIndexing(access: Pick<LongLived, 'held'>): void {
  let hasBegun = false;
  const timer = setInterval(() => {
    const store = access.held();
    if (!store) return;
    const indexed = indexedOf(store);
    if (!isFarBehind(indexed)) {
      clearInterval(timer);
      if (hasBegun) note('The search index is built.');
    } else if (!hasBegun) {
      hasBegun = true;
      note(`Building the search index, now at ${describeIndexed(indexed)}. Search is partial until it is done.`);
    }
  }, NOTE_EVERY_MS).unref();
}
