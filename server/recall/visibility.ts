import { MemdeskError } from '../../shared/errors.ts';
import type { Pair } from '../../shared/schemas/rows.ts';
import { FOR_GROUPS, GLOBAL, shareOf } from '../../shared/schemas/sharing.ts';
import { cached } from '../store/cached.ts';
import type { Store } from '../store/store.ts';
import { factMatches } from '../store/tables/facts.ts';
import { countGrants, factsSharedWith, type Reader } from '../store/tables/grants.ts';
import type { MessageFilter } from '../store/tables/messages.ts';
import { teamsOf } from '../store/tables/teams.ts';
import type { Held } from '../store/tables/validity.ts';
import type { Scope } from './scope.ts';
import type { SearchedFacts } from './search/fact-corpus.ts';

/** An agent, and who will read what it is told. */
export interface Requester {
  agentId: string;
  /** `nobody` is a group chat, someone with no trusted identity, or a scheduled job that may report to either. */
  audience:
    | { kind: 'owner' }
    | { kind: 'person'; peerId: string }
    | { kind: 'nobody'; isJob?: true; unknownPlatform?: string };
  /** The repository that the agent works in. */
  repoId?: string | undefined;
}

const EVIDENCE = { owner: 'all', person: 'by subject', nobody: 'none' } as const;

const HOW_TO_LIFT =
  'The owner can lift this in a private chat, once they are marked as owner on their page in the Memdesk dashboard.';

const FOR_A_JOB =
  'This scheduled job may report to a group, so it gets only facts that are marked as fit for groups. The owner can lift this by having the job deliver locally (after running "memdesk install-shim" again), or by adding its id to the setting jobs.trusted.';

function withoutSender(platform: string): string {
  return `${platform} does not say who is writing, so nothing can be saved from it, and it gets only facts that are marked as fit for groups. If only the owner uses it, they can lift this in the Memdesk dashboard, or by adding ${platform} to the setting owner.platforms.`;
}

/** The agent's own card and facts about a subject, if its audience may hear about that subject. */
export function visiblePair({ agentId, audience }: Requester, subjectId: string | undefined): Pair | null {
  const mayHear = audience.kind === 'owner' || (audience.kind === 'person' && audience.peerId === subjectId);
  return mayHear && subjectId !== undefined ? { subject_peer_id: subjectId, observer_peer_id: agentId } : null;
}

/** The repository whose sources and notes the request may read. They are the owner's, like any other subject. */
export function visibleRepoId({ audience, repoId }: Requester): string | undefined {
  return audience.kind === 'owner' ? repoId : undefined;
}

/** A share that no fact has is left out, which spares every search a look for it. */
const sharesReaching = cached('memory changes', (store, agentId: string): string[] =>
  [GLOBAL, shareOf('agent', agentId), ...teamsOf(store, agentId)].filter((share) => countGrants(store, [share]) > 0),
);

export type VisibleFacts = SearchedFacts & { reader: Reader; held: Held };

/**
 * The one rule for which facts a request may see, or `null` for none: the agent's own and those shared with it,
 * about a subject that its audience may hear about. Evidence counts only as far as `visibleMessages` shows it.
 */
export function visibleFacts(
  store: Store,
  { requester, held }: Scope<Requester>,
  subjectId: string | undefined,
): VisibleFacts | null {
  const { agentId, audience } = requester;
  const subject_id = visiblePair(requester, subjectId)?.subject_peer_id ?? null;
  const repoId = visibleRepoId(requester);
  const reader = {
    agent_id: agentId,
    subject_id,
    shares: sharesReaching(store, agentId),
    repo: repoId ? shareOf('repo', repoId) : null,
  };
  if (subject_id === null && (audience.kind !== 'nobody' || !hasFactsForGroups(store, reader))) return null;
  return { held, reader, evidence: EVIDENCE[audience.kind] };
}

const hasFactsForGroups = cached('memory changes', (store, reader: Reader): boolean =>
  factsSharedWith(store, FOR_GROUPS).some((id) => factMatches(store, id, { reader })),
);

export function isVisible(store: Store, visible: VisibleFacts | null, factId: string): boolean {
  return visible !== null && factMatches(store, factId, visible);
}

/** An agent in a private chat with the owner, which is when it may read the most. */
export function withOwner(agentId: string): Requester {
  return { agentId, audience: { kind: 'owner' } };
}

/** The same for messages: the agent's own conversations, and of those a person hears only their own words. */
export function visibleMessages({ requester }: Scope): MessageFilter | null {
  if (!requester) return {};
  const { agentId, audience } = requester;
  if (audience.kind === 'nobody') return null;
  return { heard_by: agentId, peer_id: audience.kind === 'person' ? audience.peerId : undefined };
}

/** The same words whatever was asked for, so that a refusal does not show whether it exists. */
export function refusal({ audience }: Requester): MemdeskError {
  if (audience.kind === 'nobody' && audience.isJob) return new MemdeskError('forbidden', FOR_A_JOB);
  if (audience.kind === 'nobody' && audience.unknownPlatform)
    return new MemdeskError('forbidden', withoutSender(audience.unknownPlatform));
  const rule =
    audience.kind === 'person'
      ? "In this chat, only this person's own memory is available."
      : 'Memory is not available in a group chat, or to an account that is unknown or not verified, apart from facts that are marked as fit for groups.';
  return new MemdeskError('forbidden', `${rule} ${HOW_TO_LIFT}`);
}
