import type { Change } from '../../shared/changes/changes.ts';
import { pairOf } from '../../shared/schemas/rows.ts';
import { factsStating } from '../recall/similar.ts';
import type { Store } from '../store/store.ts';
import { cardLines } from '../store/tables/cards.ts';
import { getFacts } from '../store/tables/facts.ts';
import { cardReplacement } from './ops/cards.ts';

/** Takes these facts' own words off their cards, where they would stay in every prompt, unless another fact says so too. */
export function cardsWithout(store: Store, factIds: readonly string[]): Change[] {
  const going = new Set(factIds);
  const pairs = new Map(getFacts(store, factIds).map((fact) => [JSON.stringify(pairOf(fact)), pairOf(fact)]));
  return [...pairs.values()].flatMap((pair) => {
    const base = cardLines(store, pair);
    const items = base.filter((line) => {
      const saying = factsStating(store, pair, line).filter(({ status }) => status === 'active');
      return saying.length === 0 || saying.some(({ id }) => !going.has(id));
    });
    return items.length < base.length ? [cardReplacement(pair, base, items)] : [];
  });
}
