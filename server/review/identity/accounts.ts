import { HOSTS, isCodingHost } from '../../../shared/coding-hosts.ts';
import type { Peer } from '../../../shared/schemas/rows.ts';
import type { Store } from '../../store/store.ts';
import { hermesHomeOf } from '../../store/tables/memos.ts';
import { aliasesOf, getAlias, getPeer, marksOf, ownerIds, resolvePeer } from '../../store/tables/peers.ts';
import { distinctIdOf, metadataOf, plainIdOf, sanitisedId, standingOf } from './standing.ts';

// Which peer an account or an agent is. These only read; `null` stands for a store that does not exist yet.

/** The account of whoever sits at the terminal. */
export const LOCAL_ACCOUNT = 'cli:default';
export const LOCAL_NAME = 'User';
export const MARKDOWN_SOURCE = 'hermes-markdown';
export const MARKDOWN_ALIAS_SOURCE = 'hermes-markdown-import';

/** The peer that a Markdown import made under its default id, or else the one that it gave the role's alias. */
function importedFromMarkdown(store: Store, defaultId: string, role: 'user' | 'ai'): string | undefined {
  const peer = getPeer(store, defaultId);
  if (peer && metadataOf(peer).source === MARKDOWN_SOURCE) return peer.id;
  const alias = getAlias(store, role);
  return alias?.source === MARKDOWN_ALIAS_SOURCE ? alias.peer_id : undefined;
}

/** Whether another account already gave its name to the peer with this id. */
function isTaken(store: Store, id: string): boolean {
  const holder = resolvePeer(store, id);
  const aliases = holder ? aliasesOf(store, holder.id) : [];
  return aliases.some(({ alias }) => alias.includes(':') && plainIdOf(alias) === id);
}

/** The account's peer, or the id for a new one. Two accounts never get the same new id. */
export function accountPeerId(store: Store | null, platform: string, userId: string): string {
  const account = `${platform}:${userId}`;
  const known = store && resolvePeer(store, account);
  if (known) return known.id;
  const id = plainIdOf(account);
  const couldCollide = id !== `${platform}-${userId}` || (store !== null && isTaken(store, id));
  return couldCollide ? distinctIdOf(account) : id;
}

export function soleOwnerId(store: Store): string | undefined {
  const [id, another] = ownerIds(store);
  return another === undefined ? id : undefined;
}

/** The person at the terminal. An owner who has only ever written from a chat is not a second person there. */
export function localUserId(store: Store | null): string {
  const known =
    store &&
    (resolvePeer(store, LOCAL_ACCOUNT)?.id ?? importedFromMarkdown(store, 'user', 'user') ?? soleOwnerId(store));
  return known ?? plainIdOf(LOCAL_ACCOUNT);
}

/** What a new agent is called until a person names it. */
export function agentName(identity: string): string {
  if (isCodingHost(identity)) return HOSTS[identity];
  return identity === 'default' ? HOSTS.hermes : identity;
}

/** The agent that Hermes calls `identity`, which is its profile's name. */
export function agentPeerId(store: Store | null, identity: string): string {
  const known = store && resolvePeer(store, identity)?.id;
  const imported = store && identity === 'default' ? importedFromMarkdown(store, 'assistant', 'ai') : undefined;
  return known ?? imported ?? sanitisedId(identity);
}

/** The agent that a coding host runs as. A Claude Code that was connected as `claude` keeps that memory. */
export function codingAgentPeer(store: Store | null, name: 'claude-code' | 'codex' | 'gemini'): string {
  const isNew = store && name === 'claude-code' && !resolvePeer(store, name);
  const earlier = isNew ? resolvePeer(store, 'claude') : undefined;
  return store && earlier?.kind === 'ai' && !hermesHomeOf(store, earlier.id) ? earlier.id : agentPeerId(store, name);
}

export function isOwnerOrLocal(store: Store, peerId: string): boolean {
  return marksOf(store, peerId).owner || peerId === localUserId(store);
}

/** The peer that an import means. An agent gives `user` to whoever writes to it first, and that may be a stranger. */
export function importedPeer(store: Store, name: string): Peer | undefined {
  const peer = resolvePeer(store, name);
  const isRole = peer?.id !== name && name === 'user' && getAlias(store, name)?.source === 'builtin';
  return peer && isRole && standingOf(store, peer).provisional ? undefined : peer;
}
