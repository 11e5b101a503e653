import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { runToTheEnd } from '../jobs/job.ts';
import { INDEXING } from '../recall/search/indexer.ts';
import { Desk } from '../testing/desk.ts';
import { noteIndexing, progressNotes, withProgress } from './progress.ts';

let lines: string[];

beforeEach(() => {
  lines = [];
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
  vi.spyOn(process.stderr, 'write').mockImplementation((line) => lines.push(String(line).trim()) > 0);
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test('work is described every three seconds, and no more once it has failed', async () => {
  const work = nextTurn().then(() => Promise.reject(new Error('full')));
  const watched = withProgress(work, () => `Line ${lines.length + 1}`);
  vi.advanceTimersByTime(7_000);
  await expect(watched).rejects.toThrow('full');
  vi.advanceTimersByTime(7_000);
  expect(lines).toEqual(['Line 1', 'Line 2']);
});

test('work that reports often is silent for a second, and then gets a line a second', () => {
  const report = progressNotes();
  for (let ms = 0; ms < 2_500; ms += 250) {
    report(`At ${ms}`);
    vi.advanceTimersByTime(250);
  }
  expect(lines).toEqual(['At 1000', 'At 2000']);
});

test('a long spell of indexing is noted when it begins and when it ends, and a current index not at all', async () => {
  const desk = new Desk();
  const access = { held: () => desk.store };
  noteIndexing(access);
  vi.advanceTimersByTime(5_000);
  desk.other.transaction(() => {
    for (let n = 0; n < 2_500; n += 1) desk.fact(`f${n}`, `Filler ${n}`);
  })();
  noteIndexing(access);
  vi.advanceTimersByTime(5_000);
  await runToTheEnd(desk.store, INDEXING);
  vi.advanceTimersByTime(5_000);
  expect(lines).toEqual([expect.stringContaining('Building the search index'), 'The search index is built.']);
});
