import type { Ranking } from '../../shared/schemas/ranking.ts';
import { type PassageResult, passageCorpus, passageResult } from '../recall/search/passage-corpus.ts';
import { rankingOf, search } from '../recall/search/search.ts';
import type { Store } from '../store/store.ts';

/** For the operator, from whom no claim withholds anything. */
export function searchPassages(store: Store, repoId: string, text: string, limit: number): (PassageResult & Ranking)[] {
  const { hits, query } = search(passageCorpus(store, repoId), text, limit);
  return hits.map((hit) => {
    const { score, why } = rankingOf(hit, query);
    const reasons = why.map((reason) => ({ ...reason, text: reason.text.replace(/^Its evidence/, 'Its heading') }));
    return { ...passageResult(hit.row), score, why: reasons };
  });
}
