import type { ChangeOf, FactState } from '../../../shared/changes/changes.ts';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import type { ChangeEdit } from '../../../shared/schemas/proposals.ts';
import { type Fact, type FactStatus, isLive, type Pair, pairOf, samePair } from '../../../shared/schemas/rows.ts';
import { SIDES } from '../../../shared/schemas/validity.ts';
import { quoted } from '../../../shared/text/text.ts';
import { factsStating } from '../../recall/similar.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { factState, getFact } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { hasPassed, periodOf, validityOf } from '../../store/tables/validity.ts';
import { evidenceHeardBy, statementOf } from '../checks/statements.ts';
import { pairsAffected, readersGained, type SharesAround } from '../sharing/readers.ts';
import { checked, factText, invalid } from '../validation.ts';
import { datedGist, giveWay, newsIn, redated, requireSoundDates, setValidity } from './dating.ts';
import { ends, says } from './effects.ts';
import { grant } from './grants.ts';
import { callOff } from './predecessors.ts';
import { type Rules, reachesPair, unchanged } from './rules.ts';

export function stateOf({ content, status }: FactState): FactState {
  return { content, status };
}

export function setStatus(journal: Journal, factId: string, status: FactStatus): void {
  journal.update('facts', [factId], { status, updated_at: journal.store.now() });
}

export function factConflict(store: Store, factId: string, base: FactState): Conflict | null {
  const fact = factState(store, factId);
  const was = [base.content];
  if (!fact) return { message: 'The fact is no longer in the store.', was, now: [] };
  if (fact.content !== base.content) return { message: 'The fact has been reworded since.', was, now: [fact.content] };
  if (fact.status === base.status) return null;
  return {
    message: `The fact was ${base.status} and is now ${fact.status}.`,
    was,
    now: isLive(fact.status) ? [fact.content] : [],
  };
}

export function liveFact(store: Store, id: string | undefined): Fact | undefined {
  const fact = id === undefined ? undefined : getFact(store, id);
  return fact && isLive(fact.status) ? fact : undefined;
}

export function replaceable(store: Store, pair: Pair, factId: string | null): Fact | undefined {
  if (factId === null) return undefined;
  const fact = getFact(store, factId);
  if (fact && samePair(fact, pair) && isLive(fact.status)) return fact;
  throw invalid('Nothing was saved', [
    `replaces must name an active or candidate fact of the same pair, and ${quoted(factId)} is not one`,
  ]);
}

function amendPromotion(
  store: Store,
  change: ChangeOf<'set_fact_status'>,
  edit: ChangeEdit,
): ChangeOf<'set_fact_status'> {
  const { content, replaces } = edit;
  const edited = redated(change, edit);
  if (content !== undefined) edited.content = checked(factText, 'content', content);
  if (replaces === change.fact_id) throw invalid('Nothing was saved', ['a fact cannot replace itself']);
  if (replaces !== undefined) {
    const old = replaceable(store, change, replaces);
    edited.replaces = old && { id: old.id, ...stateOf(old) };
  }
  if (edit.decision !== 'reject')
    requireSoundDates(store, redated(validityOf(store, change.fact_id), edited), edited.replaces);
  return edited;
}

/** A fact that is promoted in place of another is also shared as that was. */
export const sharesOfStoredFact: SharesAround<Pair & { fact_id: string; replaces?: { id: string } }> = (
  store,
  { fact_id, replaces },
) => {
  const before = grantsOf(store, fact_id);
  return { before, after: replaces ? [...before, ...grantsOf(store, replaces.id)] : before };
};

/** Whether memory would tell the same with only `keptId`, of two facts in the same words. */
function holdsAlike(store: Store, keptId: string, retiredId: string): boolean {
  const [kept, retired] = [validityOf(store, keptId), validityOf(store, retiredId)];
  return SIDES.every((side) => kept[side] === retired[side]) && (kept.pinned || !retired.pinned);
}

