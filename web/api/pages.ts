import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { MeaningReport } from '../../shared/schemas/meaning.ts';
import type { Page } from '../../shared/schemas/paging.ts';

export interface Pages<Item> {
  data: Item[] | undefined;
  total: number | undefined;
  hasMore: boolean;
  /** A search that could not use its whole index. */
  partial: boolean;
  meaning: MeaningReport;
  error: Error | null;
  /** The items are still those of the previous key, or of an earlier visit. */
  outdated: boolean;
  /** Gives the items as they are then. */
  refetch: () => Promise<Item[] | undefined>;
  /** Undefined at the end of the list, and while it is being read. */
  loadMore: (() => void) | undefined;
}

/** A list that is read a page at a time. While a new key loads, the old items stay on screen. */
export function usePages<Item>(
  key: readonly unknown[],
  readPage: (cursor: string | undefined) => Promise<Page<Item> & { partial?: boolean; meaning?: MeaningReport }>,
  /** The key is about to change. */
  isSettling = false,
): Pages<Item> {
  const query = useInfiniteQuery({
    queryKey: ['pages', ...key],
    queryFn: ({ pageParam }) => readPage(pageParam || undefined),
    initialPageParam: '',
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
  const pages = query.data?.pages;
  const canLoad = query.hasNextPage && !query.isFetching && !query.isError;
  return {
    data: useMemo(() => pages?.flatMap((page) => page.items), [pages]),
    total: pages?.[0]?.total,
    hasMore: query.hasNextPage,
    partial: pages?.[0]?.partial ?? false,
    meaning: pages?.[0]?.meaning,
    error: query.error,
    outdated: isSettling || query.isPlaceholderData || !query.isFetchedAfterMount,
    refetch: async () => (await query.refetch()).data?.pages.flatMap((page) => page.items),
    loadMore: canLoad ? () => void query.fetchNextPage({ cancelRefetch: false }) : undefined,
  };
}
