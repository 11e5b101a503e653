import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Steps } from '../store/connection/slices.ts';

// Three ways to run the same steps, none of which may yield inside a transaction.

const TURN_MS = 15;

let awaitedRuns = 0;

function takeTurn<Result>(steps: Steps<Result>): IteratorResult<void, Result> {
  const deadline = performance.now() + TURN_MS;
  for (;;) {
    const step = steps.next();
    if (step.done || performance.now() >= deadline) return step;
  }
}

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** For work that someone waits for. Other requests are answered in between. */
export async function takingTurns<Result>(steps: Steps<Result>): Promise<Result> {
  awaitedRuns += 1;
  try {
    for (;;) {
      const step = takeTurn(steps);
      if (step.done) return step.value;
      await nextTurn();
    }
  } finally {
    awaitedRuns -= 1;
  }
}

/** For work that nobody waits for. It takes half of the time, and none while other work is awaited. */
export async function inSpareTime<Result>(steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  for (;;) {
    const step = awaitedRuns === 0 ? takeTurn(steps) : null;
    if (step?.done) return step.value;
    await sleep(TURN_MS, null, { signal, ref: false });
  }
}
