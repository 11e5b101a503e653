import { expect, test, vi } from 'vitest';
import { PassingFailure, waitAskedFor, withRetries } from './retry.ts';

const busy = (waitMs?: number): PassingFailure => new PassingFailure('unavailable', 'busy', waitMs);

test('the wait is the one that the server asked for, or else doubles with each try', async () => {
  const ask = vi.fn().mockRejectedValueOnce(busy(3)).mockRejectedValueOnce(busy()).mockResolvedValue('answer');
  const waits: number[] = [];
  expect([await withRetries(ask, { onWait: (ms) => waits.push(ms) }), waits]).toEqual(['answer', [3, 1_000]]);
});

test.each([
  ['may pass', 5, busy(0)],
  ['will last', 1, new Error('refused')],
])('a failure that %s is given up after try %i', async (_, tries, failure) => {
  const ask = vi.fn().mockRejectedValue(failure);
  await expect(withRetries(ask)).rejects.toBe(failure);
  expect(ask).toHaveBeenCalledTimes(tries);
});

test('a wait ends when the caller stops it', async () => {
  const wanted = new AbortController();
  const waiting = withRetries(() => Promise.reject(busy(3_600_000)), {
    signal: wanted.signal,
    onWait: () => setImmediate(() => wanted.abort()),
  });
  await expect(waiting).rejects.toThrow('aborted');
});

test.each([
  ['1.5', 1_500],
  [new Date(0).toUTCString(), 0],
  ['soon', undefined],
  ['', undefined],
])('Retry-After "%s" asks for a wait of %s ms', (header, ms) => {
  expect(waitAskedFor(new Response(null, { headers: { 'retry-after': header } }))).toBe(ms);
});
