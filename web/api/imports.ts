import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import { MemdeskError } from '../../shared/errors.ts';
import type { FoundSources, ImportJob, SourceChoice } from '../../shared/routes/imports.ts';
import { call } from './client.ts';
import { queryClient, routeQuery } from './queries.ts';

const POLL_MS = 300;
const latestQuery = routeQuery('latestImport', {});

async function setLatest(job: ImportJob | null): Promise<void> {
  // A poll that was sent before the change would bring the old job back.
  await queryClient.cancelQueries(latestQuery);
  queryClient.setQueryData(latestQuery.queryKey, { job });
}

/** What there is to import. Writes to the store do not change that, so it is looked for once for each screen. */
export function useFoundSources(): UseQueryResult<FoundSources> {
  return useQuery({ ...routeQuery('importSources', {}), staleTime: 'static', gcTime: 0 });
}

/** The server's one import job, polled while it runs. */
export function useLatestJob(): ImportJob | null {
  const { data } = useQuery({
    ...latestQuery,
    refetchInterval: ({ state }) => (state.data?.job?.running ? POLL_MS : false),
  });
  return data?.job ?? null;
}

export function useStartJob(mode: ImportJob['mode']): UseMutationResult<ImportJob, Error, SourceChoice> {
  return useMutation({
    mutationFn: (source: SourceChoice) => call('startImport', { body: { mode, source } }),
    onSuccess: setLatest,
    // The source may hold a key.
    gcTime: 0,
  });
}

/** Imports the source, and tells of its job until that has ended. */
export async function importToTheEnd(source: SourceChoice, onState: (job: ImportJob) => void): Promise<void> {
  let job = await call('startImport', { body: { mode: 'apply', source } });
  for (onState(job); job.running; onState(job)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const latest = (await call('latestImport', {})).job;
    if (latest?.id !== job.id)
      throw new MemdeskError('conflict', 'Another tab took over importing. History shows what has been imported.');
    job = latest;
  }
}

export function useDismissJob(): UseMutationResult<unknown, Error, string> {
  return useMutation({
    mutationFn: (id: string) => call('dismissImport', { params: { id } }).then(({ job }) => setLatest(job)),
  });
}
