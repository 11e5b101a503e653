import type { ImportLists, ImportRow } from '../../../shared/schemas/imports.ts';
import { agentName, agentPeerId, LOCAL_ACCOUNT } from '../../review/identity/accounts.ts';
import { isSharedChat, whoseTurn } from '../../review/identity/whose-turn.ts';
import type { Store } from '../../store/store.ts';
import { chatTypeOf } from './conversations.ts';
import { objectIn, type SessionRow } from './state-db.ts';

export const SESSIONS_SOURCE = 'hermes-sessions';

export interface Speaker extends Pick<ImportLists, 'aliases'> {
  peer: ImportRow<'peers'>;
}

function speaker(peer: Omit<ImportRow<'peers'>, 'metadata'>, account?: string): Speaker {
  const alias = { peer_id: peer.id, source: SESSIONS_SOURCE, confidence: 1, verified: account === LOCAL_ACCOUNT };
  return {
    peer: { ...peer, metadata: { source: SESSIONS_SOURCE } },
    aliases: account ? [{ alias: account, ...alias }] : [],
  };
}

export function agentOf(store: Store | null, profile: string, named?: string): Speaker {
  return speaker({ id: named ?? agentPeerId(store, profile), display_name: named ?? agentName(profile), kind: 'ai' });
}

/** Who the session's `user` messages are from. Hermes records no author for each, so a shared chat speaks as a group. */
export function userOf(store: Store | null, session: SessionRow, namedLocalUser?: string): Speaker {
  const { user_name } = objectIn(session.origin_json);
  const chat_type = chatTypeOf(session);
  // A private chat is named after its person.
  const chatName = (!isSharedChat(chat_type) && session.display_name) || undefined;
  const { alias, id, kind, display_name } = whoseTurn(store, {
    session_id: session.id,
    platform: session.source,
    user_id: session.user_id || undefined,
    user_name: typeof user_name === 'string' && user_name ? user_name : chatName,
    chat_id: session.chat_id ?? (isSharedChat(chat_type) ? session.id : undefined),
    chat_type,
  }).user;
  if (alias === LOCAL_ACCOUNT)
    return speaker({ id: namedLocalUser ?? id, display_name: namedLocalUser ?? display_name, kind }, alias);
  return speaker({ id, display_name: (kind === 'group' && session.display_name) || display_name, kind }, alias);
}
