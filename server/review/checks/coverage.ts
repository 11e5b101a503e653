import type { CheckName, Coverage } from '../../../shared/schemas/proposals.ts';
import { endpointOf, lastFailureOf } from '../../models/embeddings.ts';
import { areFactsEmbedded, unembedded } from '../../recall/meaning/statements.ts';
import type { Store } from '../../store/store.ts';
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

export function coverageOf(store: Store, statements: readonly Statement[]): Coverage {
  const checked = statements.flatMap((statement) => checksRunOn(store, statement));
  const count = (check: CheckName): number => checked.filter((name) => name === check).length;
  return {
    facts: statements.length,
    evidence: statements.filter((statement) => whyUnread(statement) === null).length,
    meaning: count('meaning'),
    second_look: count('second_look'),
  };
}

/** A check whose model is failing is not due, so that nobody waits for it. */
export function isChecking(
  store: Store,
  proposal: { id: string; revision: number },
  { facts, meaning, second_look }: Coverage,
  statedTexts: () => string[],
): boolean {
  if (store.readOnly) return false;
  if (second_look < facts && isSecondLookComing(store, proposal)) return true;
  const endpoint = meaning < facts ? endpointOf(store) : null;
  if (endpoint === null || lastFailureOf(endpoint) !== null) return false;
  return !areFactsEmbedded(store, endpoint.model) || unembedded(store, endpoint, statedTexts()).length > 0;
}
