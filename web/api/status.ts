import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { hasFarToGo, isFarBehind } from '../../shared/schemas/progress.ts';
import type { Status } from '../../shared/schemas/status.ts';
import { queryClient, routeQuery } from './queries.ts';

const POLL_MS = 1000;
const POLLS_PER_REFETCH_WHILE_INDEXING = 15;
export const statusQuery = routeQuery('status', {});

export function isIndexing({ read_only, indexed }: Status): boolean {
  return !read_only && isFarBehind(indexed);
}

/** Every batch of indexing or scanning moves the version, so meanwhile the page follows the counts, and catches up now and then. */
function versionOf(status: Status): number | string {
  if (!isIndexing(status) && !hasFarToGo(status.findings.examined)) return status.version;
  const polls = queryClient.getQueryState(statusQuery.queryKey)?.dataUpdateCount ?? 0;
  return JSON.stringify([
    { ...status.counts, findings: status.counts.findings > 0 },
    Math.floor(polls / POLLS_PER_REFETCH_WHILE_INDEXING),
  ]);
}

/** Polls the server, and refetches what is on screen when any process has written. The shell calls it, once. */
export function useLiveStatus(): { status: Status | undefined; error: Error | null } {
  const { data: status, error, isSuccess } = useQuery({ ...statusQuery, refetchInterval: POLL_MS });

  // A query with no data forgets its error during each new attempt, which would make the message blink.
  const [lastError, setLastError] = useState(error);
  if (error !== lastError && (error || isSuccess)) setLastError(error);

  const version = isSuccess ? versionOf(status) : null;
  const shownVersion = useRef(version);
  useEffect(() => {
    if (version === shownVersion.current) return;
    shownVersion.current = version;
    // Nothing has been shown before the first reply.
    const { dataUpdateCount, errorUpdateCount } = queryClient.getQueryState(statusQuery.queryKey) ?? {};
    if (dataUpdateCount === 1 && errorUpdateCount === 0) return;
    if (version !== null) void queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'status' });
  }, [version]);

  return { status, error: lastError };
}

/** One value of the latest status. The caller renders again only when that value changes. */
export function useStatus<Value>(select: (status: Status) => Value): Value | undefined {
  return useQuery({ queryKey: statusQuery.queryKey, queryFn: statusQuery.queryFn, staleTime: Infinity, select }).data;
}

export function useCanWrite(): boolean {
  return useStatus((status) => !status.read_only) ?? false;
}
