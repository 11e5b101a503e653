import type { Pair } from '../../shared/schemas/rows.ts';
import type { Actor, Draft } from '../review/draft.ts';
import { type Delivery, type Mode, submit } from '../review/submit.ts';
import type { Store } from '../store/store.ts';
import { type MaintenanceOptions, type PairPlan, planEveryPair, planPair } from './maintenance.ts';
import { modeName } from './patch-results.ts';

// Plans in the shape that hermes-local-memory prints. Its `writes` is an empty list when nothing was written.

type FactCounts = Record<'candidate_promotions' | 'candidate_supersedes' | 'ended_facts', number>;

export type PairResult = Omit<PairPlan, 'changes'> &
  Delivery & {
    mode: string;
    promote_candidates: boolean;
    writes: (FactCounts & { card_replaced: boolean }) | [];
  };

export interface MaintenanceResult {
  mode: string;
  promote_candidates: boolean;
  counts: FactCounts & Record<'pairs' | 'card_additions' | 'deferred', number>;
  pairs: PairResult[];
  writes: (FactCounts & Record<'pairs_applied' | 'cards_replaced', number>) | [];
  status: Delivery['status'];
  history_id: string | null;
  proposal_ids: string[];
}

function draftOf(plans: PairPlan[]): Draft {
  return {
    type: 'maintenance',
    suggested: true,
    changes: plans.flatMap(({ changes }) => changes),
    reason: 'Routine maintenance',
  };
}

function resultOf(
  { changes: _changes, ...plan }: PairPlan,
  { promote_candidates }: MaintenanceOptions,
  mode: Mode,
  delivery: Delivery,
): PairResult {
  const { candidate_promotions, candidate_supersedes, ended_facts, card_additions } = plan.counts;
  const writes: PairResult['writes'] =
    delivery.status === 'applied'
      ? { candidate_promotions, candidate_supersedes, ended_facts, card_replaced: card_additions > 0 }
      : [];
  return { mode: modeName(mode), promote_candidates, ...plan, writes, ...delivery };
}

function submitPlan(store: Store, plan: PairPlan, mode: Mode, actor: Actor): Delivery {
  return mode === 'propose' && plan.changes.length === 0
    ? { status: 'nothing_new' }
    : submit(store, draftOf([plan]), actor, mode);
}

/** Planning only reads, and each change carries its base, so the write lock is held for the writes alone. */
export function consolidate(
  store: Store,
  pair: Pair,
  options: MaintenanceOptions,
  mode: Mode,
  actor: Actor,
): PairResult {
  const plan = store.read(() => planPair(store, pair, options));
  return resultOf(plan, options, mode, submitPlan(store, plan, mode, actor));
}

/** Applied, it is one history entry. For review, each pair is a proposal of its own. */
export function maintain(
  store: Store,
  options: MaintenanceOptions,
  mode: Mode,
  actor: Actor,
  includes: (pair: Pair) => boolean = () => true,
): MaintenanceResult {
  const plans = store.read(() => planEveryPair(store, options)).filter(includes);
  const whole = mode === 'apply' || mode === 'dry-run' ? submit(store, draftOf(plans), actor, mode) : null;
  const pairs = plans.map((plan) => resultOf(plan, options, mode, whole ?? submitPlan(store, plan, mode, actor)));

  const sum = (some: PairResult[], count: keyof PairResult['counts']): number =>
    some.reduce((total, { counts }) => total + counts[count], 0);
  const totals = (some: PairResult[]): FactCounts => ({
    candidate_promotions: sum(some, 'candidate_promotions'),
    candidate_supersedes: sum(some, 'candidate_supersedes'),
    ended_facts: sum(some, 'ended_facts'),
  });
  const applied = pairs.filter(({ status }) => status === 'applied');
  const proposal_ids = pairs.flatMap(({ status, proposal_id }) =>
    status === 'pending_review' && proposal_id ? [proposal_id] : [],
  );
  const cards_replaced = applied.filter(({ counts }) => counts.card_additions > 0).length;
  const unheld = mode === 'propose' ? 'nothing_new' : 'applied';
  return {
    mode: modeName(mode),
    promote_candidates: options.promote_candidates,
    counts: {
      pairs: pairs.length,
      ...totals(pairs),
      card_additions: sum(pairs, 'card_additions'),
      deferred: sum(pairs, 'deferred'),
    },
    pairs,
    writes:
      mode === 'dry-run' || mode === 'propose'
        ? []
        : { pairs_applied: applied.length, ...totals(applied), cards_replaced },
    status: whole?.status ?? (proposal_ids.length > 0 ? 'pending_review' : unheld),
    history_id: whole?.history_id ?? pairs.findLast(({ history_id }) => history_id)?.history_id ?? null,
    proposal_ids,
  };
}
