import type { PacketQuery } from '../../../shared/patch-types.ts';
import type { Alias, Peer } from '../../../shared/rows.ts';
import { isProvisional, isUnverified, metadataOf } from '../../review/identities.ts';
import { aliasesOf, allPeers } from '../../store/peers.ts';
import { slicePage } from '../../store/query.ts';
import { listQuestions } from '../../store/questions.ts';
import type { Store } from '../../store/store.ts';
import { earlierAsks, type Packet, packet } from './frame.ts';

function entryOf({ peer, aliases }: { peer: Peer; aliases: Alias[] }): object {
  const names = (some: Alias[]): string[] => some.map(({ alias }) => alias).sort();
  const { metadata_json: _json, ...columns } = peer;
  return {
    ...columns,
    aliases: names(aliases),
    verified_aliases: names(aliases.filter(({ verified }) => verified)),
    unverified_aliases: names(aliases.filter(({ verified }) => !verified)),
    metadata: metadataOf(peer),
  };
}

export function peerReviewPacket(store: Store, { limit = 100 }: PacketQuery): Packet {
  const peers = allPeers(store).map((peer) => ({ peer, aliases: aliasesOf(store, peer.id) }));
  const unverified = slicePage(
    peers.filter(({ peer, aliases }) => isUnverified(peer, aliases)),
    { limit },
  );
  const canonical = slicePage(
    peers.filter(({ peer, aliases }) => !isProvisional(peer, aliases)),
    { limit },
  );
  const body = {
    unverified_peers: unverified.items.map(entryOf),
    candidate_canonical_peers: canonical.items.map(entryOf),
    totals: { unverified_peers: unverified.total, candidate_canonical_peers: canonical.total },
    questions: listQuestions(store, { limit }).items,
    ...earlierAsks(store, [{}]),
  };
  return packet('peer-review', body, [
    'agent_controls_peer_mapping',
    'ask_human_when_ambiguous',
    'prefer_alias_moves_over_raw_history_rewrites',
    'preserve_raw_history',
    'human_prompts_are_reported_not_written',
  ]);
}
