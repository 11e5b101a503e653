import { EPISODIC, type Fact, isLive, pairOf } from '../../../shared/schemas/rows.ts';
import { isRepoShare } from '../../../shared/schemas/sharing.ts';
import { SIDES } from '../../../shared/schemas/validity.ts';
import { sameLines, statementForm } from '../../../shared/text/text.ts';
import type { Neighbourhood } from '../../recall/similar.ts';
import { relativeDatesIn } from '../../recall/text/relative-date.ts';
import { agesOf } from '../../store/findings/fact-ages.ts';
import type { Store } from '../../store/store.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { periodOf, validityOf } from '../../store/tables/validity.ts';
import type { Statement } from '../checks/check.ts';
import { strongestRelation } from '../checks/likeness.ts';
import type { Relation } from '../checks/relations/relation.ts';
import { statementOf } from '../checks/statements.ts';
import { overlap } from '../ops/spells.ts';
import type { Finder } from './finder.ts';

// Which two facts of a pair can be at fault together.

interface Aged {
  fact: Fact;
  age: string;
}

const sameScope = (a: Fact, b: Fact): boolean => a.scope === b.scope && a.scope_id === b.scope_id;

function sameShares(store: Store, a: Fact, b: Fact, counts: (share: string) => boolean = () => true): boolean {
  const [ours = [], theirs = []] = [a, b].map(({ id }) => grantsOf(store, id).filter(counts).sort());
  return sameLines(ours, theirs);
}

/**
 * "Flies tomorrow", said on two days, is two flights. "Flew last week" is more likely stored twice, unless two
 * messages show otherwise.
 */
export function countFromOtherDays(store: Store, a: Fact, b: Fact): boolean {
  const phrases = relativeDatesIn(a.content);
  const [ours, theirs] = phrases.length > 0 ? [a, b].map(({ id }) => periodOf(store, id).first_day) : [];
  if (!ours || ours === theirs) return false;
  const isAhead = phrases.some(({ spanFrom }) => (spanFrom(ours)?.last ?? '') >= ours);
  return isAhead || [a, b].every((fact) => fact.evidence_message_ids.length > 0);
}

/** The same words, for the same time and the same readers: merging them loses nothing. */
export function areCopies(store: Store, a: Fact, b: Fact): boolean {
  if (statementForm(a.content) !== statementForm(b.content) || !sameScope(a, b)) return false;
  const [ours, theirs] = [validityOf(store, a.id), validityOf(store, b.id)];
  return (
    SIDES.every((side) => ours[side] === theirs[side]) && sameShares(store, a, b) && !countFromOtherDays(store, a, b)
  );
}

export function withoutEvidence(fact: Fact): Statement {
  return { ...pairOf(fact), factId: fact.id, content: fact.content, evidence: [] };
}

/** By the rules alone, evidence can only speak against a relation, so it is read last. */
export function relationAmong(store: Store, fact: Fact, around: Neighbourhood): ReturnType<typeof strongestRelation> {
  if (around.neighbours.length === 0) return undefined;
  const isByRules = around.neighbours.every(({ byMeaning }) => byMeaning === undefined);
  if (isByRules && !strongestRelation(store, withoutEvidence(fact), around)) return undefined;
  return strongestRelation(store, statementOf(store, fact), around);
}

export interface Copies {
  /** The first is the one to keep, and stands for them all in any other finding. */
  copies: Fact[];
  /** The ids of copies from another spell, and of the facts that lie between. */
  apart: string[];
}

/** Someone who moves away and back has one fact twice, and merging them would make the newest look outdated. */
function breaksAmong(store: Store, finder: Finder, [oldest, ...later]: Aged[]): Aged[] {
  const newest = later.at(-1);
  if (!oldest || !newest) return [];
  const { neighbours, cosines } = finder.around(withoutEvidence(newest.fact));
  const ages = agesOf(
    store,
    neighbours.map(({ fact }) => fact.id),
  );
  return neighbours.flatMap((neighbour) => {
    const [{ fact }, age] = [neighbour, ages.get(neighbour.fact.id) ?? ''];
    const isBetween = oldest.age < age && age < newest.age;
    const relation = isBetween && relationAmong(store, newest.fact, { neighbours: [neighbour], cosines });
    return relation && relation.code === 'outdates_fact' ? { fact, age } : [];
  });
}

/** A live fact with its copies. */
export function copiesOf(store: Store, finder: Finder, fact: Fact): Copies {
  const others = finder
    .twins(fact)
    .filter((twin) => twin.id !== fact.id && isLive(twin.status) && areCopies(store, fact, twin));
  if (others.length === 0) return { copies: [fact], apart: [] };
  const ages = agesOf(store, [fact.id, ...others.map(({ id }) => id)]);
  const all = [fact, ...others]
    .map((one) => ({ fact: one, age: ages.get(one.id) ?? '' }))
    .sort((a, b) => (a.age < b.age ? -1 : 1));
  const breaks = breaksAmong(
    store,
    finder,
    all.filter((one) => one.fact.status === 'active'),
  );
  const spellOf = ({ id }: Fact): number => breaks.filter(({ age }) => age < (ages.get(id) ?? '')).length;
  const isCopy = (one: Fact): boolean => spellOf(one) === spellOf(fact);
  const facts = all.map((one) => one.fact);
  return {
    copies: facts.filter(isCopy).sort((a, b) => a.status.localeCompare(b.status)),
    apart: [...facts.filter((one) => !isCopy(one)), ...breaks.map((one) => one.fact)].map(({ id }) => id),
  };
}

/** Notes of what happened all stay true, and so do notes for two repositories. A repeat may have readers of its own. */
export function areAtFault(store: Store, a: Fact, b: Fact, code: Relation['code']): boolean {
  if (a.kind === EPISODIC || b.kind === EPISODIC || !sameScope(a, b) || !overlap(store, a.id, b.id)) return false;
  return sameShares(store, a, b, code === 'repeats_fact' ? undefined : isRepoShare);
}
