import type { PageQuery } from '../../../shared/schemas/paging.ts';
import { listProposals, type ProposalFilter } from '../../review/proposals/list.ts';
import { viewProposal } from '../../review/proposals/views.ts';
import type { Invocation } from '../command.ts';
import { proposalLines } from '../diff-lines.ts';
import { print, printPage } from '../output.ts';
import { rehearsing } from '../stores.ts';

export function list(invocation: Invocation<{ status: ProposalFilter } & PageQuery>): void {
  printPage(
    invocation,
    rehearsing(invocation.db, (store) => listProposals(store, invocation.status, invocation)),
    {
      ID: ({ id }) => id,
      STATUS: ({ stale, status }) => (stale ? 'stale' : status),
      'PROPOSED (UTC)': ({ created_at }) => created_at,
      BY: ({ author_name }) => author_name,
      CHANGES: ({ change_count }) => change_count,
      FLAGS: ({ flag_count }) => flag_count,
      TITLE: ({ title }) => title,
    },
    invocation.status === 'pending' ? 'Nothing is waiting for review.' : 'There are no such proposals.',
  );
}

export function show(invocation: Invocation): void {
  const [id = ''] = invocation.args;
  print(
    invocation,
    rehearsing(invocation.db, (store) => viewProposal(store, id)),
    proposalLines,
  );
}
