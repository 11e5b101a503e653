import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';
import type { Store } from '../store/store.ts';

/** Upkeep of a store, in steps so short that nobody waits long behind one. */
export interface Job {
  /** Says whether there may be more to do. The signal fires when the job is stopped or its store closes. */
  step(store: Store, signal: AbortSignal): boolean | Promise<boolean>;
  /** Before the first step in the background. */
  firstMs: number;
  /** Between two steps. Other writers poll for the lock, and get it only in such a gap. */
  pauseMs: number;
  /** After catching up. */
  idleMs: number;
  /** The wait after a failure starts at `idleMs`, and doubles up to this. */
  longestWaitMs: number;
}

function stoppedByClosing(store: Store): AbortController {
  const running = new AbortController();
  store.onClose(() => running.abort());
  return running;
}

/**
 * Runs the job until the store closes, or the returned function is called. Its waits never keep the process alive.
 * A failure that repeats is reported once, and one that comes of being stopped is not reported.
 */
export function runInBackground(store: Store, job: Job, onError: (error: unknown) => void): () => void {
  const running = stoppedByClosing(store);
  const isStopped = (): boolean => running.signal.aborted || !store.db.open;
  let failing: { message: string; waitMs: number } | undefined;

  async function takeStep(): Promise<number> {
    try {
      if (await job.step(store, running.signal)) return job.pauseMs;
      // A step may skip its work while another process writes, so only catching up shows that a fault has passed.
      failing = undefined;
      return job.idleMs;
    } catch (error) {
      const message = messageOf(error);
      if (message !== failing?.message && !isStopped()) onError(error);
      failing = { message, waitMs: failing ? Math.min(2 * failing.waitMs, job.longestWaitMs) : job.idleMs };
      return failing.waitMs;
    }
  }

  function stepAfter(ms: number): void {
    setTimeout(() => {
      if (!isStopped()) void takeStep().then(stepAfter);
    }, ms).unref();
  }

  stepAfter(job.firstMs);
  return () => running.abort();
}

/** Runs the job until it has caught up, for a command that waits for it. A failure ends it. */
export async function runToTheEnd(store: Store, job: Job): Promise<void> {
  const { signal } = stoppedByClosing(store);
  do {
    await sleep(job.pauseMs);
    await store.whenUnlocked();
  } while (await job.step(store, signal));
}
