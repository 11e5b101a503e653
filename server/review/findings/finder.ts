import type { Fact } from '../../../shared/schemas/rows.ts';
import { factsStating, type Neighbourhood } from '../../recall/similar.ts';
import type { Store } from '../../store/store.ts';
import type { Statement } from '../checks/check.ts';
import { neighbourhoodOf } from '../checks/likeness.ts';

/** Picks the few facts of its pair that a statement is compared with. */
export interface Finder {
  /** Those in the same words, which may include the fact itself. */
  twins(fact: Fact): Fact[];
  around(statement: Statement): Neighbourhood;
}

/** Through the search index, as for a waiting change. It needs no preparation, so it suits a few facts. */
export function searching(store: Store): Finder {
  return {
    twins: (fact) => factsStating(store, fact, fact.content),
    around: (statement) => neighbourhoodOf(store, statement),
  };
}
