import type { ChangeOf, FactState, NewFactChange } from '../../../shared/changes/changes.ts';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import { type Fact, type FactStatus, isLive, type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { isRepoShare } from '../../../shared/schemas/sharing.ts';
import { factsStating } from '../../recall/similar.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { factState, getFact } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { pairsAffected } from '../sharing/readers.ts';
import { existingShares, grant, missingGrants, shareConflict } from './grants.ts';
import type { Batch, Rules, Write } from './rules.ts';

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

/** Saying a known fact again shares it as asked. A default does not overrule how it is shared already, but a note may be for two repositories. */
function planSharing(store: Store, { id }: Fact, { shares = [], shares_by_default }: NewFactChange): Write | null {
  const isNote = (share: string): boolean => isRepoShare(share) && grantsOf(store, id).some(isRepoShare);
  const missing = missingGrants(store, id, shares_by_default ? shares.filter(isNote) : shares);
  return missing.length > 0 ? (journal) => grant(journal, id, missing) : null;
}

/** Adds the fact unless the pair already has it. An active one takes over from candidates that say the same. */
function planInsert(store: Store, change: NewFactChange, id: string, batch: Batch): Write | null {
  const twins = factsStating(store, change, change.content).filter((twin) => !batch.retiredFactIds.has(twin.id));
  const isKnown = ({ status }: Fact): boolean =>
    status === change.status || (status === 'active' && change.status === 'candidate');
  const known = twins.find(isKnown);
  if (known) return planSharing(store, known, change);
  const inherited = change.op === 'replace_fact' ? grantsOf(store, change.fact_id) : [];
  return (journal) => {
    const { kind, content, confidence, status, source } = change;
    const now = journal.store.now();
    for (const twin of twins) {
      if (twin.status === 'candidate' && status === 'active') setStatus(journal, twin.id, 'superseded');
    }
    journal.insertFact({
      id,
      ...pairOf(change),
      scope: 'global',
      scope_id: null,
      kind,
      content,
      confidence,
      status,
      source,
      evidence_json: JSON.stringify(change.evidence_message_ids),
      created_at: now,
      updated_at: now,
    });
    grant(journal, id, [...(change.shares ?? []), ...inherited]);
    if (status === 'candidate') {
      journal.upsert('desk_fact_notes', { fact_id: id, confidence_stated: Number(change.confidence_stated ?? true) });
    }
  };
}

/** The same new fact, superseding `old` if there is one. */
export function replacing(change: NewFactChange, old: Fact | undefined): NewFactChange {
  if (change.op === 'add_fact') {
    return old
      ? { ...change, op: 'replace_fact', fact_id: old.id, base: stateOf(old), new_fact_id: change.fact_id }
      : change;
  }
  const { base: _base, new_fact_id, ...rest } = change;
  return replacing({ ...rest, op: 'add_fact', fact_id: new_fact_id }, old);
}

function liveFact(store: Store, id: string | undefined): Fact | undefined {
  const fact = id === undefined ? undefined : getFact(store, id);
  return fact && isLive(fact.status) ? fact : undefined;
}

function withExistingShares(store: Store, change: NewFactChange): NewFactChange {
  return { ...change, shares: change.shares && existingShares(store, change.shares) };
}

export const addFact: Rules<ChangeOf<'add_fact'>> = {
  plan: (store, change, batch) => planInsert(store, change, change.fact_id, batch),
  conflict: (store, change) => idConflict(store, change.fact_id) ?? shareConflict(store, change.shares),
  rebase: (store, change) => (getFact(store, change.fact_id) ? null : withExistingShares(store, change)),
  pairs: pairsAffected,
  gist: ({ content, shares, shares_by_default }) => ({
    target: (!shares_by_default && shares?.join()) || null,
    text: content,
  }),
};

/** Only a reopened proposal meets its own fact, when an undo had to leave that in place. */
function idConflict(store: Store, id: string): Conflict | null {
  const fact = getFact(store, id);
  return fact ? { message: 'This fact was stored before and has changed since.', was: [], now: [fact.content] } : null;
}

export const replaceFact: Rules<ChangeOf<'replace_fact'>> = {
  plan(store, change, batch) {
    const old = liveFact(store, change.fact_id);
    if (old?.content === change.content && old.kind === change.kind && old.status === change.status) return null;
    const insert = planInsert(store, change, change.new_fact_id, batch);
    if (!old) return insert;
    return (journal) => {
      setStatus(journal, old.id, 'superseded');
      insert?.(journal);
    };
  },
  conflict: (store, change) =>
    factConflict(store, change.fact_id, change.base) ??
    idConflict(store, change.new_fact_id) ??
    shareConflict(store, change.shares),
  rebase: (store, change) =>
    getFact(store, change.new_fact_id)
      ? null
      : replacing(withExistingShares(store, change), liveFact(store, change.fact_id)),
  pairs: pairsAffected,
  gist: ({ fact_id, content }) => ({ target: fact_id, text: content }),
};

export const setFactStatus: Rules<ChangeOf<'set_fact_status'>> = {
  plan(store, { fact_id, base, status, content, replaces }) {
    const fact = factState(store, fact_id);
    const isReworded = content !== base.content && content !== fact?.content;
    const old = liveFact(store, replaces?.id);
    if (fact?.status === status && !isReworded && !old) return null;
    return (journal) => {
      if (old) setStatus(journal, old.id, 'superseded');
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
  pairs: pairsAffected,
  gist: ({ fact_id, status, content }) => ({ target: fact_id, text: `${status}: ${content}` }),
};

export const editFact: Rules<ChangeOf<'edit_fact'>> = {
  plan(store, { fact_id, content, kind }) {
    const fact = getFact(store, fact_id);
    if (fact?.content === content && fact.kind === kind) return null;
    return (journal) => journal.update('facts', [fact_id], { content, kind, updated_at: journal.store.now() });
  },
  conflict: (store, { fact_id, base }) => factConflict(store, fact_id, base),
  rebase(store, change) {
    const fact = getFact(store, change.fact_id);
    return fact ? { ...change, base: stateOf(fact) } : null;
  },
  pairs: pairsAffected,
  gist: ({ fact_id, content }) => ({ target: fact_id, text: content }),
};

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
