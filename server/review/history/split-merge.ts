import type { Fact, Message } from '../../../shared/schemas/rows.ts';
import { plural } from '../../../shared/text/text.ts';
import { contentsOf, type StoredEntry } from '../../store/ledger/history.ts';
import { factBefore, isRepointing, type Journal, type RowWrite } from '../../store/ledger/journal.ts';
import { hasDependants } from '../../store/ledger/references.ts';
import { getRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { factsCiting } from '../../store/tables/citations.ts';
import { getMessage, messagesSentThrough } from '../../store/tables/messages.ts';
import { getAlias } from '../../store/tables/peers.ts';
import { foldInto } from '../ops/merge.ts';

interface Move {
  from: string;
  to: string;
}

const hasSpoken = (store: Store, sessionId: string, peerId: string): boolean =>
  hasDependants(store, { table: 'session_peers', key: [sessionId, peerId] });

/** A message with no known alias stays where it is. Returns the others as they were, each with its new peer. */
function returnMessages(journal: Journal, reverted: readonly RowWrite[], afterId: number): (Message & Move)[] {
  const { store } = journal;
  return reverted.flatMap(({ table, key, after }) => {
    const alias = table === 'peer_aliases' ? getAlias(store, String(key[0])) : undefined;
    if (!alias || !after || alias.peer_id === after.peer_id) return [];
    const sent = messagesSentThrough(store, [alias.alias], afterId).filter(({ peer_id }) => peer_id === after.peer_id);
    for (const { id, peer_id } of sent) journal.repointOne('messages', [id], { peer_id }, { peer_id: alias.peer_id });
    return sent.map((message) => ({ ...message, from: message.peer_id, to: alias.peer_id }));
  });
}

/** The peer who gets a message joins its session. The other leaves, if such messages were all that made it a member. */
function returnMemberships(journal: Journal, messages: readonly (Message & Move)[], since: string): void {
  const { store } = journal;
  for (const { session_id, from, to, role, created_at } of messages) {
    if (!getRow(store, 'session_peers', [session_id, to])) {
      const member = { session_id, peer_id: to, role: role === 'assistant' ? 'assistant' : 'participant' };
      journal.insert('session_peers', { ...member, joined_at: created_at });
    }
    const joinedAt = getRow(store, 'session_peers', [session_id, from])?.joined_at;
    if (typeof joinedAt === 'string' && joinedAt >= since && !hasSpoken(store, session_id, from))
      journal.remove('session_peers', [session_id, from]);
  }
}

/** The peer who now has all the messages that a fact rests on. An agent's reply goes with those that it answers. */
function heirOf(store: Store, fact: Fact, moves: ReadonlyMap<number, Move>): string | undefined {
  const heirs = fact.evidence_message_ids.flatMap((id) => {
    const move = moves.get(id);
    if (move) return move.from === fact.subject_peer_id ? move.to : null;
    const message = getMessage(store, id);
    const isReply = message?.role === 'assistant' && !hasSpoken(store, message.session_id, fact.subject_peer_id);
    return !message || isReply ? [] : null;
  });
  return new Set(heirs).size === 1 ? (heirs[0] ?? undefined) : undefined;
}

function returnFacts(journal: Journal, entry: StoredEntry, moves: ReadonlyMap<number, Move>, afterId: number): number {
  const { store } = journal;
  const isLater = ({ id, created_at, evidence_message_ids }: Fact): boolean =>
    created_at > entry.created_at ||
    evidence_message_ids.some((messageId) => messageId > afterId) ||
    !factBefore(store, id, entry.id);
  const leaving = factsCiting(store, [...moves.keys()]).flatMap((fact) => {
    const heir = heirOf(store, fact, moves);
    return heir !== undefined && isLater(fact) ? [{ fact, heir }] : [];
  });
  foldInto(
    journal,
    leaving.map(({ fact, heir }) => ({ ...fact, subject_peer_id: heir })),
  );
  for (const { fact, heir } of leaving)
    journal.repointOne('facts', [fact.id], { subject_peer_id: fact.subject_peer_id }, { subject_peer_id: heir });
  return leaving.length;
}

/**
 * After a merge or an alias move is undone, gives each message that arrived in between to the peer whose alias sent it,
 * and each fact from that time to the peer whose messages it rests on. Returns what moved, in words.
 */
export function splitLaterWork(journal: Journal, entry: StoredEntry, reverted: readonly RowWrite[]): string[] {
  const { lastMessageId } = contentsOf(journal.store, entry.id);
  const messages = returnMessages(journal, reverted, lastMessageId);
  returnMemberships(journal, messages, entry.created_at);

  const moves = new Map<number, Move>(messages.map((message) => [message.id, message]));
  for (const edit of reverted) {
    if (edit.table === 'messages' && isRepointing(edit))
      moves.set(Number(edit.key[0]), { from: String(edit.after?.peer_id), to: String(edit.before?.peer_id) });
  }
  const facts = moves.size > 0 ? returnFacts(journal, entry, moves, lastMessageId) : 0;

  const sent = messages.length;
  return [
    sent > 0 && `${plural(sent, 'later message')} went with the alias that sent ${sent === 1 ? 'it' : 'them'}.`,
    facts > 0 &&
      `${plural(facts, 'later fact')} went with the messages that ${facts === 1 ? 'it cites' : 'they cite'}.`,
  ].filter((note) => note !== false);
}
