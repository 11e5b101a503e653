import { nameOf } from '../store/peers.ts';
import type { Store } from '../store/store.ts';
import { OPERATOR, REVIEWER } from './draft.ts';

export function actorName(store: Store, actor: string): string {
  if (actor === REVIEWER.actor) return 'You';
  return actor === OPERATOR.actor ? 'Command line' : nameOf(store, actor);
}
