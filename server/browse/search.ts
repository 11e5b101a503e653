import type { z } from 'zod';
import type { SearchReply, searchQuerySchema } from '../../shared/browse.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { PageQuery } from '../../shared/paging.ts';
import { factCorpus, messageCorpus } from '../recall/corpus.ts';
import { search } from '../recall/search.ts';
import { mapPage, slicePage } from '../store/query.ts';
import type { Store } from '../store/store.ts';
import { factFilterOf, listedFact } from './facts.ts';
import { messageFilterOf, messageLister } from './sessions.ts';

export function searchStore(store: Store, query: z.output<typeof searchQuerySchema> & PageQuery): SearchReply {
  const most = query.limit < 0 ? -1 : Math.max(LIMITS.searchResults, query.limit);
  if (query.in === 'facts') {
    const { hits, partial } = search(factCorpus(store, factFilterOf(store, query)), query.q, most);
    return { ...mapPage(slicePage(hits, query), ({ row, score }) => ({ ...listedFact(store, row), score })), partial };
  }
  const { hits, partial } = search(messageCorpus(store, messageFilterOf(store, query)), query.q, most);
  const page = slicePage(hits, query);
  const listed = messageLister(
    store,
    page.items.map(({ row }) => row),
  );
  return { ...mapPage(page, ({ row, score }) => ({ ...listed(row), score })), partial };
}
