import type { z } from 'zod';
import { LIMITS } from '../../shared/limits.ts';
import type { SearchReply, searchQuerySchema } from '../../shared/schemas/browse.ts';
import type { PageQuery } from '../../shared/schemas/paging.ts';
import { find } from '../recall/find.ts';
import { type Meaning, meaningOf, reportOn } from '../recall/meaning/meaning.ts';
import { operatorScope } from '../recall/scope.ts';
import { rankingOf } from '../recall/search/search.ts';
import { mapPage, slicePage } from '../store/query.ts';
import type { Store } from '../store/store.ts';
import { factMatches, getFact } from '../store/tables/facts.ts';
import { optionalPeerId } from '../store/tables/unknown-names.ts';
import { factFilterOf, listedFact } from './facts.ts';
import { messageFilterOf, messageLister } from './sessions.ts';

type SearchQuery = z.output<typeof searchQuerySchema> & PageQuery;

function soughtBy({ q, limit }: SearchQuery): { text: string; limit: number } {
  return { text: q, limit: limit < 0 ? -1 : Math.max(LIMITS.searchResults, limit) };
}

function searchFacts(store: Store, query: SearchQuery, meaning: Meaning): SearchReply {
  const wanted = { ...soughtBy(query), where: factFilterOf(store, query), meaning };
  const { hits, partial, query: asked } = find(store, operatorScope(store), { in: 'facts', ...wanted });
  const id = query.q.trim();
  const named = factMatches(store, id, wanted.where) ? getFact(store, id) : undefined;
  const score = Math.max(1, hits[0]?.score ?? 0);
  const byId = named
    ? [{ row: named, score, why: [{ signal: 'id' as const, text: 'This is its id', points: score }] }]
    : [];
  const page = slicePage([...byId, ...hits.filter(({ row }) => row.id !== id)], query);
  const items = mapPage(page, (hit) => ({
    ...listedFact(store, hit.row),
    ...('why' in hit ? { score, why: hit.why } : rankingOf(hit, asked)),
  }));
  return { ...items, partial };
}

function searchMessages(store: Store, query: SearchQuery, meaning: Meaning): SearchReply {
  const wanted = { ...soughtBy(query), where: messageFilterOf(store, query), meaning };
  const { hits, partial, query: asked } = find(store, operatorScope(store), { in: 'messages', ...wanted });
  const page = slicePage(hits, query);
  const listed = messageLister(
    store,
    page.items.map(({ row }) => row),
  );
  return { ...mapPage(page, (hit) => ({ ...listed(hit.row), ...rankingOf(hit, asked) })), partial };
}

export async function searchStore(store: Store, query: SearchQuery): Promise<SearchReply> {
  const meaning = await meaningOf(store, query.q, optionalPeerId(store, query.peer));
  const searchIn = { facts: searchFacts, messages: searchMessages }[query.in];
  return store.read(() => ({ ...searchIn(store, query, meaning), meaning: reportOn(store, meaning, query.in) }));
}
