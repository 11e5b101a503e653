import type { Counts } from '../../shared/status.ts';
import type { Store } from './store.ts';

export function countRows(store: Store): Omit<Counts, 'pending_proposals'> {
  const count = (rows: string): number => store.number(`SELECT count(*) FROM ${rows}`);
  return {
    peers: count('peers'),
    sessions: count('sessions'),
    messages: count('messages'),
    facts: count('facts'),
    open_questions: count(`desk_questions WHERE status = 'open'`),
    history: count('desk_history'),
  };
}
