import { afterEach, expect, test, vi } from 'vitest';
import { runInBackground } from '../../jobs/job.ts';
import { countUnindexedMessages } from '../../store/indexes/term-index.ts';
import { Desk } from '../../testing/desk.ts';
import { INDEXING } from './indexer.ts';

afterEach(() => vi.useRealTimers());

const HOUR_MS = 3_600_000;

test('indexing tries again after a failure, less and less often, and reports each spell of failures once', async () => {
  vi.useFakeTimers();
  const desk = new Desk();
  const onError = vi.fn();
  let attempts = 0;
  desk.store.db.function('attempt', () => (attempts += 1));
  runInBackground(desk.store, INDEXING, onError);

  for (const spell of [1, 2]) {
    attempts = 0;
    desk.store.db.exec(`CREATE TEMP TRIGGER fault BEFORE UPDATE ON desk_indexed_messages
      BEGIN SELECT attempt(); SELECT RAISE(ABORT, 'no room'); END`);
    desk.say('ada', 'I keep bees');
    await vi.advanceTimersByTimeAsync(HOUR_MS);
    expect([countUnindexedMessages(desk.store), onError.mock.calls.length]).toEqual([1, spell]);
    expect(attempts).toBeGreaterThan(10);
    expect(attempts).toBeLessThan(200);

    desk.store.db.exec('DROP TRIGGER fault');
    await vi.advanceTimersByTimeAsync(30_000);
    expect(countUnindexedMessages(desk.store)).toBe(0);
  }
});
