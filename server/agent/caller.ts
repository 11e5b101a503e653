import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { isCodingHost } from '../../shared/coding-hosts.ts';
import type { Requester } from '../recall/visibility.ts';
import { mergeChange } from '../review/edits-in-place.ts';
import { agentName, agentPeerId } from '../review/identity/accounts.ts';
import { noteUnknownPlatform } from '../review/identity/platforms.ts';
import { plainIdOf } from '../review/identity/standing.ts';
import { takeOverUserAlias } from '../review/identity/user-alias.ts';
import { type Speaker, type WhoseTurn, whoseTurn } from '../review/identity/whose-turn.ts';
import { asRepeat } from '../review/proposals/repeats.ts';
import { submit } from '../review/submit.ts';
import type { Store } from '../store/store.ts';
import { noteHermesHome } from '../store/tables/memos.ts';
import {
  aliasesOf,
  appendAlias,
  distinctFrom,
  getAlias,
  getPeer,
  marksOf,
  resolvePeer,
} from '../store/tables/peers.ts';
import { getSession, type SessionDetails, touchSession } from '../store/tables/sessions.ts';
import { identify } from './capture.ts';
import { repoIdAt } from './repository.ts';
import { storable } from './storable.ts';

const optional = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((value) => String(value ?? '') || undefined);

/** What a host knows about the conversation that a call belongs to. It comes with every call, so no process holds state. */
export const conversationSchema = z.object({
  session_id: z.string().min(1),
  platform: optional.transform((platform) => platform ?? 'cli'),
  agent: optional.transform((agent) => agent ?? 'assistant'),
  agent_context: optional,
  source: optional,
  delivery: optional,
  user_id: optional,
  user_name: optional,
  user_peer: optional,
  author_id: optional,
  author_name: optional,
  author_is_bot: z.boolean().optional(),
  chat_id: optional,
  chat_type: optional,
  session_title: optional,
  hermes_home: optional,
  hermes_python: optional,
  /** The agent's running instance, which holds its claims. */
  instance: optional,
  /** A folder in the repository that the agent works in. */
  repo: optional,
});
export type Conversation = z.infer<typeof conversationSchema> & {
  /** The call is known to be part of the answer to the session's last prompt, which a hook has stored. */
  is_in_turn?: boolean;
};

export interface Caller extends Requester, Pick<WhoseTurn, 'user' | 'isGuest'> {
  agent: Speaker;
  session: SessionDetails;
  /** For history and the queue, such as `telegram` or `cron`. */
  via: string;
  /** A scheduled job, a kanban worker or a subagent, whose prompts are not a person's words. */
  isUnattended: boolean;
  hermesHome: string | undefined;
  holderId: string;
  isInStoredTurn: boolean;
}

const THIS_PROCESS = randomUUID();

/** Whether a conversation's tool calls come through `memdesk mcp`. */
export function isMcp(platform: string): boolean {
  return platform === 'mcp' || isCodingHost(platform);
}

/** Works out who is talking to whom. It only reads, so the peers that it names may not exist yet. */
export function callerOf(store: Store, conversation: Conversation): Caller {
  const { session_id, platform, agent, user_id, session_title } = conversation;
  const { unattended, ...who } = whoseTurn(store, conversation);
  const agentId = agentPeerId(store, agent);
  return {
    agentId,
    agent: { id: agentId, display_name: agentName(agent), kind: 'ai' },
    ...who,
    session: {
      id: session_id,
      platform,
      external_id: user_id ?? 'default',
      title: session_title && storable(store, session_title),
    },
    via: unattended ?? platform,
    isUnattended: unattended !== undefined,
    hermesHome: conversation.hermes_home,
    repoId: conversation.repo && repoIdAt(conversation.repo),
    holderId: conversation.instance ?? `${THIS_PROCESS} ${agentId}`,
    isInStoredTurn: conversation.is_in_turn ?? false,
  };
}

export function isEnrolled(store: Store, { agent, user, session, isUnattended }: Caller): boolean {
  const hasUser =
    isUnattended ||
    (getPeer(store, user.id) && getSession(store, session.id) && (!user.alias || getAlias(store, user.alias)));
  return Boolean(getPeer(store, agent.id) && hasUser);
}

/** Stores the caller's peers and session if they are new. What is already stored changes only by the write path. */
export function enrol(store: Store, caller: Caller): void {
  store.write(() => {
    enrolPeers(store, caller);
    if (!caller.isUnattended) touchSession(store, caller.session);
  });
}

/** Call it inside a write. */
export function enrolPeers(store: Store, caller: Caller): void {
  const { agent, user, audience, isUnattended } = caller;
  identify(store, agent, null);
  if (isUnattended) return;
  if (caller.hermesHome) noteHermesHome(store, agent.id, caller.hermesHome);
  if (audience.kind === 'nobody' && audience.unknownPlatform) noteUnknownPlatform(store, audience.unknownPlatform);
  identify(store, user, user.alias?.split(':')[0] ?? null);
  const roles = { ai: agent.id, ...(user.kind === 'human' && { user: user.id }) };
  for (const [alias, peer_id] of Object.entries(roles)) {
    if (!resolvePeer(store, alias)) appendAlias(store, { alias, peer_id, source: 'builtin', verified: 1 });
  }
  takeOverUserAlias(store, user.id, { actor: agent.id, via: caller.via });
  proposeMergingStray(store, caller);
}

/** When an account's alias has been moved, the peer that it first made may still hold memories. Merging is a person's call. */
function proposeMergingStray(store: Store, { user, agentId, via }: Caller): void {
  const stray = user.alias ? getPeer(store, plainIdOf(user.alias)) : undefined;
  if (
    !stray ||
    stray.id === user.id ||
    marksOf(store, stray.id).settled ||
    distinctFrom(store, user.id).includes(stray.id)
  )
    return;
  // It still has an account of its own, whose name merely reads the same.
  if (aliasesOf(store, stray.id).some(({ alias }) => alias.includes(':'))) return;
  const change = mergeChange(stray.id, user.id);
  const reason = `${user.alias} now belongs to ${user.id}, and ${stray.id} still holds what it said before.`;
  if (!asRepeat(store, change))
    submit(store, { type: 'peer-review', changes: [change], reason }, { actor: agentId, via }, 'propose');
}
