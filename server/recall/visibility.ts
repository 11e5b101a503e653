import { MemdeskError } from '../../shared/errors.ts';
import type { Pair } from '../../shared/rows.ts';
import type { MessageFilter } from '../store/messages.ts';
import type { FactScope } from './fact-corpus.ts';

/** An agent, and who will read what it is told. */
export interface Requester {
  agentId: string;
  /** `nobody` is a group chat, or someone with no trusted identity. */
  audience: { kind: 'owner' } | { kind: 'person'; peerId: string } | { kind: 'nobody' };
}

const HOW_TO_LIFT =
  'The owner can lift this in a private chat, once they are marked as owner on their page in the Memdesk dashboard.';

/** The one rule for what a request may see: the agent's own memory, of a subject that its audience may hear about. */
export function visiblePair({ agentId, audience }: Requester, subjectId: string | undefined): Pair | null {
  const mayHear = audience.kind === 'owner' || (audience.kind === 'person' && audience.peerId === subjectId);
  return mayHear && subjectId !== undefined ? { subject_peer_id: subjectId, observer_peer_id: agentId } : null;
}

/** A pair's active facts as a search may use them. Their evidence counts only as far as `visibleMessages` shows it. */
export function visibleFacts(requester: Requester, pair: Pair): FactScope {
  return { ...pair, status: 'active', evidence: requester.audience.kind === 'owner' ? 'all' : 'by subject' };
}

/** The same for messages: the agent's own conversations, and of those a person hears only their own words. */
export function visibleMessages({ agentId, audience }: Requester): MessageFilter | null {
  if (audience.kind === 'nobody') return null;
  return { heard_by: agentId, peer_id: audience.kind === 'person' ? audience.peerId : undefined };
}

/** The same words whatever was asked for, so that a refusal does not show whether it exists. */
export function refusal({ audience }: Requester): MemdeskError {
  const rule =
    audience.kind === 'person'
      ? "In this chat, only this person's own memory is available."
      : 'Memory is not available in a group chat, or to an account that is unknown or not verified.';
  return new MemdeskError('forbidden', `${rule} ${HOW_TO_LIFT}`);
}
