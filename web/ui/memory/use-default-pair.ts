import { useQuery } from '@tanstack/react-query';
import { routeQuery } from '../../api/queries.ts';

interface PartialPair {
  peer?: string | undefined;
  observer?: string | undefined;
}

/** Fills what is not chosen, once it has loaded: the person best known, and whoever remembers them. */
export function useDefaultPair(chosen: PartialPair): PartialPair & { error: Error | null } {
  const peers = useQuery(routeQuery('listPeers', { query: {} }));
  const ranked = [...(peers.data?.items ?? [])].sort(
    (a, b) => Number(b.kind === 'human') - Number(a.kind === 'human') || b.fact_count - a.fact_count,
  );
  const peer = chosen.peer ?? ranked[0]?.id;
  const { data, error } = useQuery({
    ...routeQuery('peer', { params: { id: peer ?? '' } }),
    enabled: peer !== undefined && chosen.observer === undefined,
  });
  const observer = chosen.observer ?? (data && (data.observers[0]?.id ?? data.id));
  return { peer, observer, error: peers.error ?? error };
}
