import type { CheckName, Coverage } from '../../../shared/schemas/proposals.ts';
import { checksEndpointOf } from '../../models/checks-endpoint.ts';
import { endpointOf, lastFailureOf } from '../../models/embeddings.ts';
import { areFactsEmbedded, unembedded } from '../../recall/meaning/statements.ts';
import { cached } from '../../store/cached.ts';
import type { StoredChange, StoredProposal } from '../../store/ledger/proposals.ts';
import type { Store } from '../../store/store.ts';
import { acceptedOf } from '../apply.ts';
import { rulesFor } from '../ops/table.ts';
import type { Statement } from './check.ts';
import { isComparedByMeaning } from './likeness.ts';
import { hasHadSecondLook, isSecondLookComing } from './second-look.ts';
import { whyUnread } from './support/support.ts';

// What has been checked, so that "no flags" is never taken for more than it is.

export function checksRunOn(store: Store, statement: Statement | undefined): CheckName[] {
  const checked: CheckName[] = ['rules'];
  if (statement && isComparedByMeaning(store, statement)) checked.push('meaning');
  if (statement && hasHadSecondLook(store, statement)) checked.push('second_look');
  return checked;
}

export function coverageOf(store: Store, changes: readonly StoredChange[]): Coverage {
  const statements = acceptedOf(changes).flatMap(
    (change) => rulesFor(change).checkInput(store, change).statement ?? [],
  );
  const checked = statements.flatMap((statement) => checksRunOn(store, statement));
  const count = (check: CheckName): number => checked.filter((name) => name === check).length;
  return {
    facts: statements.length,
    evidence: statements.filter((statement) => whyUnread(statement) === null).length,
    meaning: count('meaning'),
    second_look: count('second_look'),
  };
}

const modelsOf = cached('any write', (store) => ({
  endpoint: endpointOf(store),
  asksForLook: checksEndpointOf(store) !== null,
}));

/** A check whose model is failing is not due, so that nobody waits for it. */
export function isChecking(
  store: Store,
  proposal: StoredProposal,
  changes: readonly StoredChange[],
  coverage: Coverage,
): boolean {
  const { facts, meaning, second_look } = coverage;
  const { endpoint, asksForLook } = modelsOf(store);
  if (store.readOnly) return false;
  if (second_look < facts && asksForLook && isSecondLookComing(store, proposal)) return true;
  if (meaning === facts || endpoint === null || lastFailureOf(endpoint) !== null) return false;
  return !areFactsEmbedded(store, endpoint.model) || unembedded(store, endpoint, statedIn(store, changes)).length > 0;
}

/** The texts of the facts that the changes state, accepted or not. */
export function statedIn(store: Store, changes: readonly StoredChange[]): string[] {
  return changes.flatMap(({ change }) => rulesFor(change).checkInput(store, change).statement?.content ?? []);
}
