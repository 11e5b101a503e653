import type { Store } from '../store/store.ts';
import { getSetting } from '../store/tables/settings.ts';

/** The chat endpoint that the person has named for the second look, and how this process has fared with it. */
export interface ChecksEndpoint {
  readonly url: string;
  readonly model: string;
  /** Aborted once the settings are seen to name another, or none. */
  readonly inUse: AbortController;
  /** Why the last request brought no verdict. */
  failure: string | null;
  /** Nobody should wait for it. */
  isFailing: boolean;
  /** Its server has said that it passes this model's requests on to another. */
  isRelayed: boolean;
  /** Proposals, each as its id and revision, with nothing left to ask but facts that it has given up on. */
  givenUp: ReadonlySet<string>;
}

const endpoints = new WeakMap<Store, ChecksEndpoint>();

/** `null` unless both settings are set. A change of either starts afresh. */
export function checksEndpointOf(store: Store): ChecksEndpoint | null {
  const url = getSetting(store, 'checks.url');
  const model = url && getSetting(store, 'checks.model');
  const last = endpoints.get(store);
  if (last?.url === url && last.model === model) return last;
  last?.inUse.abort();
  endpoints.delete(store);
  if (!model) return null;
  const endpoint = {
    url,
    model,
    inUse: new AbortController(),
    failure: null,
    isFailing: false,
    isRelayed: false,
    givenUp: new Set<string>(),
  };
  endpoints.set(store, endpoint);
  return endpoint;
}

export function revisionKey({ id, revision }: { id: string; revision: number }): string {
  return `${id} ${revision}`;
}
