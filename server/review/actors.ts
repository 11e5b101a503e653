import type { Store } from '../store/store.ts';
import { nameOf } from '../store/tables/peers.ts';
import { OPERATOR, REVIEWER } from './draft.ts';

export function actorName(store: Store, actor: string): string {
  if (actor === REVIEWER.actor) return 'You';
  return actor === OPERATOR.actor ? 'Command line' : nameOf(store, actor);
}
