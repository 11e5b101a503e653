import type { Status } from '../../shared/schemas/status.ts';
import { DAY_MS, parseTimestamp } from '../../shared/time.ts';
import { cached } from '../store/cached.ts';
import { isBeingPrepared } from '../store/connection/preparation-lock.ts';
import { migrationProgress } from '../store/migrate.ts';
import type { Store } from '../store/store.ts';
import { countRows } from '../store/tables/counts.ts';
import { getSetting } from '../store/tables/settings.ts';
import { healthOf } from './findings/health.ts';
import { myPeer } from './identity/me.ts';
import { isDeferred, openQuestions } from './identity/questions.ts';
import { indexedOf } from './progress.ts';
import { waitingProposals } from './proposals/queue.ts';

const waitingNow = cached('any write', waitingProposals);

/** `preparation` is given by a process that will write to the store once it is prepared. */
export function statusOf(
  store: Store,
  preparation?: { error: string | null } | null,
): Omit<Status, 'demo' | 'program' | 'hermes' | 'namesakes'> {
  return store.read(() => {
    const waiting = waitingNow(store);
    const open = openQuestions(store);
    const findings = healthOf(store);
    const oldest = waiting[0]?.created_at ?? null;
    const daysSince = (time: string): number =>
      Math.floor((parseTimestamp(store.now()).getTime() - parseTimestamp(time).getTime()) / DAY_MS);
    return {
      version: store.version(),
      db_path: store.path,
      read_only: store.readOnly && !preparation,
      preparing:
        preparation || isBeingPrepared(store.path)
          ? { ...migrationProgress(store.db), error: preparation?.error ?? null }
          : null,
      indexed: indexedOf(store),
      me_id: myPeer(store)?.id ?? null,
      shadow: getSetting(store, 'recall.shadow'),
      counts: {
        ...countRows(store),
        pending_proposals: waiting.length,
        open_questions: open.length,
        due_questions: open.filter((question) => !isDeferred(store, question)).length,
        findings: findings.total,
      },
      findings,
      oldest_pending_at: oldest,
      oldest_pending_days: oldest === null ? null : daysSince(oldest),
    };
  });
}
