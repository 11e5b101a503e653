import type { Store } from '../store/store.ts';
import type { Withholding } from './claims.ts';
import type { Requester } from './visibility.ts';

/** Who is reading, when, and what is held back from them. It is made once for a request, and handed down. */
export interface Scope<Who extends Requester | null = Requester | null> {
  /** `null` is the operator, who may read everything. */
  requester: Who;
  /** It moves every second, so no cache is keyed on it. */
  asOf: string;
  /** What other agents have claimed. */
  withheld: Withholding | null;
}

export function agentScope<Who extends Requester>(
  store: Store,
  requester: Who,
  withheld: Withholding | null = null,
): Scope<Who> {
  return { requester, asOf: store.now(), withheld };
}

export function operatorScope(store: Store): Scope<null> {
  return { requester: null, asOf: store.now(), withheld: null };
}
