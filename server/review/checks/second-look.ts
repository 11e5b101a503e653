import type { Flag } from '../../../shared/schemas/proposals.ts';
import { keptFlags } from '../../store/ledger/fact-checks.ts';
import type { Store } from '../../store/store.ts';
import { factState } from '../../store/tables/facts.ts';
import type { CheckInput, Statement } from './check.ts';
import { wordingOf } from './statements.ts';

export function hasHadSecondLook(store: Store, statement: Statement): boolean {
  return keptFlags(store, wordingOf(statement), 'second_look') !== undefined;
}

/** Its verdict, unless that names a fact which has ended since or is being replaced. */
export function secondLookFlags(store: Store, { statement }: CheckInput): Flag[] {
  if (!statement) return [];
  const stands = (id: string): boolean => id !== statement.replacedId && factState(store, id)?.status === 'active';
  const flags = keptFlags(store, wordingOf(statement), 'second_look') ?? [];
  return flags.filter(({ fact_id }) => fact_id === undefined || stands(fact_id));
}
