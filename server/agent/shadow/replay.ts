import { MemdeskError } from '../../../shared/errors.ts';
import type { Message } from '../../../shared/schemas/rows.ts';
import type { ShadowRecord } from '../../../shared/schemas/shadow.ts';
import { quoted } from '../../../shared/text/text.ts';
import { speechIn } from '../../importers/conversation-text.ts';
import { type Requester, visiblePair } from '../../recall/visibility.ts';
import type { Store } from '../../store/store.ts';
import { listMessages, type MessageFilter } from '../../store/tables/messages.ts';
import { getPeer, marksOf, resolvePeer } from '../../store/tables/peers.ts';
import { participantsOf } from '../../store/tables/sessions.ts';
import { optionalPeerId, requireSession } from '../../store/tables/unknown-names.ts';
import { isAcknowledgement } from '../turn-log.ts';
import { compareTurn, type ShadowTurn } from './compare.ts';

export interface Replay {
  peer?: string | undefined;
  observer?: string | undefined;
  session?: string | undefined;
  /** How many of the latest turns; negative for all. */
  limit: number;
}

const PAGE_SIZE = 500;

function* latestFirst(store: Store, filter: MessageFilter): Generator<Message> {
  let cursor: string | undefined;
  do {
    const page = listMessages(store, filter, 'desc', { limit: PAGE_SIZE, cursor });
    yield* page.items;
    cursor = page.next ?? undefined;
  } while (cursor);
}

/** The store does not keep the kind of chat, so a session with several people counts as a group. */
function requesterOf(store: Store, { session_id, peer_id }: Message, observerId: string | undefined): Requester {
  const members = participantsOf(store, session_id);
  const agentId = observerId ?? members.find(({ kind }) => kind === 'ai')?.peer_id ?? resolvePeer(store, 'ai')?.id;
  if (agentId === undefined)
    throw new MemdeskError(
      'invalid',
      `No agent took part in the session ${quoted(session_id)}. Name one with --observer.`,
    );
  const isGroup =
    members.filter(({ kind }) => kind === 'human').length > 1 || getPeer(store, peer_id)?.kind === 'group';
  if (isGroup) return { agentId, audience: { kind: 'nobody' } };
  return { agentId, audience: marksOf(store, peer_id).owner ? { kind: 'owner' } : { kind: 'person', peerId: peer_id } };
}

/** `null` for a message that would get no context. */
function turnOf(store: Store, message: Message, observerId: string | undefined): ShadowTurn | null {
  const query = speechIn(message.content);
  if (message.role !== 'user' || isAcknowledgement(query)) return null;
  const requester = requesterOf(store, message, observerId);
  const pair = visiblePair(requester, message.peer_id);
  return (
    pair && { timestamp: message.created_at, phase: 'replay', query, session_id: message.session_id, requester, pair }
  );
}

/** The log that shadow mode would write if the stored messages were sent again now. Oldest first. */
export function replayTurns(store: Store, replay: Replay, entries: readonly string[]): ShadowRecord[] {
  const filter = {
    peer_id: optionalPeerId(store, replay.peer),
    heard_by: optionalPeerId(store, replay.observer),
    session_id: replay.session ? requireSession(store, replay.session).id : undefined,
  };
  const turns: ShadowTurn[] = [];
  for (const message of latestFirst(store, filter)) {
    if (turns.length === replay.limit) break;
    const turn = turnOf(store, message, filter.heard_by);
    if (turn) turns.push(turn);
  }
  return turns.toReversed().map((turn) => compareTurn(store, turn, entries));
}
