import type { ProposalSummary } from '../../../shared/proposals.ts';
import { listProposals, type ProposalFilter, viewProposal } from '../../review/proposal-views.ts';
import type { Invocation } from '../command.ts';
import { proposalLines } from '../diff-lines.ts';
import { noteRemainder, print, table } from '../output.ts';
import { reading, rehearsing } from '../stores.ts';

function rowOf({
  id,
  status,
  stale,
  created_at,
  author_name,
  change_count,
  flag_count,
  title,
}: ProposalSummary): string[] {
  return [id, stale ? 'stale' : status, created_at, author_name, String(change_count), String(flag_count), title];
}

export function list(invocation: Invocation<{ status: ProposalFilter; limit: number }>): void {
  const page = reading(invocation.db, (store) => listProposals(store, invocation.status, invocation));
  const headings = ['ID', 'STATUS', 'PROPOSED (UTC)', 'BY', 'CHANGES', 'FLAGS', 'TITLE'];
  const none = invocation.status === 'pending' ? 'Nothing is waiting for review.' : 'There are no such proposals.';
  print(invocation, page.items, (items) => (items.length > 0 ? table(headings, items.map(rowOf)) : [none]));
  noteRemainder(page);
}

export function show(invocation: Invocation): void {
  const [id = ''] = invocation.args;
  print(
    invocation,
    rehearsing(invocation.db, (store) => viewProposal(store, id)),
    proposalLines,
  );
}
