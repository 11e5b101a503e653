import type { ImportLists, ImportRow } from '../../../shared/schemas/imports.ts';
import { accountPeerId, agentPeerId, LOCAL_ACCOUNT, localUserId } from '../../review/identity/accounts.ts';
import type { Store } from '../../store/store.ts';
import { isSharedChat } from './conversations.ts';
import { objectIn, type SessionRow } from './state-db.ts';

export const SESSIONS_SOURCE = 'hermes-sessions';

export interface Speaker extends Pick<ImportLists, 'aliases'> {
  peer: ImportRow<'peers'>;
}

/** The ways to talk to Hermes on its own machine. */
const LOCAL_PLATFORMS = new Set(['cli', 'tui', 'desktop', 'acp']);

function speaker(peer: Omit<ImportRow<'peers'>, 'metadata'>, account?: string): Speaker {
  const alias = { peer_id: peer.id, source: SESSIONS_SOURCE, confidence: 1, verified: account === LOCAL_ACCOUNT };
  return {
    peer: { ...peer, metadata: { source: SESSIONS_SOURCE } },
    aliases: account ? [{ alias: account, ...alias }] : [],
  };
}

export function agentOf(store: Store | null, profile: string, named?: string): Speaker {
  return speaker({ id: named ?? agentPeerId(store, profile), display_name: named ?? profile, kind: 'ai' });
}

/** Who the session's `user` messages are from. Hermes records no author for each, so a shared chat speaks as a group. */
export function userOf(store: Store | null, session: SessionRow, namedLocalUser?: string): Speaker {
  const { source: platform, user_id } = session;
  if (isSharedChat(session)) {
    const chat = session.chat_id ?? session.id;
    const id = accountPeerId(store, platform, `group-${chat}`);
    return speaker({ id, display_name: session.display_name || `${platform} group ${chat}`, kind: 'group' });
  }
  if (!user_id && LOCAL_PLATFORMS.has(platform)) {
    const id = namedLocalUser ?? localUserId(store);
    return speaker({ id, display_name: namedLocalUser ?? 'User', kind: 'human' }, LOCAL_ACCOUNT);
  }
  const userId = user_id || 'default';
  const { user_name } = objectIn(session.origin_json);
  const display_name = typeof user_name === 'string' && user_name ? user_name : user_id || `${platform} user`;
  return speaker({ id: accountPeerId(store, platform, userId), display_name, kind: 'human' }, `${platform}:${userId}`);
}
