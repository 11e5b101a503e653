import type { PacketQuery } from '../../../shared/schemas/packets.ts';
import type { Page } from '../../../shared/schemas/paging.ts';
import type { Fact, Pair } from '../../../shared/schemas/rows.ts';
import { earlierAsks } from '../../review/proposals/asks.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { type FactFilter, listFacts, listFactsByConfidence } from '../../store/tables/facts.ts';
import { aliasesOf } from '../../store/tables/peers.ts';
import { heldNow } from '../../store/tables/validity.ts';
import { type Lists, type Paged, placesIn } from './cursor.ts';
import { withDates } from './dated.ts';
import { listAsks } from './earlier-asks.ts';
import { type Packet, packet, RULES_OF_TIME } from './frame.ts';

// The four packets that are about one pair.

interface Selection {
  active: number;
  candidates: number;
  cursor?: string | undefined;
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

function listsOf(store: Store, pair: Pair, { active, candidates, cursor, source }: Selection): Lists {
  const places = placesIn(cursor);
  const pageOf = (list: typeof listFacts, filter: FactFilter, limit: number, place: string | null): Page<Fact> =>
    list(store, { ...pair, ...filter }, { limit: place === null ? 0 : limit, cursor: place || undefined });
  const isOfCandidates = source !== undefined;
  return {
    active_facts: pageOf(
      listFacts,
      { status: 'active', unendedAt: heldNow(store) },
      active,
      isOfCandidates ? '' : places.active_facts,
    ),
    candidate_facts: pageOf(
      isOfCandidates ? listFactsByConfidence : listFacts,
      { status: 'candidate', source: source ?? undefined },
      candidates,
      places.candidate_facts,
    ),
  };
}

function pairBody(store: Store, pair: Pair, { active_facts, candidate_facts }: Lists, source?: string | null): object {
  return {
    ...pair,
    ...(source !== undefined && { source_filter: source }),
    current_card: cardLines(store, pair),
    active_facts: active_facts.items.map((fact) => withDates(store, fact)),
    candidate_facts: candidate_facts.items.map((fact) => withDates(store, fact)),
    totals: { active_facts: active_facts.total, candidate_facts: candidate_facts.total },
    ...asksFor(store, pair),
  };
}

export function consolidationOf(store: Store, pair: Pair, lists: Lists, moreRules: string[] = []): Packet {
  const known_aliases = aliasesOf(store, pair.subject_peer_id)
    .map(({ alias }) => alias)
    .sort();
  return packet('consolidation', { ...pairBody(store, pair, lists), known_aliases }, [
    'preserve_raw_history',
    'do_not_infer_without_evidence',
    'keep_card_compact',
    ...RULES_OF_TIME,
    ...moreRules,
  ]);
}

export function consolidationPacket(store: Store, pair: Pair, query: PacketQuery): Paged {
  const { max_active = 100, max_candidates = 100, cursor } = query;
  const lists = listsOf(store, pair, { active: max_active, candidates: max_candidates, cursor });
  return { lists, packet: consolidationOf(store, pair, lists) };
}

export function candidateReviewPacket(
  store: Store,
  pair: Pair,
  { source, limit = 100, cursor }: PacketQuery,
  moreRules: string[] = [],
): Paged {
  const lists = listsOf(store, pair, { active: 50, candidates: limit, cursor, source: source || null });
  const built = packet('candidate-review', pairBody(store, pair, lists, source || null), [
    'preserve_raw_history',
    'prefer_promoting_high_signal_preferences',
    'do_not_bulk_promote_imported_candidates',
    'prefer_superseding_duplicates_over_deleting',
    'card_additions_should_be_compact',
    ...moreRules,
  ]);
  return { lists, packet: built };
}

export function cardReviewPacket(
  store: Store,
  pair: Pair,
  { max_active = 50, max_candidates = 50, cursor }: PacketQuery,
  moreRules: string[] = [],
): Paged {
  const lists = listsOf(store, pair, { active: max_active, candidates: max_candidates, cursor });
  const built = packet('card-review', pairBody(store, pair, lists), [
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
  return { lists, packet: built };
}

export function honchoMigrationReviewPacket(store: Store, pair: Pair, query: PacketQuery): Paged {
  const { source = 'honcho-api-conclusion', max_candidates = 100, max_active = 50, cursor } = query;
  const candidates = candidateReviewPacket(store, pair, { source, limit: max_candidates, cursor }, [
    'review_high_signal_imports',
    'honcho_imports_are_first_migration_material',
  ]);
  const body = {
    ...pair,
    source_filter: source,
    candidate_review_packet: candidates.packet,
    card_review_packet: cardReviewPacket(store, pair, { max_active, max_candidates }, [
      'use_honcho_candidates_for_first_migration',
      'candidate_promotions_should_precede_card_rebuild',
    ]).packet,
    ...asksFor(store, pair),
  };
  const built = packet('honcho-migration-review', body, [
    'first_migration_step',
    'review_honcho_candidates_instead_of_ignoring_them',
    'do_not_bulk_promote_imported_candidates',
    'promote_only_high_signal_stable_facts',
    'retract_or_leave_noisy_candidates',
    'rebuild_card_from_selected_imported_memories',
    'preserve_raw_history',
  ]);
  return { lists: candidates.lists, packet: built };
}
