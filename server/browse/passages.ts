import type { Ranking } from '../../shared/schemas/ranking.ts';
import { find } from '../recall/find.ts';
import { operatorScope } from '../recall/scope.ts';
import { type PassageResult, passageResult } from '../recall/search/passage-corpus.ts';
import { rankingOf } from '../recall/search/search.ts';
import type { Store } from '../store/store.ts';

/** For the operator, from whom no claim withholds anything. */
export function searchPassages(store: Store, repoId: string, text: string, limit: number): (PassageResult & Ranking)[] {
  const { hits, query } = find(store, operatorScope(store), { in: 'passages', repoId, text, limit });
  return hits.map((hit) => {
    const { score, why } = rankingOf(hit, query);
    const reasons = why.map((reason) => ({ ...reason, text: reason.text.replace(/^Its evidence/, 'Its heading') }));
    return { ...passageResult(hit.row), score, why: reasons };
  });
}
