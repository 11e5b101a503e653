import { MemdeskError } from '../../../shared/errors.ts';
import type { ListedFact, ListedMessage, SearchReply } from '../../../shared/schemas/browse.ts';
import type { Context, ContextQuery } from '../../../shared/schemas/context.ts';
import type { Page } from '../../../shared/schemas/paging.ts';
import { type Ranking, shareOf } from '../../../shared/schemas/ranking.ts';
import { asOfSchema } from '../../../shared/schemas/validity.ts';
import { explainRecall } from '../../agent/explain-context.ts';
import { searchPassages } from '../../browse/passages.ts';
import { searchStore } from '../../browse/search.ts';
import { importedRepo } from '../../importers/repo/refresh.ts';
import { buildContext } from '../../recall/context/context.ts';
import { meaningOf, reportOn } from '../../recall/meaning/meaning.ts';
import { agentScope, scopeAt } from '../../recall/scope.ts';
import { withOwner } from '../../recall/visibility.ts';
import { checked } from '../../review/validation.ts';
import type { Store } from '../../store/store.ts';
import { requirePair } from '../../store/tables/unknown-names.ts';
import type { Invocation } from '../command.ts';
import { type TimeFlags, timeAskedBy } from '../date-flags.ts';
import { note, notePartial, printLines, printPage } from '../output.ts';
import { reading, readingWhile } from '../stores.ts';
import { factColumns, type ListInvocation, MESSAGE_COLUMNS } from './lists.ts';

const SIMILARITY_COLUMN = { SIMILARITY: ({ similarity }: Ranking) => similarity?.toFixed(2) ?? null };

function reasonsOf(ranking: Ranking): string[] {
  return ranking.why.map((reason) => `${String(shareOf(reason, ranking)).padStart(5)}%  ${reason.text}`);
}

type SearchInvocation = ListInvocation<TimeFlags & { in: 'facts' | 'messages'; why?: true; repo?: string }>;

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
  if (invocation.in === 'messages' && (invocation.asOf !== undefined || invocation.includeEnded))
    throw new MemdeskError(
      'invalid',
      '--as-of and --include-ended are for facts. To find messages by date, name it in the query.',
    );
  const time = timeAskedBy(invocation);
  const found = await readingWhile(invocation.db, (store) =>
    searchStore(store, { ...invocation, ...time, q, status: 'active' }),
  );
  const beneath = invocation.why && reasonsOf;
  const first = found.items.some(({ similarity }) => similarity !== undefined) ? SIMILARITY_COLUMN : {};
  if (invocation.in === 'facts') {
    const page = found as Page<ListedFact & Ranking>;
    printPage(invocation, page, { ...first, ...factColumns(page.items) }, undefined, beneath);
  } else
    printPage(invocation, found as Page<ListedMessage & Ranking>, { ...first, ...MESSAGE_COLUMNS }, undefined, beneath);
  noteShortcomings(found);
}

/** As hermes-local-memory prints it, whatever a session has been sent. */
async function labelledContext(
  store: Store,
  request: ContextQuery,
): Promise<Pick<Context, 'text' | 'partial' | 'meaning'>> {
  const pair = requirePair(store, request);
  const meaning = await meaningOf(store, request.query, pair.subject_peer_id);
  return store.read(() => {
    const scope = scopeAt(store, agentScope(store, withOwner(pair.observer_peer_id)), request);
    const context = buildContext(store, pair, { ...request, meaning, scope, style: 'labelled' });
    return { ...context, meaning: reportOn(store, meaning, 'facts') };
  });
}

export async function context(
  invocation: Invocation<ContextQuery & { asOf?: string; prompt?: boolean }>,
): Promise<void> {
  await readingWhile(invocation.db, async (store) => {
    const request = { ...invocation, as_of: checked(asOfSchema, '--as-of', invocation.asOf) };
    const built = await (invocation.prompt ? explainRecall : labelledContext)(store, request);
    printLines([built.text]);
    noteShortcomings(built);
  });
}
