import type { z } from 'zod';
import type { SearchReply, searchQuerySchema } from '../../shared/browse.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { PageQuery } from '../../shared/paging.ts';
import { factCorpus } from '../recall/fact-corpus.ts';
import { messageCorpus } from '../recall/message-corpus.ts';
import { rankingOf, search } from '../recall/search.ts';
import { mapPage, slicePage } from '../store/query.ts';
import type { Store } from '../store/store.ts';
import { factFilterOf, listedFact } from './facts.ts';
import { messageFilterOf, messageLister } from './sessions.ts';

export function searchStore(store: Store, query: z.output<typeof searchQuerySchema> & PageQuery): SearchReply {
  const most = query.limit < 0 ? -1 : Math.max(LIMITS.searchResults, query.limit);
  if (query.in === 'facts') {
    const { hits, partial, query: asked } = search(factCorpus(store, factFilterOf(store, query)), query.q, most);
    return {
      ...mapPage(slicePage(hits, query), (hit) => ({ ...listedFact(store, hit.row), ...rankingOf(hit, asked) })),
      partial,
    };
  }
  const { hits, partial, query: asked } = search(messageCorpus(store, messageFilterOf(store, query)), query.q, most);
  const page = slicePage(hits, query);
  const listed = messageLister(
    store,
    page.items.map(({ row }) => row),
  );
  return { ...mapPage(page, (hit) => ({ ...listed(hit.row), ...rankingOf(hit, asked) })), partial };
}
