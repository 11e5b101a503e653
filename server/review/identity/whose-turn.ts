import { CODING_HOST_IDS } from '../../../shared/coding-hosts.ts';
import type { Peer } from '../../../shared/schemas/rows.ts';
import { namesIn } from '../../../shared/schemas/settings.ts';
import type { Requester } from '../../recall/visibility.ts';
import type { Store } from '../../store/store.ts';
import { aliasesOf, marksOf, resolvePeer } from '../../store/tables/peers.ts';
import { getSetting } from '../../store/tables/settings.ts';
import { accountPeerId, LOCAL_ACCOUNT, LOCAL_NAME, localUserId, soleOwnerId } from './accounts.ts';
import { isOwnersPlatform, platformName } from './platforms.ts';

// The one place that says whose turn it is and who may hear the answer, for live turns and for imported ones.
// It only reads, so the peers that it names may not exist yet. `null` stands for a store that does not exist yet.

export interface Speaker extends Pick<Peer, 'id' | 'display_name' | 'kind'> {
  /** The account that sent the message, such as `telegram:1001`. If it is known, it decides who spoke. */
  alias?: string;
  /** Whether a first-seen alias is known to be this peer's. */
  verified?: boolean;
}

/** What a host tells of where a turn comes from. */
export interface Origin {
  session_id: string;
  platform: string;
  /** `cron`, `subagent` and the like, from hosts that tell. */
  agent_context?: string | undefined;
  /** What started the run, such as `kanban`, if that is not the platform. */
  source?: string | undefined;
  /** `local` for a scheduled job that is known to report to no chat. */
  delivery?: string | undefined;
  /** The conversation's account. In a shared chat it is only whoever spoke first. */
  user_id?: string | undefined;
  user_name?: string | undefined;
  /** A peer that the host names outright, for a local client. */
  user_peer?: string | undefined;
  /** Who wrote this turn, from hosts that tell. */
  author_id?: string | undefined;
  author_name?: string | undefined;
  author_is_bot?: boolean | undefined;
  chat_id?: string | undefined;
  chat_type?: string | undefined;
}

export interface WhoseTurn {
  /** Whom the turn is credited to: its author, or the chat itself if that is unknown. */
  user: Speaker;
  audience: Requester['audience'];
  /** The kind of run, if its prompts are not a person's words. */
  unattended?: string | undefined;
  /** The author has written into a conversation that may be someone else's. */
  isGuest?: boolean;
}

const LOCAL_PLATFORMS = ['cli', 'tui', 'desktop', 'acp', 'mcp', 'chat', ...CODING_HOST_IDS];
const UNATTENDED = ['cron', 'subagent', 'flush', 'kanban', 'tool'];
const PRIVATE_CHATS = ['', 'dm', 'direct', 'private'];
/** Hermes gives another profile's messages an id that begins so, on any platform. */
const OTHER_PROFILE = 'bot:';

const OWNER = { kind: 'owner' } as const;
const NOBODY = { kind: 'nobody' } as const;

export const isUnattendedRun = (name: string | undefined): boolean => UNATTENDED.includes(name ?? '');
export const isSharedChat = (type: string | undefined): boolean => !PRIVATE_CHATS.includes(type ?? '');

/** Whether whoever writes there without an account is the owner. */
export function isOwnersPlace(store: Store, platform: string): boolean {
  return LOCAL_PLATFORMS.includes(platform) || isOwnersPlatform(store, platform);
}

function localUser(store: Store | null, { user_peer }: Origin): Speaker {
  if (!user_peer)
    return { id: localUserId(store), display_name: LOCAL_NAME, kind: 'human', alias: LOCAL_ACCOUNT, verified: true };
  return { id: (store && resolvePeer(store, user_peer)?.id) ?? user_peer, display_name: user_peer, kind: 'human' };
}

function accountUser(store: Store | null, platform: string, id: string, name = id, isBot = false): Speaker {
  const kind = isBot ? 'ai' : 'human';
  return {
    id: accountPeerId(store, platform, id),
    display_name: name,
    kind,
    alias: `${platform}:${id}`,
    verified: true,
  };
}

