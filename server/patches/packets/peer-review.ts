import type { PacketQuery } from '../../../shared/schemas/packets.ts';
import type { Alias } from '../../../shared/schemas/rows.ts';
import { listQuestions } from '../../review/identity/question-views.ts';
import { allStandings, metadataOf, type Standing } from '../../review/identity/standing.ts';
import { suggestionsFor } from '../../review/identity/suggestions.ts';
import { slicePage } from '../../store/query.ts';
import type { Store } from '../../store/store.ts';
import { distinctFrom } from '../../store/tables/peers.ts';
import { optionalPeerId } from '../../store/tables/unknown-names.ts';
import { listAsks } from './earlier-asks.ts';
import { type Packet, packet } from './frame.ts';

function entryOf(store: Store, { peer, aliases }: Standing): object {
  const names = (some: Alias[]): string[] => some.map(({ alias }) => alias).sort();
  const { metadata_json: _json, ...columns } = peer;
  return {
    ...columns,
    aliases: names(aliases),
    verified_aliases: names(aliases.filter(({ verified }) => verified)),
    unverified_aliases: names(aliases.filter(({ verified }) => !verified)),
    metadata: metadataOf(peer),
    different_from: distinctFrom(store, peer.id),
  };
}

export function peerReviewPacket(store: Store, { limit = 100, observer }: PacketQuery): Packet {
  const unverified = slicePage(
    allStandings(store).filter((standing) => standing.unverified),
    { limit },
  );
  const canonical = slicePage(
    allStandings(store).filter((standing) => !standing.provisional),
    { limit },
  );
  const questions = (status: 'open' | 'answered'): object[] =>
    listQuestions(store, status, { limit }).items.map(
      ({ id, peer_id, question, suggested_aliases, answer, answer_peer_id }) => ({
        id,
        peer_id,
        question,
        ...(status === 'open'
          ? { suggestions: suggestionsFor(store, peer_id, suggested_aliases, optionalPeerId(store, observer)) }
          : { answer, answer_peer_id }),
      }),
    );
  const body = {
    unverified_peers: unverified.items.map((standing) => entryOf(store, standing)),
    candidate_canonical_peers: canonical.items.map((standing) => entryOf(store, standing)),
    totals: { unverified_peers: unverified.total, candidate_canonical_peers: canonical.total },
    open_questions: questions('open'),
    answered_questions: questions('answered'),
    ...listAsks(store, [{ subject_peer_id: null, observer_peer_id: null }]),
  };
  return packet('peer-review', body, [
    'agent_controls_peer_mapping',
    'ask_human_when_ambiguous',
    'prefer_alias_moves_over_raw_history_rewrites',
    'preserve_raw_history',
    'human_prompts_are_reported_not_written',
  ]);
}
