import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { type Fact, pairOf } from '../../../shared/schemas/rows.ts';
import { cached } from '../../store/cached.ts';
import { contentsOf } from '../../store/ledger/history.ts';
import { editsOfFact } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { validityOf } from '../../store/tables/validity.ts';
import { pairsAffected } from '../sharing/readers.ts';
import { checked, factText } from '../validation.ts';
import { setValidity } from './dating.ts';
import { ends, says } from './effects.ts';
import { factConflict, liveFact, setStatus, sharesOfStoredFact, stateOf } from './facts.ts';
import { type Rules, reachesPair, unchanged } from './rules.ts';

type Merge = ChangeOf<'merge_facts'>;

export function factMerge(kept: Fact, duplicates: readonly Fact[], content = kept.content): Merge {
  return {
    op: 'merge_facts',
    fact_id: kept.id,
    ...pairOf(kept),
    base: stateOf(kept),
    content,
    duplicates: duplicates.map((fact) => ({ id: fact.id, ...stateOf(fact) })),
  };
}

const liveDuplicates = (store: Store, { duplicates }: Merge): Fact[] =>
  duplicates.flatMap(({ id }) => liveFact(store, id) ?? []);

export const mergeFacts: Rules<Merge> = {
  plan(store, change) {
    const { fact_id, base, content } = change;
    if (liveDuplicates(store, change).length === 0) return null;
    return (journal) => {
      // Read now, since another merge of the batch may have added to them.
      const going = liveDuplicates(store, change);
      const cited = [getFact(store, fact_id), ...going].flatMap((fact) => fact?.evidence_message_ids ?? []);
      for (const { id } of going) setStatus(journal, id, 'superseded');
      if (going.some(({ id }) => validityOf(store, id).pinned)) setValidity(journal, fact_id, { pinned: true });
      const evidence = [...new Set(cited)].sort((a, b) => a - b);
      const news = {
        ...(evidence.length > new Set(getFact(store, fact_id)?.evidence_message_ids).size && {
          evidence_json: JSON.stringify(evidence),
        }),
        ...(content !== base.content && { content, updated_at: store.now() }),
      };
      if (Object.keys(news).length > 0) journal.update('facts', [fact_id], news);
    };
  },
  conflict: (store, { fact_id, base, duplicates }) =>
    [{ id: fact_id, ...base }, ...duplicates]
      .map((fact) => factConflict(store, fact.id, fact))
      .find((conflict) => conflict !== null) ?? null,
  rebase(store, change) {
    const kept = liveFact(store, change.fact_id);
    // One that has been reworded may be no duplicate any more.
    const unmoved = change.duplicates.filter((fact) => !factConflict(store, fact.id, fact));
    if (kept?.content !== change.base.content || kept.status !== change.base.status || unmoved.length === 0)
      return null;
    return { ...change, duplicates: unmoved };
  },
  pairs: pairsAffected(sharesOfStoredFact),
  gist: ({ fact_id, content, duplicates }) => ({
    target: fact_id,
    text: `${content} (for ${duplicates.map(({ id }) => id).join(', ')})`,
  }),
  amend: (_store, change, { content }) =>
    content === undefined ? change : { ...change, content: checked(factText, 'content', content) },
  upToDate: unchanged,
  title: () => null,
  checkInput: (store, change) => ({
    texts: change.content === change.base.content ? [] : [change.content],
    cited: [
      ...new Set(
        [change.fact_id, ...change.duplicates.map(({ id }) => id)].flatMap(
          (id) => getFact(store, id)?.evidence_message_ids ?? [],
        ),
      ),
    ],
  }),
  isLowRisk: () => false,
  effects: ({ base, content, duplicates }) => [
    ...duplicates.map(({ id }) => ends(id)),
    ...(content === base.content ? [] : [says(content)]),
  ],
  newReaders: () => [],
  reaches: reachesPair,
};

/** For each fact that an entry merged away, the one that stayed. */
const mergedIn = cached('memory changes', (store, historyId: string): Map<string, string> => {
  const accepted = contentsOf(store, historyId).changes.filter(({ decision }) => decision === 'accept');
  return new Map(
    accepted.flatMap(({ change }) =>
      change.op === 'merge_facts' ? change.duplicates.map(({ id }) => [id, change.fact_id] as const) : [],
    ),
  );
});

/** The fact that now says what this one did. Such a fact is superseded, but has not stopped being true. */
export function mergedInto(store: Store, { id, status }: Pick<Fact, 'id' | 'status'>): string | undefined {
  if (status !== 'superseded') return undefined;
  return editsOfFact(store, id)
    .map(({ historyId }) => mergedIn(store, historyId).get(id))
    .findLast((keptId) => keptId !== undefined);
}
