import type { Period } from '../../../shared/schemas/validity.ts';
import type { Store } from '../../store/store.ts';
import { periodOf } from '../../store/tables/validity.ts';

export type Dated<Row> = Row & Pick<Period, 'valid_from' | 'valid_until' | 'pinned'>;

/** A fact as an agent is shown it, with the keys that it may write itself. */
export function withDates<Row extends { id: string }>(store: Store, fact: Row): Dated<Row> {
  const { valid_from, valid_until, pinned } = periodOf(store, fact.id);
  return { ...fact, valid_from, valid_until, pinned };
}
