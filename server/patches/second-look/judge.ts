import type { Message } from '../../../shared/schemas/rows.ts';
import type { Store } from '../../store/store.ts';
import { messageIdsAmong } from '../../store/tables/messages.ts';
import type { Due, Offered } from './due.ts';

/** Who takes the second look, and so what may be shown and judged. */
export interface Judge {
  /** An agent has only its own memory. The operator has everyone's. */
  agentId?: string | undefined;
  /** Whether this same conversation made the proposal or history entry. */
  wrote?: (origin: string) => boolean;
  /** Whether a text is under another agent's claim, or its fact is a note for another repository. */
  isKeptFrom?: (text: string, factId?: string) => boolean;
}

export function isFor({ agentId, wrote }: Judge, { origin, observerId }: Omit<Due, 'place'>): boolean {
  return (agentId === undefined || agentId === observerId) && !wrote?.(origin);
}

/** A fact with a gap in its messages would be misjudged, so it waits whole. */
export function mayJudge(store: Store, judge: Judge, { origin, statement }: Offered, messages: Message[]): boolean {
  const { agentId, isKeptFrom } = judge;
  if (!isFor(judge, { origin, observerId: statement.observer_peer_id })) return false;
  const cited = (statement.evidence ?? []).map(({ id }) => id);
  if (agentId !== undefined && messageIdsAmong(store, cited, { heard_by: agentId }).length < cited.length) return false;
  return (
    !isKeptFrom?.(statement.content, statement.factId) && !messages.some(({ content }) => isKeptFrom?.(String(content)))
  );
}
