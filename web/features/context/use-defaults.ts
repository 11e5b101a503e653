import { useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { useEffect } from 'react';
import { idIn } from '../../../shared/schemas/sharing.ts';
import { routeQuery } from '../../api/queries.ts';
import { useDefaultPair } from '../../ui/memory/use-default-pair.ts';
import { useIsStaying } from '../../ui/use-is-staying.ts';
import type { ContextSearch } from './search.ts';

/**
 * Completes an address that lacks its pair: from the fact asked about, or else with the best known person and their
 * latest session. The choice goes into the address, so that a later write cannot change whose context is on screen.
 */
export function useDefaults(search: ContextSearch): Error | null {
  const navigate = useNavigate({ from: '/context' });
  const incomplete = !search.peer || !search.observer;
  const asked = useQuery({
    ...routeQuery('fact', { params: { id: search.about ?? '' } }),
    enabled: !search.peer && Boolean(search.about),
  });
  const fact = search.peer ? undefined : asked.data;
  const { peer, observer, error } = useDefaultPair({
    peer: search.peer || fact?.subject_peer_id,
    observer: search.observer || fact?.observer_peer_id,
  });
  const sessions = useQuery({
    ...routeQuery('listSessions', { query: { peer, limit: 1 } }),
    enabled: incomplete && peer !== undefined,
  });
  const session = search.session ?? sessions.data?.items[0]?.id;

  const repo = search.repo ?? fact?.shares.flatMap((one) => idIn(one.share, 'repo') ?? [])[0];

  const ready = useIsStaying() && incomplete && observer !== undefined && !asked.isLoading && !sessions.isPending;
  useEffect(() => {
    if (ready) void navigate({ search: (old) => ({ ...old, peer, observer, session, repo }), replace: true });
  }, [ready, navigate, peer, observer, session, repo]);
  return error;
}
