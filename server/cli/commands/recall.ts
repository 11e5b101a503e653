import type { ListedFact, ListedMessage, SearchReply } from '../../../shared/schemas/browse.ts';
import type { ContextQuery } from '../../../shared/schemas/context.ts';
import type { Page } from '../../../shared/schemas/paging.ts';
import { type Ranking, shareOf } from '../../../shared/schemas/ranking.ts';
import { searchPassages } from '../../browse/passages.ts';
import { searchStore } from '../../browse/search.ts';
import { importedRepo } from '../../importers/repo/refresh.ts';
import { buildContext } from '../../recall/context/context.ts';
import { meaningOf, reportOn } from '../../recall/meaning/meaning.ts';
import { requirePair } from '../../store/tables/unknown-names.ts';
import type { Invocation } from '../command.ts';
import { note, notePartial, printLines, printPage } from '../output.ts';
import { reading, readingWhile } from '../stores.ts';
import { FACT_COLUMNS, type ListInvocation, MESSAGE_COLUMNS } from './lists.ts';

const SIMILARITY_COLUMN = { SIMILARITY: ({ similarity }: Ranking) => similarity?.toFixed(2) ?? null };

function reasonsOf(ranking: Ranking): string[] {
  return ranking.why.map((reason) => `${String(shareOf(reason, ranking)).padStart(5)}%  ${reason.text}`);
}

type SearchInvocation = ListInvocation<{ in: 'facts' | 'messages'; why?: true; repo?: string }>;

function searchRepo(invocation: SearchInvocation, repo: string, q: string): void {
  const { db, limit, why } = invocation;
  const items = reading(db, (store) => searchPassages(store, importedRepo(store, repo).id, q, limit));
  const page = { items, total: items.length, next: null };
  printPage(
    invocation,
    page,
    { source: (row) => row.source, content: (row) => row.content.replace(/\s+/g, ' ') },
    undefined,
    why && reasonsOf,
  );
}

function noteShortcomings({ partial, meaning }: Pick<SearchReply, 'partial' | 'meaning'>): void {
  if (partial) notePartial();
  if (meaning?.note) note(meaning.note);
}

export async function search(invocation: SearchInvocation): Promise<void> {
  const [q = ''] = invocation.args;
  if (invocation.repo !== undefined) return searchRepo(invocation, invocation.repo, q);
  const found = await readingWhile(invocation.db, (store) =>
    searchStore(store, { ...invocation, q, status: 'active' }),
  );
  const beneath = invocation.why && reasonsOf;
  const first = found.items.some(({ similarity }) => similarity !== undefined) ? SIMILARITY_COLUMN : {};
  if (invocation.in === 'facts')
    printPage(invocation, found as Page<ListedFact & Ranking>, { ...first, ...FACT_COLUMNS }, undefined, beneath);
  else
    printPage(invocation, found as Page<ListedMessage & Ranking>, { ...first, ...MESSAGE_COLUMNS }, undefined, beneath);
  noteShortcomings(found);
}

export async function context(invocation: Invocation<ContextQuery>): Promise<void> {
  await readingWhile(invocation.db, async (store) => {
    const pair = requirePair(store, invocation);
    const meaning = await meaningOf(store, invocation.query, pair.subject_peer_id);
    const { text, partial } = store.read(() => buildContext(store, pair, { ...invocation, meaning }));
    printLines([text]);
    noteShortcomings({ partial, meaning: reportOn(store, meaning, 'facts') });
  });
}
