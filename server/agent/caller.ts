import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { CODING_HOST_IDS, isCodingHost } from '../../shared/coding-hosts.ts';
import type { Requester } from '../recall/visibility.ts';
import { mergeChange } from '../review/edits-in-place.ts';
import { accountPeerId, agentPeerId, LOCAL_ACCOUNT, localUserId } from '../review/identity/accounts.ts';
import { plainIdOf } from '../review/identity/standing.ts';
import { takeOverUserAlias } from '../review/identity/user-alias.ts';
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
import { getSetting } from '../store/tables/settings.ts';
import { identify, type Speaker } from './capture.ts';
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
  /** `cron`, `subagent` and the like, from hosts that tell. */
  agent_context: optional,
  /** `local` for a scheduled job that is known to report to no chat. */
  delivery: optional,
  user_id: optional,
  user_name: optional,
  /** A peer that the host names outright, for a local client. */
  user_peer: optional,
  /** Who wrote this turn, from hosts that tell. */
  author_id: optional,
  author_name: optional,
  chat_id: optional,
  chat_type: optional,
  session_title: optional,
  hermes_home: optional,
  /** The agent's running instance, which holds its claims. */
  instance: optional,
  /** A folder in the repository that the agent works in. */
  repo: optional,
});
export type Conversation = z.infer<typeof conversationSchema> & {
  /** The call is known to be part of the answer to the session's last prompt, which a hook has stored. */
  is_in_turn?: boolean;
};

export interface Caller extends Requester {
  agent: Speaker;
  /** Whom the turn is credited to: a person, or the chat itself if its author is unknown. */
  user: Speaker;
  session: SessionDetails;
  /** For history and the queue, such as `telegram` or `cron`. */
  via: string;
  /** A scheduled job or a subagent, whose prompts are not a person's words. */
  isUnattended: boolean;
  hermesHome: string | undefined;
  holderId: string;
  isInStoredTurn: boolean;
}

const THIS_PROCESS = randomUUID();
export const LOCAL_PLATFORMS = ['cli', 'tui', 'desktop', 'acp', 'mcp', 'chat', ...CODING_HOST_IDS];
const UNATTENDED = ['cron', 'subagent', 'flush'];
const PRIVATE_CHATS = ['dm', 'direct', 'private'];

/** Whether a conversation's tool calls come through `memdesk mcp`. */
export function isMcp(platform: string): boolean {
  return platform === 'mcp' || isCodingHost(platform);
}

function localUser(store: Store, { user_peer }: Conversation): Speaker {
  if (user_peer) return { id: resolvePeer(store, user_peer)?.id ?? user_peer, display_name: user_peer, kind: 'human' };
  return { id: localUserId(store), display_name: 'default', kind: 'human', alias: LOCAL_ACCOUNT, verified: true };
}

function accountUser(store: Store, platform: string, id: string, name = id): Speaker {
  return {
    id: accountPeerId(store, platform, id),
    display_name: name,
    kind: 'human',
    alias: `${platform}:${id}`,
    verified: true,
  };
}

/** Hermes names a run's session after its job. */
function isTrustedJob(store: Store, { session_id }: Conversation): boolean {
  const ids = getSetting(store, 'jobs.trusted').match(/[^\s,]+/g) ?? [];
  return ids.some((id) => session_id.startsWith(`cron_${id}_`));
}

/** Only the platform's own account id says who someone is. A display name never does. */
function whoIsThere(
  store: Store,
  conversation: Conversation,
  unattended: string | undefined,
): Pick<Caller, 'user' | 'audience'> {
  const { platform, user_id, author_id, chat_type, chat_id } = conversation;
  const isLocal = LOCAL_PLATFORMS.includes(platform);
  if (isLocal || unattended === 'cron' || (unattended && !user_id)) {
    const user =
      user_id && user_id !== 'default'
        ? accountUser(store, platform, user_id, conversation.user_name)
        : localUser(store, conversation);
    if (unattended !== 'cron') return { user, audience: { kind: isLocal ? 'owner' : 'nobody' } };
    // A job may deliver to several chats, and Hermes tells only the first, so not even the owner's own chat is proof.
    const isPrivate = conversation.delivery === 'local' || isTrustedJob(store, conversation);
    return { user, audience: isPrivate ? { kind: 'owner' } : { kind: 'nobody', isJob: true } };
  }
  const isShared = chat_type !== undefined && !PRIVATE_CHATS.includes(chat_type);
  // In a shared chat, `user_id` is only whoever spoke first.
  const accountId = author_id ?? (isShared ? undefined : user_id);
  if (accountId === undefined) {
    const chat = chat_id ?? 'unattributed';
    const user: Speaker = {
      id: accountPeerId(store, platform, `group-${chat}`),
      display_name: `${platform} group ${chat}`,
      kind: 'group',
    };
    return { user, audience: { kind: 'nobody' } };
  }
  const user = accountUser(store, platform, accountId, author_id ? conversation.author_name : conversation.user_name);
  if (isShared) return { user, audience: { kind: 'nobody' } };
  return { user, audience: privateAudience(store, user) };
}

/** An unverified account that claims to be someone known by another account hears nothing until a person confirms it. */
function privateAudience(store: Store, { id, alias }: Speaker): Caller['audience'] {
  const { owner } = marksOf(store, id);
  const accounts = aliasesOf(store, id).filter((account) => account.alias.includes(':'));
  const isVerified = accounts.some((account) => account.alias === alias && account.verified);
  if (!isVerified && (owner || accounts.some(({ verified }) => verified))) return { kind: 'nobody' };
  return owner ? { kind: 'owner' } : { kind: 'person', peerId: id };
}

/** Works out who is talking to whom. It only reads, so the peers that it names may not exist yet. */
export function callerOf(store: Store, conversation: Conversation): Caller {
  const { session_id, platform, agent, agent_context = '', user_id, session_title } = conversation;
  const unattended = [platform, agent_context].find((name) => UNATTENDED.includes(name));
  const agentId = agentPeerId(store, agent);
  return {
    agentId,
    agent: { id: agentId, display_name: agent, kind: 'ai' },
    ...whoIsThere(store, conversation, unattended),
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
  const { agent, user, isUnattended } = caller;
  identify(store, agent, null);
  if (isUnattended) return;
  if (caller.hermesHome) noteHermesHome(store, agent.id, caller.hermesHome);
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
