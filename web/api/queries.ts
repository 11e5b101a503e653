import { QueryClient, queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import type { RouteInput, RouteName, RouteReply } from '../../shared/routes/table.ts';
import { call } from './client.ts';

// Being offline pauses nothing: the server may be on this machine, and a paused write would be sent unseen later.
// The status poll does the retrying.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
});

/** A claim lapses without a write, so the status poll does not notice. A view that shows one polls for itself. */
export const LAPSE_POLL_MS = 2000;

/** The cache key and fetcher of a reading route, for `useQuery`. */
export function routeQuery<Name extends RouteName>(
  name: Name,
  input: RouteInput<Name>,
): UseQueryOptions<RouteReply<Name>> {
  const queryKey: readonly unknown[] = [name, input];
  return queryOptions({ queryKey, queryFn: () => call(name, input) });
}

/** Reads everything on screen again. Call it after a write, so that the page does not wait for the next poll. */
export function refreshAll(): Promise<void> {
  return queryClient.invalidateQueries();
}

/** Leaves no stored text in the cache. The status holds none, and the shell needs it. */
export function dropAllRead(): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'status' });
  queryClient.getMutationCache().clear();
}
