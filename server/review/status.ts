import type { Status } from '../../shared/status.ts';
import { DAY_MS, parseTimestamp } from '../../shared/time.ts';
import { countRows } from '../store/counts.ts';
import type { Store } from '../store/store.ts';
import { isDeferred, openQuestions } from './identity/questions.ts';
import { waitingProposals } from './queue.ts';

export function statusOf(store: Store): Omit<Status, 'demo'> {
  return store.read(() => {
    const waiting = store.untilAnyWrite('waiting proposals', () => waitingProposals(store));
    const open = openQuestions(store);
    const oldest = waiting[0]?.created_at ?? null;
    const daysSince = (time: string): number =>
      Math.floor((parseTimestamp(store.now()).getTime() - parseTimestamp(time).getTime()) / DAY_MS);
    return {
      version: store.version(),
      db_path: store.path,
      read_only: store.readOnly,
      counts: {
        ...store.untilAnyWrite('row counts', () => countRows(store)),
        pending_proposals: waiting.length,
        open_questions: open.length,
        due_questions: open.filter((question) => !isDeferred(store, question)).length,
      },
      oldest_pending_at: oldest,
      oldest_pending_days: oldest === null ? null : daysSince(oldest),
    };
  });
}
