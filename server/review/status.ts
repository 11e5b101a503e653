import type { Status } from '../../shared/status.ts';
import { countRows } from '../store/counts.ts';
import type { Store } from '../store/store.ts';
import { waitingProposals } from './queue.ts';

export function statusOf(store: Store): Omit<Status, 'demo'> {
  return store.read(() =>
    store.untilAnyWrite('status', () => {
      const waiting = waitingProposals(store);
      return {
        version: store.version(),
        db_path: store.path,
        read_only: store.readOnly,
        counts: { ...countRows(store), pending_proposals: waiting.length },
        oldest_pending_at: waiting[0]?.created_at ?? null,
      };
    }),
  );
}
