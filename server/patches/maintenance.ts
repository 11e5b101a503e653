import type { Change } from '../../shared/changes/changes.ts';
import { LIMITS } from '../../shared/limits.ts';
import { type Pair, pairOf } from '../../shared/schemas/rows.ts';
import { describeValidity } from '../../shared/schemas/validity.ts';
import { statementForm } from '../../shared/text/text.ts';
import { rejectionOverruledBy } from '../review/checks/rejected.ts';
import { safetyFlags } from '../review/checks/text.ts';
import { cardReplacement } from '../review/ops/cards.ts';
import { statusChange } from '../review/ops/facts.ts';
import { rejectionSieve } from '../review/proposals/repeats.ts';
import type { Store } from '../store/store.ts';
import { cardKey, getCard } from '../store/tables/cards.ts';
import { confidenceStatedByFact } from '../store/tables/fact-notes.ts';
import { type FactGist, factGists, gistsByPair } from '../store/tables/facts.ts';
import { nameOf } from '../store/tables/peers.ts';
import { datesByFact, hasPassed, isToCome } from '../store/tables/validity.ts';

// Maintenance is deterministic and calls no model. It does only what no one would need to review.

export interface MaintenanceOptions {
  promote_candidates: boolean;
  /** The most candidates of one pair that a run changes. Negative for no limit. Every fact is examined regardless. */
  limit: number;
}

export interface Verdict extends Pick<FactGist, 'id' | 'content' | 'kind' | 'source'> {
  reason: string;
}

export interface PairPlan extends Pair {
  counts: Record<
    | 'current_card_items'
    | 'active_facts'
    | 'candidate_facts'
    | 'candidate_promotions'
    | 'candidate_supersedes'
    | 'ended_facts'
    | 'card_additions'
    | 'deferred',
    number
  >;
  candidate_promotions: Verdict[];
  candidate_supersedes: Verdict[];
  /** Active facts past their end. hermes-local-memory knows no dates, and recalls them until they are superseded. */
  ended_facts: Verdict[];
  /** Confident candidates that only a review may promote, and facts that the person chose to keep. */
  held_for_review: Verdict[];
  card_additions: string[];
  proposed_card: string[];
  /** Card lines that say what a retracted fact said. */
  retracted_card_lines: string[];
  changes: Change[];
}

const CONFIDENT = 0.9;
const CARD_KINDS = new Set(['identity', 'personal', 'preference', 'relation']);
const FIRST_CARD_LINES = 40;

function isConfident({ confidence, source }: FactGist): boolean {
  return confidence >= CONFIDENT && !source.startsWith('honcho-');
}

/** hermes-local-memory stores a reflection's missing confidence as 1, so in its rows a 1 proves nothing. */
function lacksStatedConfidence(store: Store, { id, source, confidence }: FactGist): boolean {
  const stated = confidenceStatedByFact(store).get(id);
  return stated === undefined ? confidence === 1 && source === 'agent-reflection' : !stated;
}

/** Why a confident candidate needs a review, if it does. */
function objectionTo(store: Store, fact: FactGist, wasRetracted: boolean, hasTwin: boolean): string | null {
  if (wasRetracted) return 'retracted_before';
  if (hasTwin) return 'dated_differently';
  if (lacksStatedConfidence(store, fact)) return 'confidence_not_stated';
  return safetyFlags([fact.content])[0]?.code ?? null;
}

/** A pair that has never had a card gets a first one. A card with lines, or one that was emptied, is someone's work. */
function firstCard(store: Store, pair: Pair, promoted: FactGist[], active: FactGist[]): string[] {
  const name = active.length > 0 ? [`Name: ${nameOf(store, pair.subject_peer_id)}`] : [];
  const dates = datesByFact(store);
  // A card's line neither starts nor ends.
  const lasts = ({ id }: FactGist): boolean =>
    !dates.get(id)?.valid_until && !isToCome(store, dates.get(id)?.valid_from);
  const facts = [...promoted, ...active.filter((fact) => isConfident(fact) && CARD_KINDS.has(fact.kind))].filter(lasts);
  const lines = new Map<string, string>();
  for (const line of [...name, ...facts.map(({ content }) => content)]) {
    if (lines.size === FIRST_CARD_LINES) break;
    if (line.length <= LIMITS.lineCharacters && !lines.has(statementForm(line))) lines.set(statementForm(line), line);
  }
  return [...lines.values()];
}

