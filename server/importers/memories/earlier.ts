import type { Change } from '../../../shared/changes/changes.ts';
import { type Fact, isLive, type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { rewording, stateOf, statusChange } from '../../review/ops/facts.ts';
import { digest } from '../../store/ids.ts';
import type { Store } from '../../store/store.ts';
import { provenanceOf } from '../../store/tables/fact-notes.ts';
import { listFacts } from '../../store/tables/facts.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import type { AsImported, FactRow } from './memory.ts';
import { distinctBy } from './repeats.ts';

// An import only adds. What the source has changed or dropped since an earlier one is for the person to decide.

export interface Earlier {
  fact: Fact;
  was: Partial<AsImported>;
}

export function earlierFacts(store: Store, source: string): Earlier[] {
  const { items } = listFacts(store, { source }, { limit: -1 });
  return items.map((fact) => ({ fact, was: provenanceOf(store, fact.id)?.as_imported ?? {} }));
}

/** A rerun may name the peers that an earlier import took by default. Its rows then have other ids for the same facts. */
export function withEarlierIds(earlier: Earlier[], rows: FactRow[]): FactRow[] {
  const keyOf = (pair: Pair, { wording, origin }: Earlier['was']): string =>
    JSON.stringify([pairOf(pair), wording, origin]);
  const ids = new Map(earlier.map(({ fact, was }) => [keyOf(fact, was), fact.id]));
  const stored = new Set(earlier.map(({ fact }) => fact.id));
  return rows.map((row) =>
    stored.has(row.id) ? row : { ...row, id: ids.get(keyOf(row, row.metadata.as_imported)) ?? row.id },
  );
}

function changesTo(store: Store, { fact, was }: Earlier, now: FactRow): Change[] {
  const is = now.metadata.as_imported;
  if (is.was_superseded && !was.was_superseded) return [statusChange(fact, 'superseded', 'Superseded at the source')];
  const withdrawn = Object.entries(was.shares ?? {}).flatMap(([share, here]) => (is.shares?.[share] ? [] : here));
  const revoke = grantsOf(store, fact.id).filter((share) => withdrawn.includes(share) && !now.shares?.includes(share));
  const target = { fact_id: fact.id, ...pairOf(fact), base: stateOf(fact) };
  return [
    ...(revoke.length > 0 ? [{ op: 'share_fact' as const, ...target, grant: [], revoke }] : []),
    ...(is.wording !== was.wording && now.content !== fact.content ? [rewording(fact, now.content)] : []),
  ];
}

/** `batches` are those that were read whole. A fact that has been reworded here is the person's own, and stays. */
export function changesSince(store: Store, earlier: Earlier[], rows: FactRow[], batches: Set<string>): Change[] {
  if (earlier.length === 0) return [];
  // Of an old entry and a current one in the same words, the current one counts.
  const byId = new Map(distinctBy(rows, ({ id }) => id).map((row) => [row.id, row]));
  const stated = new Set(rows.map(({ content, metadata }) => metadata.as_imported.batch + statementForm(content)));
  return earlier.flatMap(({ fact, was }) => {
    if (!isLive(fact.status)) return [];
    const now = byId.get(fact.id);
    if (now) return changesTo(store, { fact, was }, now);
    const { batch = '' } = was;
    const hasGone = batches.has(batch) && !stated.has(batch + statementForm(fact.content));
    return hasGone && was.wording === digest(fact.content)
      ? [statusChange(fact, 'retracted', 'No longer at the source')]
      : [];
  });
}
