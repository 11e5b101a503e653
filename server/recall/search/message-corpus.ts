import type { Message } from '../../../shared/schemas/rows.ts';
import { messagesByRawWords } from '../../store/indexes/raw-words.ts';
import * as index from '../../store/indexes/term-index.ts';
import type { Store } from '../../store/store.ts';
import { factsCiting } from '../../store/tables/citations.ts';
import {
  getMessages,
  lastMessageId,
  type MessageFilter,
  messageIdsAmong,
  turnsAround,
} from '../../store/tables/messages.ts';
import { asItStands, zoneOf } from '../../store/tables/validity.ts';
import { termsOf } from '../text/analyse.ts';
import { peersNamed } from '../text/query.ts';
import { surroundings } from '../text/surroundings.ts';
import { searchTermsOf } from '../text/word-parts.ts';
import { type Candidate, type Corpus, MOST_UNINDEXED } from './corpus.ts';

function candidateOf(row: Message): Candidate<Message> {
  const own = searchTermsOf(String(row.content)).join(' ');
  return { row, peerId: row.peer_id, createdAt: String(row.created_at), fields: { own } };
}

/** `readable` is all that the requester may read, of which `filter` is the part to search. */
export function messageCorpus(store: Store, filter: MessageFilter, readable: MessageFilter = {}): Corpus<Message> {
  const span = index.spanOfMessages(store, filter);
  const isUnindexed = index.countUnindexedMessages(store) > MOST_UNINDEXED;
  return {
    size: lastMessageId(store),
    docsMatching: (match, limit, created) =>
      index.messageIdsMatching(store, match, { ...filter, created }, span, limit),
    present: () => ({ zone: zoneOf(store), now: store.now() }),
    span: () => span,
    evidenceMarks: [],
    admitter: () => (ids) => messageIdsAmong(store, ids, filter),
    load: (ids) => getMessages(store, ids).map(candidateOf),
    unindexed: isUnindexed ? null : index.unindexedMessages(store, filter, MOST_UNINDEXED).map(candidateOf),
    byRawWords: (words, limit) => messagesByRawWords(store, words, filter, limit).map(candidateOf),
    peersNamed: (words) => (filter.peer_id ? [] : peersNamed(store, words)),
    widen: (best) =>
      withCitingFacts(store, withNeighbours(store, best, readable), readable).filter(
        ({ peerId }) => peerId === (filter.peer_id ?? peerId),
      ),
  };
}

/** Each message and the two turns on either side of it, all with their surroundings. */
function withNeighbours(store: Store, best: Candidate<Message>[], readable: MessageFilter): Candidate<Message>[] {
  const found = new Map<number, Candidate<Message>>();
  const analysed = new Map<string, string>();
  for (const { row } of best) {
    const turns = turnsAround(store, row.id, 4).filter(({ peer_id }) => peer_id === (readable.peer_id ?? peer_id));
    const middle = turns.findIndex(({ id }) => id === row.id);
    for (const [at, turn] of turns.entries()) {
      if (Math.abs(at - middle) > 2 || found.has(turn.id)) continue;
      const candidate = candidateOf(turn);
      const beside = [turns[at - 1], turns[at + 1]].map((other) => other && String(other.content));
      found.set(turn.id, {
        ...candidate,
        beside,
        fields: { ...candidate.fields, ...surroundings(turns, at, analysed) },
      });
    }
  }
  return [...found.values()];
}

function withCitingFacts(
  store: Store,
  found: Candidate<Message>[],
  { heard_by, peer_id }: MessageFilter,
): Candidate<Message>[] {
  const facts = factsCiting(
    store,
    found.map(({ row }) => row.id),
  )
    .filter((fact) => asItStands(store, fact).status === 'active')
    .filter(
      (fact) =>
        fact.observer_peer_id === (heard_by ?? fact.observer_peer_id) &&
        fact.subject_peer_id === (peer_id ?? fact.subject_peer_id),
    );
  return found.map((candidate) => {
    const citing = facts.filter((fact) => fact.evidence_message_ids.includes(candidate.row.id));
    return {
      ...candidate,
      fields: { ...candidate.fields, citing: citing.flatMap((fact) => termsOf(fact.content)).join(' ') },
    };
  });
}