function chatItself(store: Store | null, { platform, chat_id = 'unattributed' }: Origin): Speaker {
  const id = accountPeerId(store, platform, `group-${chat_id}`);
  return { id, display_name: `${platform} group ${chat_id}`, kind: 'group' };
}

/** An unverified account that claims to be someone known by another account hears nothing until a person confirms it. */
function privateAudience(store: Store | null, { id, alias }: Speaker): WhoseTurn['audience'] {
  if (!store) return NOBODY;
  const { owner } = marksOf(store, id);
  const accounts = aliasesOf(store, id).filter((account) => account.alias.includes(':'));
  const isVerified = accounts.some((account) => account.alias === alias && account.verified);
  if (!isVerified && (owner || accounts.some(({ verified }) => verified))) return NOBODY;
  return owner ? OWNER : { kind: 'person', peerId: id };
}

/** Hermes names a run's session after its job. */
function isTrustedJob(store: Store | null, { session_id }: Origin): boolean {
  const ids = store ? namesIn(getSetting(store, 'jobs.trusted')) : [];
  return ids.some((id) => session_id.startsWith(`cron_${id}_`));
}

/** Someone whom the host names as the turn's author. Only an id says who that is: a display name never does. */
function authorOf(store: Store | null, origin: Origin): Speaker | undefined {
  const { platform, author_id: id, author_name, author_is_bot = false } = origin;
  const isLocal = LOCAL_PLATFORMS.includes(platform);
  if (id === undefined)
    return author_is_bot ? { id: `${platform}-bots`, display_name: `Bots on ${platform}`, kind: 'ai' } : undefined;
  const isProfile = id.startsWith(OTHER_PROFILE);
  // On this machine it is one profile whichever way it comes. Elsewhere anyone could take such an id.
  if (isProfile && isLocal) return accountUser(store, 'bot', id.slice(OTHER_PROFILE.length), author_name, true);
  const isLocalUser = isLocal && !author_is_bot && id === (origin.user_id ?? 'default');
  return isLocalUser ? undefined : accountUser(store, platform, id, author_name, author_is_bot || isProfile);
}

function onThisMachine(store: Store | null, origin: Origin): Speaker {
  const { platform, user_id = 'default', user_name } = origin;
  return user_id === 'default' ? localUser(store, origin) : accountUser(store, platform, user_id, user_name);
}

/** Hermes' API server names nobody, and its one key may serve many people. */
function withNoSender(store: Store | null, origin: Origin): WhoseTurn {
  const { platform } = origin;
  if (!store || !isOwnersPlatform(store, platform))
    return { user: chatItself(store, origin), audience: { ...NOBODY, unknownPlatform: platformName(platform) } };
  const id = soleOwnerId(store);
  return { user: id ? { id, display_name: id, kind: 'human' } : localUser(store, origin), audience: OWNER };
}

export function whoseTurn(store: Store | null, origin: Origin): WhoseTurn {
  const { platform, user_id, user_name } = origin;
  const isLocal = LOCAL_PLATFORMS.includes(platform);
  // A gateway may have inherited its source from whatever started it.
  const unattended = [platform, origin.agent_context, isLocal ? origin.source : undefined].find(isUnattendedRun);
  if (unattended === 'cron') {
    // A job may deliver to several chats, and Hermes tells only the first, so not even the owner's own chat is proof.
    const isPrivate = origin.delivery === 'local' || isTrustedJob(store, origin);
    return { user: onThisMachine(store, origin), audience: isPrivate ? OWNER : { ...NOBODY, isJob: true }, unattended };
  }
  const author = authorOf(store, origin);
  if (!author && isLocal) return { user: onThisMachine(store, origin), audience: OWNER, unattended };
  if (unattended && !author && !user_id) return { user: localUser(store, origin), audience: NOBODY, unattended };
  if (isSharedChat(origin.chat_type))
    return { user: author ?? chatItself(store, origin), audience: NOBODY, unattended };
  const user = author ?? (user_id === undefined ? undefined : accountUser(store, platform, user_id, user_name));
  if (!user) return withNoSender(store, origin);
  return {
    user,
    audience: user.alias ? privateAudience(store, user) : NOBODY,
    unattended,
    isGuest: isLocal || user.kind === 'ai',
  };
}
