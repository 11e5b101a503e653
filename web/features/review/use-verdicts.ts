import { useNavigate, useRouter } from '@tanstack/react-router';
import type { Page } from '../../../shared/schemas/paging.ts';
import type { Proposal, ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { plural, quoted } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { queryClient } from '../../api/queries.ts';
import { showToast, showUndoable } from '../../ui/layout/toast.tsx';
import { dropTyped } from '../../ui/typed.ts';
import { isEditorOf } from './changes/stops.ts';
import { acknowledge, act, dismissRefusals } from './draft.ts';
import { nextAfter, waitingQuery } from './use-queue.ts';

/** The acts that take a proposal out of the queue or put it back, each with where the person goes next. */
export interface Verdicts {
  /** With the keys of the flags that the person saw. */
  apply: (id: string, flagKeys: string[]) => Promise<void>;
  reject: (id: string, reason: string | undefined) => Promise<void>;
  undo: (applied: Proposal, historyId: string) => Promise<void>;
  reopen: (id: string) => Promise<void>;
}

/** The name of the editor that holds the reason for rejecting a proposal. */
export function rejectionOf(id: string): string {
  return `rejection ${id}`;
}

export function useVerdicts(waitingIds: string[]): Verdicts {
  const navigate = useNavigate();
  const router = useRouter();

  const open = (id: string | undefined): Promise<void> =>
    navigate({ to: '/review/{-$id}', params: { id }, search: {} });

  async function moveOn({ id }: Proposal): Promise<void> {
    dropTyped((editor) => isEditorOf(id)(editor) || editor === rejectionOf(id));
    dismissRefusals(id);
    // At once, or an emptied queue would open this proposal again before the list is read.
    queryClient.setQueryData<Page<ProposalSummary>>(
      waitingQuery.queryKey,
      (page) => page && { ...page, items: page.items.filter((item) => item.id !== id) },
    );
    if (router.state.location.pathname !== `/review/${id}`) return;
    await open(nextAfter(waitingIds, id));
  }

  async function closeAsRejected(proposal: Proposal): Promise<void> {
    showUndoable(`Rejected ${quoted(proposal.title)}`, () => void reopen(proposal.id), 'Review again');
    await moveOn(proposal);
  }

  async function apply(id: string, flag_keys: string[]): Promise<void> {
    const proposal = await act(id, (revision) => call('approve', { params: { id }, body: { revision, flag_keys } }));
    if (!proposal) return;
    if (proposal.status === 'rejected') return closeAsRejected(proposal);

    const { history_id, write_count } = proposal;
    if (history_id === null) showToast({ message: 'The store already said all of this, so nothing was written' });
    else showUndoable(`Applied ${plural(write_count, 'change')}`, () => void undo(proposal, history_id));
    await moveOn(proposal);
  }

  async function reject(id: string, reason: string | undefined): Promise<void> {
    const proposal = await act(id, (revision) => call('reject', { params: { id }, body: { reason, revision } }));
    if (proposal) await closeAsRejected(proposal);
  }

  async function undo(applied: Proposal, historyId: string): Promise<void> {
    const { id } = applied;
    const proposal = await act(id, async () => {
      await call('undo', { params: { id: historyId }, body: {} });
      // It is undone, even if the connection drops before it can be read again.
      return call('proposal', { params: { id } }).catch(() => ({ ...applied, undone: true }));
    });
    if (proposal) showToast({ message: `Undid ${quoted(proposal.title)}` });
    await navigate({ to: '/review/{-$id}', params: { id }, search: { status: 'decided' } });
  }

  async function reopen(id: string): Promise<void> {
    const proposal = await act(id, () => call('reopen', { params: { id } }));
    if (proposal) acknowledge(proposal);
    if (proposal) showToast({ message: `${quoted(proposal.title)} is waiting again` });
    await open(id);
  }

  return { apply, reject, undo, reopen };
}
