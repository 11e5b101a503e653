import type { CheckName, Flag } from '../../../shared/schemas/proposals.ts';
import { checksEndpointOf, revisionKey } from '../../models/checks-endpoint.ts';
import { keptFlags } from '../../store/ledger/fact-checks.ts';
import type { Store } from '../../store/store.ts';
import { factState } from '../../store/tables/facts.ts';
import { asItStands } from '../../store/tables/validity.ts';
import type { CheckInput, Statement } from './check.ts';
import { relativeDateFlags } from './relative-dates.ts';
import { wordingOf } from './statements.ts';

export function hasHadSecondLook(store: Store, statement: Statement): boolean {
  return keptFlags(store, wordingOf(statement), 'second_look') !== undefined;
}

/** Whether Memdesk will itself ask about those facts of a proposal that have had none. */
export function isSecondLookComing(store: Store, proposal: { id: string; revision: number }): boolean {
  const endpoint = checksEndpointOf(store);
  return endpoint !== null && !endpoint.isFailing && !endpoint.givenUp.has(revisionKey(proposal));
}

/** What a check said of this wording, but for a flag that names a fact which has ended since or is being replaced. */
export function standingFlags(store: Store, statement: Statement, check: CheckName): Flag[] {
  const stands = (id: string): boolean =>
    id !== statement.replacedId &&
    asItStands(store, { id, status: factState(store, id)?.status ?? '' }).status === 'active';
  const flags = keptFlags(store, wordingOf(statement), check) ?? [];
  return (
    flags
      .filter(({ fact_id }) => fact_id === undefined || stands(fact_id))
      // Its days follow the person's zone, and its offer the fact's dates.
      .flatMap((flag) => (flag.code === 'relative_date' ? relativeDateFlags(store, { texts: [], statement }) : flag))
  );
}

export function secondLookFlags(store: Store, { statement }: CheckInput): Flag[] {
  return statement ? standingFlags(store, statement, 'second_look') : [];
}
