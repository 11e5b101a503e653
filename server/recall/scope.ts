import type { Store } from '../store/store.ts';
import { type Held, heldNow, heldOn } from '../store/tables/validity.ts';
import type { Withholding } from './claims.ts';
import type { Requester } from './visibility.ts';

/** Who is reading, when, and what is held back from them. It is made once for a request, and handed down. */
export interface Scope<Who extends Requester | null = Requester | null> {
  /** `null` is the operator, who may read everything. */
  requester: Who;
  /** It moves every second, so no cache is keyed on it. */
  asOf: string;
  /** Which facts count. It moves only when one starts or ends, or the day does. */
  held: Held;
  /** What other agents have claimed. */
  withheld: Withholding | null;
}

export function agentScope<Who extends Requester>(
  store: Store,
  requester: Who,
  withheld: Withholding | null = null,
): Scope<Who> {
  return { requester, asOf: store.now(), held: heldNow(store), withheld };
}

export function operatorScope(store: Store): Scope<null> {
  return { requester: null, asOf: store.now(), held: heldNow(store), withheld: null };
}

export interface TimeAsked {
  as_of?: string | undefined;
  include_ended?: boolean | undefined;
}

/** The same reader at another time, under today's sharing. */
export function scopeAt<Given extends Scope>(store: Store, scope: Given, { as_of, include_ended }: TimeAsked): Given {
  if (!as_of) return include_ended ? { ...scope, held: { when: 'ever' } } : scope;
  const held = heldOn(store, as_of);
  return { ...scope, asOf: held.instant, held };
}