export function planPair(
  store: Store,
  pair: Pair,
  { promote_candidates, limit }: MaintenanceOptions,
  facts = factGists(store, pair),
): PairPlan {
  const having = (status: FactGist['status']): FactGist[] => facts.filter((fact) => fact.status === status);
  const dates = datesByFact(store);
  const hasEnded = ({ id }: FactGist): boolean => hasPassed(store, dates.get(id)?.valid_until);
  const [active, candidates] = [having('active').filter((fact) => !hasEnded(fact)), having('candidate')];
  // The dates with which each statement is made, since the same words about another time are no duplicate.
  const known = new Map<string, string[]>();
  const datesOf = ({ id }: FactGist): string => describeValidity(dates.get(id) ?? {});
  const know = (fact: FactGist, statement = statementForm(fact.content)): void => {
    if (!hasEnded(fact)) known.set(statement, [...new Set(known.get(statement)).add(datesOf(fact))]);
  };
  if (candidates.length > 0) for (const fact of active) know(fact);
  const retracted = new Set(having('retracted').map(({ content }) => statementForm(content)));
  const sieve = rejectionSieve(store);
  const wasRejected = (fact: FactGist, status: FactGist['status']): boolean => {
    const change = statusChange({ ...fact, ...pair }, status);
    return sieve(change).fresh.length === 0 || rejectionOverruledBy(store, change) !== undefined;
  };

  const [promoted, duplicates]: [FactGist[], FactGist[]] = [[], []];
  const held: Verdict[] = [];
  const verdict = ({ id, content, kind, source }: FactGist, reason: string): Verdict => ({
    id,
    content,
    kind,
    source,
    reason,
  });
  let deferred = 0;
  for (const fact of candidates) {
    const statement = statementForm(fact.content);
    const isDuplicate = known.get(statement)?.includes(datesOf(fact)) ?? false;
    if (!isDuplicate && !(promote_candidates && isConfident(fact))) continue;
    const objection = isDuplicate ? null : objectionTo(store, fact, retracted.has(statement), known.has(statement));
    const why = objection ?? (wasRejected(fact, isDuplicate ? 'superseded' : 'active') ? 'rejected_before' : null);
    if (why) held.push(verdict(fact, why));
    else if (promoted.length + duplicates.length === limit) deferred += 1;
    else (isDuplicate ? duplicates : promoted).push(fact);
    if (!why) know(fact, statement);
  }
  const ended: FactGist[] = [];
  for (const fact of having('active').filter(hasEnded)) {
    if (wasRejected(fact, 'superseded')) held.push(verdict(fact, 'rejected_before'));
    else ended.push(fact);
  }

  const card = getCard(store, cardKey(pair))?.items;
  const lines = card ? [] : firstCard(store, pair, promoted, active);
  const [firstCardChange] = lines.length > 0 ? sieve(cardReplacement(pair, [], lines)).fresh : [];
  const additions = firstCardChange?.op === 'replace_card' ? firstCardChange.items : [];
  return {
    ...pairOf(pair),
    counts: {
      current_card_items: card?.length ?? 0,
      active_facts: active.length,
      candidate_facts: candidates.length,
      candidate_promotions: promoted.length,
      candidate_supersedes: duplicates.length,
      ended_facts: ended.length,
      card_additions: additions.length,
      deferred,
    },
    candidate_promotions: promoted.map((fact) => verdict(fact, 'promote_candidate')),
    candidate_supersedes: duplicates.map((fact) => verdict(fact, 'duplicate')),
    ended_facts: ended.map((fact) => verdict(fact, 'ended')),
    held_for_review: held,
    card_additions: additions,
    proposed_card: card ?? additions,
    retracted_card_lines: (card ?? []).filter((line) => retracted.has(statementForm(line))),
    changes: [
      ...promoted.map((fact) => statusChange({ ...fact, ...pair }, 'active', 'A confident candidate')),
      ...duplicates.map((fact) => statusChange({ ...fact, ...pair }, 'superseded', 'An active fact says the same')),
      ...ended.map((fact) => ({ ...statusChange({ ...fact, ...pair }, 'superseded', 'It has ended'), if_ended: true })),
      ...(additions.length > 0 ? [cardReplacement(pair, [], additions)] : []),
    ],
  };
}

export function planEveryPair(store: Store, options: MaintenanceOptions): PairPlan[] {
  return Array.from(gistsByPair(store), ([pair, facts]) => planPair(store, pair, options, facts));
}
