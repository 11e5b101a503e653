import type { Pair } from '../../../shared/schemas/rows.ts';
import type { ShadowRecord } from '../../../shared/schemas/shadow.ts';
import { MEMORY_FILES } from '../../importers/hermes/entries.ts';
import type { Store } from '../../store/store.ts';
import type { Caller } from '../caller.ts';
import { entriesOf } from '../mirror.ts';
import { compareTurn } from './compare.ts';

export function compareLiveTurn(store: Store, caller: Caller, pair: Pair, query: string): ShadowRecord {
  const entries = MEMORY_FILES.flatMap((file) => entriesOf(caller, file) ?? []);
  const turn = { timestamp: store.now(), query, session_id: caller.session.id, requester: caller, pair };
  return store.read(() => compareTurn(store, { ...turn, phase: 'live' }, entries));
}
