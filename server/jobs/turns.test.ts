import { expect, test } from 'vitest';
import { pause } from '../store/connection/pause.ts';
import type { Steps } from '../store/connection/slices.ts';
import { atOnce, inSpareTime, takingTurns } from './turns.ts';

/** Each step uses up a whole turn. */
function* slowly(name: string, log: string[]): Steps<string> {
  for (const step of [1, 2, 3]) {
    pause(20);
    log.push(`${name}${step}`);
    yield;
  }
  return name;
}

test('long work gives its result, and lets other work in only when it takes turns', async () => {
  const log: string[] = [];
  setImmediate(() => log.push('other'));
  expect(atOnce(slowly('a', log))).toBe('a');
  expect(await takingTurns(slowly('b', log))).toBe('b');
  expect(log).toEqual(['a1', 'a2', 'a3', 'b1', 'other', 'b2', 'b3']);
});

test('work in spare time stands back while other work is awaited', async () => {
  const log: string[] = [];
  await Promise.all([inSpareTime(slowly('a', log), new AbortController().signal), takingTurns(slowly('b', log))]);
  expect(log).toEqual(['a1', 'b1', 'b2', 'b3', 'a2', 'a3']);
});

test('work in spare time takes no further step once it is stopped', async () => {
  const [log, stopper] = [[], new AbortController()];
  const running = inSpareTime(slowly('a', log), stopper.signal);
  stopper.abort();
  await expect(running).rejects.toThrow('aborted');
  expect(log).toEqual(['a1']);
});
