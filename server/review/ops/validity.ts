import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { type Fact, isLive, pairOf } from '../../../shared/schemas/rows.ts';
import { describeValidity, SIDES, type ValidityEdit, validityIn } from '../../../shared/schemas/validity.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { validityOf } from '../../store/tables/validity.ts';
import { isCorrectable } from '../correctable.ts';
import { pairsAffected } from '../sharing/readers.ts';
import { datedGist, datingProblems, newsIn, redated, requireSoundDates } from './dating.ts';
import { ends, pins } from './effects.ts';
import { factConflict, sharesOfStoredFact, stateOf } from './facts.ts';
import { redate } from './predecessors.ts';
import { type Rules, reachesPair, unchanged } from './rules.ts';

type Redating = ChangeOf<'set_fact_validity'>;

/** Throws if the fact would end before its start. */
export function validityChange(
  store: Store,
  fact: Fact,
  edit: ValidityEdit,
  base_validity = validityOf(store, fact.id),
): Redating {
  requireSoundDates(store, redated(base_validity, edit));
  return {
    op: 'set_fact_validity',
    fact_id: fact.id,
    ...pairOf(fact),
    base: stateOf(fact),
    base_validity,
    content: fact.content,
    ...validityIn(edit),
  };
}

function removalsIn({ valid_from, valid_until, pinned }: Redating): string {
  const removed = [valid_from === null && 'no start', valid_until === null && 'no end', pinned === false && 'no pin'];
  return removed.filter(Boolean).join(', ');
}

export const setFactValidity: Rules<Redating> = {
  plan: (store, change) =>
    newsIn(store, change.fact_id, change) && ((journal) => redate(journal, change.fact_id, change)),
  conflict(store, change) {
    const { fact_id, base, base_validity } = change;
    const now = validityOf(store, fact_id);
    const isRedated =
      SIDES.some((side) => change[side] !== undefined) && SIDES.some((side) => now[side] !== base_validity[side]);
    const [was, is] = [base_validity, now].map((validity) => describeValidity(validity) || 'no dates');
    return (
      factConflict(store, fact_id, base) ??
      (isRedated ? { message: "The fact's dates have changed since.", was: [was ?? ''], now: [is ?? ''] } : null)
    );
  },
  rebase(store, change) {
    const fact = getFact(store, change.fact_id);
    if (!fact || (isLive(change.base.status) && !isLive(fact.status))) return null;
    const base_validity = validityOf(store, fact.id);
    if (datingProblems(store, redated(base_validity, change)).length > 0) return null;
    return { ...change, base: stateOf(fact), base_validity, content: fact.content };
  },
  pairs: pairsAffected(sharesOfStoredFact),
  gist: (change) => ({
    target: change.fact_id,
    text: [datedGist(change.content, change), removalsIn(change)].filter(Boolean).join(': '),
  }),
  amend(store, change, edit) {
    const edited = redated(change, edit);
    requireSoundDates(store, redated(change.base_validity, edited));
    return edited;
  },
  upToDate: unchanged,
  title: () => null,
  checkInput: (store, change) => ({
    texts: [],
    cited: getFact(store, change.fact_id)?.evidence_message_ids ?? [],
    withdrawn: change.valid_until ? change : undefined,
  }),
  isLowRisk: (store, change) => !change.pinned && isCorrectable(store, change, change.fact_id),
  effects: ({ fact_id, valid_until, pinned }) => [
    ...(valid_until ? [ends(fact_id)] : []),
    ...(pinned ? [pins(fact_id)] : []),
  ],
  newReaders: () => [],
  reaches: reachesPair,
};
