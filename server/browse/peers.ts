import type { z } from 'zod';
import type * as browse from '../../shared/schemas/browse.ts';
import type { Page, PageQuery } from '../../shared/schemas/paging.ts';
import type { Alias } from '../../shared/schemas/rows.ts';
import { matcherOf } from '../../shared/text/plain-form.ts';
import { openQuestions } from '../review/identity/questions.ts';
import { allStandings, type Standing, standingOf } from '../review/identity/standing.ts';
import { cached } from '../store/cached.ts';
import { mapPage, slicePage } from '../store/query.ts';
import type { Store } from '../store/store.ts';
import { listCards } from '../store/tables/cards.ts';
import { countActiveFacts, pairsNaming } from '../store/tables/facts.ts';
import { countMessagesBy, lastMessageAt } from '../store/tables/messages.ts';
import { distinctName, listAliases } from '../store/tables/peers.ts';
import { optionalPeerId, requirePeer } from '../store/tables/unknown-names.ts';
import { metadataDamage, pairNames } from './display.ts';

const activityOf = cached('any write', (store, peerId: string) => ({
  fact_count: countActiveFacts(store, peerId),
  message_count: countMessagesBy(store, peerId),
  last_seen_at: lastMessageAt(store, { peer_id: peerId }),
}));

export function listedPeer(store: Store, { peer, owner, unverified }: Standing): browse.ListedPeer {
  return { ...peer, ...activityOf(store, peer.id), owner, unverified, ...metadataDamage(peer) };
}

export function browsePeers(
  store: Store,
  query: z.output<typeof browse.peerFilterSchema> & PageQuery,
): Page<browse.ListedPeer> {
  const hasWords = matcherOf(query.q ?? '');
  const matches = ({ peer, aliases }: Standing): boolean =>
    peer.kind === (query.kind ?? peer.kind) &&
    hasWords([peer.display_name, peer.id, ...aliases.map(({ alias }) => alias)].join(' '));
  return mapPage(slicePage(allStandings(store).filter(matches), query), (standing) => listedPeer(store, standing));
}

export function browseAliases(store: Store, query: z.output<typeof browse.aliasFilterSchema> & PageQuery): Page<Alias> {
  return listAliases(store, { peer_id: optionalPeerId(store, query.peer), q: query.q }, query);
}

export function browseCards(
  store: Store,
  query: z.output<typeof browse.cardFilterSchema> & PageQuery,
): Page<browse.ListedCard> {
  const filter = {
    subject_peer_id: optionalPeerId(store, query.peer),
    observer_peer_id: optionalPeerId(store, query.observer),
    q: query.q,
  };
  return mapPage(listCards(store, filter, query), (card) => ({ ...card, ...pairNames(store, card) }));
}

export function viewPeer(store: Store, name: string): browse.PeerDetail {
  const standing = standingOf(store, requirePeer(store, name));
  const { id } = standing.peer;
  const pairs = pairsNaming(store, id);
  const remembering = new Set(pairs.filter((pair) => pair.subject_peer_id === id).map((pair) => pair.observer_peer_id));
  const peers = allStandings(store).map(({ peer }) => peer);
  const observers = [
    ...peers.filter((peer) => remembering.has(peer.id)),
    ...peers.filter((peer) => peer.kind === 'ai' && !remembering.has(peer.id)),
  ];
  return {
    ...listedPeer(store, standing),
    aliases: standing.aliases,
    cards: browseCards(store, { peer: id, limit: -1 }).items,
    observers: observers.map((peer) => ({ id: peer.id, name: distinctName(store, peer), kind: peer.kind })),
    question_ids: openQuestions(store).flatMap((question) => (question.peer_id === id ? [question.id] : [])),
  };
}
