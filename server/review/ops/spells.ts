import type { Store } from '../../store/store.ts';
import { periodOf } from '../../store/tables/validity.ts';
import { endsBefore } from './dating.ts';

/** Whether two stored facts hold at some one time. If not, they are no twins, even in the same words. */
export function overlap(store: Store, oneId: string, otherId: string): boolean {
  const [one, other] = [periodOf(store, oneId), periodOf(store, otherId)];
  return !endsBefore(store, one.valid_until, other.valid_from) && !endsBefore(store, other.valid_until, one.valid_from);
}
