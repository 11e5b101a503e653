import { LIMITS } from '../../shared/limits.ts';
import type { Peer } from '../../shared/schemas/rows.ts';
import { shorten } from '../../shared/text/text.ts';
import type { Speaker } from '../review/identity/whose-turn.ts';
import type { Store } from '../store/store.ts';
import { appendMessage } from '../store/tables/messages.ts';
import { appendAlias, appendPeer, getAlias, resolvePeer } from '../store/tables/peers.ts';
import { type SessionDetails, touchSession } from '../store/tables/sessions.ts';

export interface CapturedMessage {
  session: SessionDetails;
  speaker: Speaker;
  content: string;
  /** When it was said, if not now. */
  at?: string;
}

const CUT_MARKER = ' [cut: the message was longer than 1 MB]';

/** Appends a message, and its session and speaker if they are new. Returns the message's id. */
export function captureMessage(store: Store, message: CapturedMessage): number {
  return store.write(() => {
    touchSession(store, message.session);
    return appendSpeech(store, message);
  });
}

/** The same inside a write, for a session that is already stored. */
export function appendSpeech(store: Store, { session, speaker, content, at }: CapturedMessage): number {
  const peer = identify(store, speaker, session.platform ?? null);
  const role = speaker.kind === 'ai' || peer.kind === 'ai' ? 'assistant' : 'user';
  return appendMessage(
    store,
    { session_id: session.id, peer_id: peer.id, role, content: withinLimit(content) },
    speaker.alias,
    at,
  );
}

/** The speaker's peer, which is stored first if it is new, as is its alias. */
export function identify(store: Store, speaker: Speaker, platform: string | null): Pick<Peer, 'id' | 'kind'> {
  const { alias, verified } = speaker;
  const known = (alias && resolvePeer(store, alias)) || resolvePeer(store, speaker.id);
  if (!known) appendPeer(store, speaker);
  const peer = known ?? speaker;
  if (alias && !getAlias(store, alias)) {
    appendAlias(store, { alias, peer_id: peer.id, source: platform, verified: verified ? 1 : 0 });
  }
  return peer;
}

export function withinLimit(content: string): string {
  if (content.length <= LIMITS.messageCharacters) return content;
  return shorten(content, LIMITS.messageCharacters - CUT_MARKER.length) + CUT_MARKER;
}
