import { EPISODIC, type Fact, isLive } from '../../../shared/schemas/rows.ts';
import { isRepoShare } from '../../../shared/schemas/sharing.ts';
import { SIDES } from '../../../shared/schemas/validity.ts';
import { sameLines, statementForm } from '../../../shared/text/text.ts';
import { relativeDatesIn } from '../../recall/text/relative-date.ts';
import { agesOf } from '../../store/findings/fact-ages.ts';
import type { Store } from '../../store/store.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { periodOf, validityOf } from '../../store/tables/validity.ts';
import type { Relation } from '../checks/relations/relation.ts';
import { overlap } from '../ops/spells.ts';
import type { Finder } from './finder.ts';

// Which two facts of a pair can be at fault together.

const sameScope = (a: Fact, b: Fact): boolean => a.scope === b.scope && a.scope_id === b.scope_id;

function sameShares(store: Store, a: Fact, b: Fact, counts: (share: string) => boolean = () => true): boolean {
  const [ours = [], theirs = []] = [a, b].map(({ id }) => grantsOf(store, id).filter(counts).sort());
  return sameLines(ours, theirs);
}

/** "Flies tomorrow", said on two days, is two flights. */
function countFromOtherDays(store: Store, a: Fact, b: Fact): boolean {
  if ([a, b].some((fact) => fact.evidence_message_ids.length === 0) || relativeDatesIn(a.content).length === 0)
    return false;
  return periodOf(store, a.id).first_day !== periodOf(store, b.id).first_day;
}

/** The same words, for the same time and the same readers: merging them loses nothing. */
export function areCopies(store: Store, a: Fact, b: Fact): boolean {
  if (statementForm(a.content) !== statementForm(b.content) || !sameScope(a, b)) return false;
  const [ours, theirs] = [validityOf(store, a.id), validityOf(store, b.id)];
  return (
    SIDES.every((side) => ours[side] === theirs[side]) && sameShares(store, a, b) && !countFromOtherDays(store, a, b)
  );
}

/** A live fact and its copies. The first is the one to keep, and stands for them all in any other finding. */
export function copiesOf(store: Store, finder: Finder, fact: Fact): Fact[] {
  const others = finder
    .twins(fact)
    .filter((twin) => twin.id !== fact.id && isLive(twin.status) && areCopies(store, fact, twin));
  if (others.length === 0) return [fact];
  const ages = agesOf(store, [fact.id, ...others.map(({ id }) => id)]);
  const placeOf = ({ id, status }: Fact): string => `${status} ${ages.get(id)}`;
  return [fact, ...others].sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
}

/** Notes of what happened all stay true, and so do notes for two repositories. A repeat may have readers of its own. */
export function areAtFault(store: Store, a: Fact, b: Fact, code: Relation['code']): boolean {
  if (a.kind === EPISODIC || b.kind === EPISODIC || !sameScope(a, b) || !overlap(store, a.id, b.id)) return false;
  return sameShares(store, a, b, code === 'repeats_fact' ? undefined : isRepoShare);
}
