import { distance } from 'fastest-levenshtein';
import { MemdeskError } from '../../../shared/errors.ts';
import type { Fact, Pair, Peer, Session } from '../../../shared/schemas/rows.ts';
import { plainForm } from '../../../shared/text/plain-form.ts';
import { quoted } from '../../../shared/text/text.ts';
import type { Store } from '../store.ts';
import { getFact } from './facts.ts';
import { allAliases, allPeers, resolvePeer } from './peers.ts';
import { getSession } from './sessions.ts';

const MOST_LISTED = 8;

/** Says that no peer has this name, and which one was probably meant. */
export function unknownPeerMessage(store: Store, name: string): string {
  const peers = allPeers(store);
  const spellings = [
    ...peers.flatMap(({ id, display_name }) => [
      { text: id, id },
      { text: display_name, id },
    ]),
    ...allAliases(store).map(({ alias }) => ({ text: alias, id: alias })),
  ];
  const typed = plainForm(name.slice(0, 200));
  const [nearest] = spellings
    .map(({ text, id }) => ({ id, edits: distance(typed, plainForm(text.slice(0, 200))) }))
    .filter(({ edits }) => edits <= Math.min(2, typed.length / 2))
    .sort((a, b) => a.edits - b.edits);
  const unknown = `There is no peer or alias ${quoted(name)}.`;
  if (nearest) return `${unknown} Did you mean ${quoted(nearest.id)}?`;
  if (peers.length === 0) return `${unknown} The store has no peers yet.`;
  const listed = peers.slice(0, MOST_LISTED).map(({ id }) => id);
  return `${unknown} Known peers: ${listed.join(', ')}${peers.length > MOST_LISTED ? ', …' : '.'}`;
}

export function requirePeer(store: Store, name: string): Peer {
  const peer = resolvePeer(store, name);
  if (!peer) throw new MemdeskError('not_found', unknownPeerMessage(store, name));
  return peer;
}

/** The id behind an optional filter. */
export function optionalPeerId(store: Store, name: string | undefined): string | undefined {
  return name ? requirePeer(store, name).id : undefined;
}

export function unknownSessionMessage(id: string): string {
  return `There is no session ${quoted(id)}. Use the id of a stored session.`;
}

export function requireSession(store: Store, id: string): Session {
  const session = getSession(store, id);
  if (!session) throw new MemdeskError('not_found', unknownSessionMessage(id));
  return session;
}

export function requirePair(store: Store, { peer, observer }: { peer: string; observer: string }): Pair {
  return { subject_peer_id: requirePeer(store, peer).id, observer_peer_id: requirePeer(store, observer).id };
}

export function requireFact(store: Store, id: string): Fact {
  const fact = getFact(store, id);
  if (!fact) throw new MemdeskError('not_found', `There is no fact ${quoted(id)}. Use the id of a stored fact.`);
  return fact;
}
