import type { Status } from '../../shared/status.ts';
import { countRows } from '../store/counts.ts';
import type { Store } from '../store/store.ts';
import { isDeferred, openQuestions } from './identity/questions.ts';
import { waitingProposals } from './queue.ts';

export function statusOf(store: Store): Omit<Status, 'demo'> {
  return store.read(() =>
    store.untilAnyWrite('status', () => {
      const waiting = waitingProposals(store);
      const open = openQuestions(store);
      const due = open.filter((question) => !isDeferred(store, question));
      return {
        version: store.version(),
        db_path: store.path,
        read_only: store.readOnly,
        counts: {
          ...countRows(store),
          pending_proposals: waiting.length,
          open_questions: open.length,
          due_questions: due.length,
        },
        oldest_pending_at: waiting[0]?.created_at ?? null,
      };
    }),
  );
}
