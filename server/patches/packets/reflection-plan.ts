import { parseTimestamp } from '../../../shared/time.ts';
import { countMessagesAfter, lastMessageAt } from '../../store/messages.ts';
import { offeredCheckpoint } from '../../store/reflections.ts';
import { listSessions } from '../../store/sessions.ts';
import type { Store } from '../../store/store.ts';
import type { Packet } from './frame.ts';
import { reflectionPacket } from './reflection.ts';

export interface ReflectionPolicy {
  min_messages: number;
  max_messages: number;
  /** Negative for no limit. */
  max_packets: number;
}

export interface ReflectionPlan {
  schema: string;
  observer_peer_id: string;
  policy: object;
  counts: Record<'sessions' | 'packets' | 'unreflected_messages' | 'sessions_left', number>;
  packets: Packet[];
}

/** A conversation that has been quiet this long is over, and is worth reflecting on however short it was. */
const IDLE_HOURS = 6;

/** A packet for each session with enough that the observer has not reflected on, latest session first. */
export function reflectionPlan(
  store: Store,
  observer_peer_id: string,
  policy: ReflectionPolicy,
  includes: (sessionId: string) => boolean = () => true,
): ReflectionPlan {
  const { min_messages, max_messages, max_packets } = policy;
  const idleSince = parseTimestamp(store.now()).getTime() - IDLE_HOURS * 60 * 60 * 1000;
  const sessions = listSessions(store, {}, { limit: -1 }).items.filter(({ id }) => includes(id));
  const due = sessions.flatMap((session) => {
    const backlog = countMessagesAfter(
      store,
      session.id,
      offeredCheckpoint(store, { session_id: session.id, observer_peer_id }),
    );
    const isIdle = (): boolean =>
      parseTimestamp(lastMessageAt(store, { session_id: session.id }) ?? '').getTime() <= idleSince;
    return backlog > 0 && (backlog >= min_messages || isIdle()) ? [{ session, backlog }] : [];
  });
  const chosen = max_packets < 0 ? due : due.slice(0, max_packets);
  return {
    schema: 'hermes-local-memory.reflection-maintenance-plan.v1',
    observer_peer_id,
    policy: { min_messages, max_messages, run_before_consolidation: true, idle_hours: IDLE_HOURS },
    counts: {
      sessions: sessions.length,
      packets: chosen.length,
      unreflected_messages: chosen.reduce((total, { backlog }) => total + backlog, 0),
      sessions_left: due.length - chosen.length,
    },
    packets: chosen.map(({ session }) => reflectionPacket(store, session, observer_peer_id, { max_messages })),
  };
}
