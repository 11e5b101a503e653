import { isAhead, parseTimestamp } from '../../../shared/time.ts';
import type { Store } from '../../store/store.ts';
import { countMessagesAfter, lastMessageAt } from '../../store/tables/messages.ts';
import { offeredCheckpoint } from '../../store/tables/reflections.ts';
import { listSessions } from '../../store/tables/sessions.ts';
import { charsOf, fitted } from './fit.ts';
import type { Packet } from './frame.ts';
import { reflectionPacket } from './reflection.ts';

export interface ReflectionPolicy {
  min_messages: number;
  max_messages: number;
  /** These two are negative for no limit. */
  max_packets: number;
  max_chars: number;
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
  const { min_messages, max_messages, max_packets, max_chars } = policy;
  const now = parseTimestamp(store.now()).getTime();
  const sessions = listSessions(store, {}, { limit: -1 }).items.filter(({ id }) => includes(id));
  const due = sessions.flatMap((session) => {
    const backlog = countMessagesAfter(
      store,
      session.id,
      offeredCheckpoint(store, { session_id: session.id, observer_peer_id }),
    );
    const isIdle = (): boolean => {
      const last = parseTimestamp(lastMessageAt(store, { session_id: session.id }) ?? '').getTime();
      return last <= now - IDLE_HOURS * 60 * 60 * 1000 || isAhead(last, now);
    };
    return backlog > 0 && (backlog >= min_messages || isIdle()) ? [{ session, backlog }] : [];
  });
  const planOf = (packets: Packet[]): ReflectionPlan => ({
    schema: 'hermes-local-memory.reflection-maintenance-plan.v1',
    observer_peer_id,
    policy: { min_messages, max_messages, run_before_consolidation: true, idle_hours: IDLE_HOURS },
    counts: {
      sessions: sessions.length,
      packets: packets.length,
      unreflected_messages: due.slice(0, packets.length).reduce((total, { backlog }) => total + backlog, 0),
      sessions_left: due.length - packets.length,
    },
    packets,
  });

  const packets: Packet[] = [];
  const charsWith = (next: Packet): number => charsOf(planOf([...packets, next]));
  for (const { session } of max_packets < 0 ? due : due.slice(0, max_packets)) {
    const next = reflectionPacket(store, session, observer_peer_id, { max_messages });
    // Only the first is shortened. A later one comes first in the next plan, and may fit there whole.
    if (packets.length === 0) packets.push(fitted(next, max_chars, charsWith));
    else if (max_chars < 0 || charsWith(next) <= max_chars) packets.push(next);
    else break;
  }
  return planOf(packets);
}
