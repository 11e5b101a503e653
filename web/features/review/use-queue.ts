import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Page } from '../../../shared/schemas/paging.ts';
import type { ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { queryClient, routeQuery } from '../../api/queries.ts';

export const waitingQuery = routeQuery('listProposals', { query: { status: 'pending', limit: -1 } });

/** Asks for the queue and its first proposal while the page is still starting, since Review would ask one by one. */
export async function readQueueEarly(): Promise<void> {
  await queryClient.prefetchQuery(waitingQuery);
  const id = queryClient.getQueryData<Page<ProposalSummary>>(waitingQuery.queryKey)?.items[0]?.id;
  if (id !== undefined) await queryClient.prefetchQuery(routeQuery('proposal', { params: { id } }));
}

export type Queue = Pick<UseQueryResult<ProposalSummary[]>, 'data' | 'error'> & { refetch: () => unknown };

/**
 * The waiting proposals, riskiest first as of opening the screen. Deciding a change alters its proposal's
 * risk, so rows keep their places from then on, and new ones join at the end.
 */
export function useQueue(): Queue {
  const { data: page, error, refetch } = useQuery(waitingQuery);
  const [places, setPlaces] = useState<ReadonlyMap<string, number>>(new Map());

  const arrived = page?.items.filter(({ id }) => !places.has(id)) ?? [];
  if (arrived.length > 0) {
    setPlaces(new Map([...places, ...arrived.map(({ id }, index) => [id, places.size + index] as const)]));
  }
  const data = useMemo(
    () => page?.items.toSorted((a, b) => (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0)),
    [page, places],
  );
  return { data, error, refetch };
}

/** The proposal that opens once this one is decided. */
export function nextAfter(waitingIds: string[], id: string): string | undefined {
  return waitingIds[waitingIds.indexOf(id) + 1] ?? waitingIds.find((other) => other !== id);
}

/** Keeps a proposal loaded and current, so that it takes keys the moment it opens. */
export function useReadAhead(id: string | undefined): void {
  useQuery({ ...routeQuery('proposal', { params: { id: id ?? '' } }), enabled: id !== undefined });
}