export const setFactStatus: Rules<ChangeOf<'set_fact_status'>> = {
  plan(store, change) {
    const { fact_id, base, status, content, replaces, successor_id } = change;
    if (successor_id !== undefined && !liveFact(store, successor_id)) return null;
    if (change.if_ended && !hasPassed(store, validityOf(store, fact_id).valid_until)) return null;
    const fact = factState(store, fact_id);
    const isReworded = content !== base.content && content !== fact?.content;
    const old = liveFact(store, replaces?.id);
    if (fact?.status === status && !isReworded && !old && !newsIn(store, fact_id, change)) return null;
    return (journal) => {
      if (fact && successor_id !== undefined)
        return giveWay(journal, { id: fact_id, ...fact }, periodOf(store, successor_id).valid_from);
      if (fact?.status === 'active' && !isLive(status)) callOff(journal, fact_id);
      const isBack = status === 'active' && fact?.status === 'superseded';
      const isOver = isBack && hasPassed(store, validityOf(store, fact_id).valid_until);
      const inherited = old && validityOf(store, old.id).pinned ? { pinned: true } : {};
      setValidity(journal, fact_id, redated({ ...inherited, ...(isOver && { valid_until: null }) }, change));
      if (old) giveWay(journal, old, periodOf(store, fact_id).valid_from);
      if (old) grant(journal, fact_id, grantsOf(store, old.id));
      journal.update('facts', [fact_id], { status, ...(isReworded && { content }), updated_at: journal.store.now() });
    };
  },
  conflict: (store, { fact_id, base, replaces }) =>
    factConflict(store, fact_id, base) ?? (replaces ? factConflict(store, replaces.id, replaces) : null),
  rebase(store, change) {
    const fact = liveFact(store, change.fact_id);
    if (!fact) return null;
    const old = liveFact(store, change.replaces?.id);
    const content = change.content === change.base.content ? fact.content : change.content;
    return { ...change, base: stateOf(fact), content, replaces: old && { id: old.id, ...stateOf(old) } };
  },
  pairs: pairsAffected(sharesOfStoredFact),
  gist: ({ fact_id, status, content, successor_id, ...dates }) => ({
    target: fact_id,
    text: `${status}${successor_id === undefined ? '' : ` by ${successor_id}`}: ${datedGist(content, dates)}`,
  }),
  amend: amendPromotion,
  upToDate: unchanged,
  title: () => null,
  // Superseding a duplicate leaves the pair's prompt as it is.
  checkInput(store, change) {
    const { fact_id, status, content, observer_peer_id, replaces } = change;
    const { kind = '', source = '', evidence_message_ids: cited = [] } = getFact(store, fact_id) ?? {};
    const successor = liveFact(store, change.successor_id);
    if (successor)
      return { texts: [], cited: successor.evidence_message_ids, successor: statementOf(store, successor) };
    if (!isLive(status)) return { texts: [], cited, withdrawn: status === 'retracted' ? change : undefined };
    const evidence = evidenceHeardBy(store, observer_peer_id, cited);
    const statement = { ...change, evidence, factId: fact_id, replacedId: replaces?.id };
    return { texts: [content, kind, source], cited, statement };
  },
  isLowRisk: (store, change, { retiredFactIds }) =>
    change.status === 'superseded' &&
    (hasPassed(store, validityOf(store, change.fact_id).valid_until) ||
      factsStating(store, change, change.content).some(
        (twin) =>
          twin.status === 'active' && !retiredFactIds.has(twin.id) && holdsAlike(store, twin.id, change.fact_id),
      )),
  effects: ({ fact_id, status, content }) => [isLive(status) ? says(content) : ends(fact_id)],
  newReaders: readersGained(sharesOfStoredFact),
  reaches: reachesPair,
};

export const editFact: Rules<ChangeOf<'edit_fact'>> = {
  plan(store, { fact_id, content, kind }) {
    const fact = getFact(store, fact_id);
    if (fact?.content === content && fact.kind === kind) return null;
    return (journal) => {
      // A superseded fact ends with its row's last change, unless it has an end of its own.
      if (fact?.status === 'superseded')
        setValidity(journal, fact_id, { valid_until: periodOf(store, fact_id).valid_until });
      journal.update('facts', [fact_id], { content, kind, updated_at: journal.store.now() });
    };
  },
  conflict: (store, { fact_id, base }) => factConflict(store, fact_id, base),
  rebase(store, change) {
    const fact = getFact(store, change.fact_id);
    return fact ? { ...change, base: stateOf(fact) } : null;
  },
  pairs: pairsAffected(sharesOfStoredFact),
  gist: ({ fact_id, content }) => ({ target: fact_id, text: content }),
  amend: unchanged,
  upToDate: unchanged,
  title: () => null,
  checkInput: (_store, { content, kind }) => ({ texts: [content, kind] }),
  isLowRisk: () => false,
  effects: ({ content }) => [says(content)],
  newReaders: readersGained(sharesOfStoredFact),
  reaches: reachesPair,
};

export function rewording(fact: Fact, content: string): ChangeOf<'edit_fact'> {
  return { op: 'edit_fact', fact_id: fact.id, ...pairOf(fact), base: stateOf(fact), content, kind: fact.kind };
}

export function statusChange(
  fact: Pair & FactState & { id: string },
  status: FactStatus,
  reason?: string,
): ChangeOf<'set_fact_status'> {
  return {
    op: 'set_fact_status',
    fact_id: fact.id,
    ...pairOf(fact),
    base: stateOf(fact),
    status,
    content: fact.content,
    reason,
  };
}
