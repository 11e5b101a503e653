import type { PacketQuery } from '../../../shared/schemas/packets.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { earlierAsks } from '../../review/proposals/asks.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { listFacts, listFactsByConfidence } from '../../store/tables/facts.ts';
import { aliasesOf } from '../../store/tables/peers.ts';
import { heldNow } from '../../store/tables/validity.ts';
import { withDates } from './dated.ts';
import { listAsks } from './earlier-asks.ts';
import { type Packet, packet, RULES_OF_TIME } from './frame.ts';

// The four packets that are about one pair.

interface Selection {
  active: number;
  candidates: number;
  /** Given, even as `null`, it also puts the most confident candidates first. */
  source?: string | null;
}

/** A summary is about no one in particular, and its session may never be reflected on again, so any packet gives its reason. */
function asksFor(store: Store, pair: Pair): object {
  const summaries = earlierAsks(store, { ...pair, subject_peer_id: null }, 'rejected');
  return listAsks(
    store,
    [pair],
    summaries.filter(({ reason }) => reason !== null),
  );
}

function pairBody(store: Store, pair: Pair, { active, candidates, source }: Selection): object {
  const activePage = listFacts(store, { ...pair, status: 'active', unendedAt: heldNow(store) }, { limit: active });
  const listCandidates = source === undefined ? listFacts : listFactsByConfidence;
  const candidatePage = listCandidates(
    store,
    { ...pair, status: 'candidate', source: source ?? undefined },
    { limit: candidates },
  );
  return {
    ...pair,
    ...(source !== undefined && { source_filter: source }),
    current_card: cardLines(store, pair),
    active_facts: activePage.items.map((fact) => withDates(store, fact)),
    candidate_facts: candidatePage.items.map((fact) => withDates(store, fact)),
    totals: { active_facts: activePage.total, candidate_facts: candidatePage.total },
    ...asksFor(store, pair),
  };
}

export function consolidationPacket(
  store: Store,
  pair: Pair,
  { max_active = 100, max_candidates = 100 }: PacketQuery,
): Packet {
  const known_aliases = aliasesOf(store, pair.subject_peer_id)
    .map(({ alias }) => alias)
    .sort();
  const body = { ...pairBody(store, pair, { active: max_active, candidates: max_candidates }), known_aliases };
  return packet('consolidation', body, [
    'preserve_raw_history',
    'do_not_infer_without_evidence',
    'keep_card_compact',
    ...RULES_OF_TIME,
  ]);
}

export function candidateReviewPacket(
  store: Store,
  pair: Pair,
  { source, limit = 100 }: PacketQuery,
  moreRules: string[] = [],
): Packet {
  return packet('candidate-review', pairBody(store, pair, { active: 50, candidates: limit, source: source || null }), [
    'preserve_raw_history',
    'prefer_promoting_high_signal_preferences',
    'do_not_bulk_promote_imported_candidates',
    'prefer_superseding_duplicates_over_deleting',
    'card_additions_should_be_compact',
    ...moreRules,
  ]);
}

export function cardReviewPacket(
  store: Store,
  pair: Pair,
  { max_active = 50, max_candidates = 50 }: PacketQuery,
  moreRules: string[] = [],
): Packet {
  return packet('card-review', pairBody(store, pair, { active: max_active, candidates: max_candidates }), [
    'migration_step',
    'preserve_raw_history',
    'card_replace_is_full_card',
    'keep_cards_compact',
    'keep_facts_with_a_valid_until_off_the_card',
    'remove_ephemeral_task_local_lines',
    'merge_duplicates',
    'facts_are_not_mutated_by_card_review',
    ...moreRules,
  ]);
}

export function honchoMigrationReviewPacket(store: Store, pair: Pair, query: PacketQuery): Packet {
  const { source = 'honcho-api-conclusion', max_candidates = 100, max_active = 50 } = query;
  const body = {
    ...pair,
    source_filter: source,
    candidate_review_packet: candidateReviewPacket(store, pair, { source, limit: max_candidates }, [
      'review_high_signal_imports',
      'honcho_imports_are_first_migration_material',
    ]),
    card_review_packet: cardReviewPacket(store, pair, { max_active, max_candidates }, [
      'use_honcho_candidates_for_first_migration',
      'candidate_promotions_should_precede_card_rebuild',
    ]),
    ...asksFor(store, pair),
  };
  return packet('honcho-migration-review', body, [
    'first_migration_step',
    'review_honcho_candidates_instead_of_ignoring_them',
    'do_not_bulk_promote_imported_candidates',
    'promote_only_high_signal_stable_facts',
    'retract_or_leave_noisy_candidates',
    'rebuild_card_from_selected_imported_memories',
    'preserve_raw_history',
  ]);
}
