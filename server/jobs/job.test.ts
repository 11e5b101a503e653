import { once } from 'node:events';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { messageOf } from '../../shared/errors.ts';
import { Desk } from '../testing/desk.ts';
import { type Job, runInBackground, runToTheEnd } from './job.ts';

const TIMES = { firstMs: 5, pauseMs: 1, idleMs: 100, longestWaitMs: 300 };

/** Each outcome is a step's answer, or the message that it fails with. After the last it has nothing to do. */
function playing(outcomes: (boolean | string)[]): Job['step'] {
  return async () => {
    const outcome = outcomes.shift() ?? false;
    if (typeof outcome === 'string') throw new Error(outcome);
    return outcome;
  };
}

describe('a job in the background', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  function start(step: Job['step']) {
    const { store } = new Desk();
    const [waits, errors]: [number[], string[]] = [[], []];
    let last = Date.now();
    const timed: Job['step'] = (...given) => {
      waits.push(Date.now() - last);
      last = Date.now();
      return step(...given);
    };
    const stop = runInBackground(store, { ...TIMES, step: timed }, (error) => errors.push(messageOf(error)));
    return { waits, errors, stop, close: () => store.close() };
  }

  test('pauses while there is more to do, and idles once there is not', async () => {
    const { waits } = start(playing([true, true, false, true]));
    await vi.advanceTimersByTimeAsync(250);
    expect(waits).toEqual([5, 1, 1, 100, 1, 100]);
  });

  test('waits longer after each failure, up to its limit, and starts afresh only once it has caught up', async () => {
    const { waits } = start(playing(['full', 'full', true, 'full', 'full', false, 'full']));
    await vi.advanceTimersByTimeAsync(1_150);
    expect(waits).toEqual([5, 100, 200, 1, 300, 300, 100, 100]);
  });

  test('reports a failure again only if it differs from the last, or had passed', async () => {
    const { errors } = start(playing(['full', true, 'full', 'locked', 'locked', false, 'locked']));
    await vi.advanceTimersByTimeAsync(5_000);
    expect(errors).toEqual(['full', 'locked', 'locked']);
  });

  test.each(['stop', 'close'] as const)('is cut off in silence by %s, and takes no further step', async (end) => {
    const signals: AbortSignal[] = [];
    const job = start(async (_, signal) => {
      signals.push(signal);
      await once(signal, 'abort');
      throw new Error('cut off');
    });
    await vi.advanceTimersByTimeAsync(5_000);
    expect(signals).toMatchObject([{ aborted: false }]);
    job[end]();
    await vi.advanceTimersByTimeAsync(5_000);
    expect([signals, job.errors, vi.getTimerCount()]).toMatchObject([[{ aborted: true }], [], 0]);
  });
});

test('a job that waits in the background does not keep the process alive', () => {
  const { store } = new Desk();
  const timers = (): string[] => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout');
  const before = timers();
  runInBackground(store, { ...TIMES, step: playing([]) }, () => {});
  expect(timers()).toEqual(before);
});

test('a job that is run to the end stops when it has caught up, or at its first failure', async () => {
  const { store } = new Desk();
  const outcomes = [true, true, false, true, 'full', true];
  const job = { ...TIMES, step: playing(outcomes) };
  await runToTheEnd(store, job);
  expect(outcomes).toEqual([true, 'full', true]);
  await expect(runToTheEnd(store, job)).rejects.toThrow('full');
  expect(outcomes).toEqual([true]);
});
