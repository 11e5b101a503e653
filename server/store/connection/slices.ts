import { setTimeout as sleep } from 'node:timers/promises';
import { GAP_MS, type Store } from '../store.ts';

/** Long work in short steps. Wherever it yields, what it has written may be committed and other programs may write. */
export type Steps<Result = void> = Generator<void, Result, void>;

export const ROWS_AT_ONCE = 200;
const CHARACTERS_AT_ONCE = 200_000;
const SLICE_MS = 250;

/** Calls `write` for as many items at a time as take only a moment. */
export function* inBatches<Item>(
  items: readonly Item[],
  write: (batch: Item[]) => void,
  lengthOf: (item: Item) => number = () => 0,
): Steps {
  let [batch, length]: [Item[], number] = [[], 0];
  for (const [index, item] of items.entries()) {
    length += lengthOf(item);
    if (batch.push(item) < ROWS_AT_ONCE && length < CHARACTERS_AT_ONCE && index < items.length - 1) continue;
    write(batch);
    [batch, length] = [[], 0];
    yield;
  }
}

/** Gives a test of whether the slice that starts now has time left. */
export function startSlice(): () => boolean {
  const deadline = performance.now() + SLICE_MS;
  return () => performance.now() < deadline;
}

export function makeWay(): Promise<void> {
  return sleep(GAP_MS);
}

/**
 * Runs the steps in one transaction if they are quick, and else in as many short ones as they need.
 * `halfDone` explains a failure that comes after the first commit.
 */
export async function inSlices(
  store: Store,
  steps: Steps,
  halfDone = (cause: unknown): unknown => cause,
): Promise<void> {
  const slice = (): boolean => {
    for (const hasTime = startSlice(); !steps.next().done; ) if (!hasTime()) return true;
    return false;
  };
  const started = performance.now();
  for (let hasMore = await store.writeWhenFree(slice); hasMore; ) {
    await makeWay();
    hasMore = await store.writeWhenFree(slice).catch((error: unknown) => Promise.reject(halfDone(error)));
  }
  // Whatever the caller writes next would otherwise add to this wait.
  if (performance.now() - started > GAP_MS) await makeWay();
}
