import type { ListedFact, ListedMessage } from '../../../shared/browse.ts';
import type { ContextQuery } from '../../../shared/context.ts';
import type { Page } from '../../../shared/paging.ts';
import { type Ranking, shareOf } from '../../../shared/ranking.ts';
import { searchStore } from '../../browse/search.ts';
import { buildContext } from '../../recall/context.ts';
import { requirePair } from '../../store/unknown-names.ts';
import type { Invocation } from '../command.ts';
import { notePartial, printLines, printPage } from '../output.ts';
import { reading } from '../stores.ts';
import { FACT_COLUMNS, type ListInvocation, MESSAGE_COLUMNS } from './lists.ts';

function reasonsOf(ranking: Ranking): string[] {
  return ranking.why.map((reason) => `${String(shareOf(reason, ranking)).padStart(5)}%  ${reason.text}`);
}

export function search(invocation: ListInvocation<{ in: 'facts' | 'messages'; why?: true }>): void {
  const [q = ''] = invocation.args;
  const found = reading(invocation.db, (store) => searchStore(store, { ...invocation, q, status: 'active' }));
  const beneath = invocation.why && reasonsOf;
  if (invocation.in === 'facts')
    printPage(invocation, found as Page<ListedFact & Ranking>, FACT_COLUMNS, undefined, beneath);
  else printPage(invocation, found as Page<ListedMessage & Ranking>, MESSAGE_COLUMNS, undefined, beneath);
  if (found.partial) notePartial();
}

export function context(invocation: Invocation<ContextQuery>): void {
  const { text, partial } = reading(invocation.db, (store) =>
    buildContext(store, requirePair(store, invocation), invocation),
  );
  printLines([text]);
  if (partial) notePartial();
}
