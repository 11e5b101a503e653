import { getRouteApi, useRouter } from '@tanstack/react-router';
import { useState } from 'react';
import type { Page } from '../../../shared/paging.ts';
import type { Proposal, ProposalSummary } from '../../../shared/proposals.ts';
import { plural, quoted } from '../../../shared/text.ts';
import { call } from '../../api/client.ts';
import { queryClient } from '../../api/queries.ts';
import { useCommands } from '../../ui/commands.ts';
import { showToast } from '../../ui/toast.tsx';
import { act } from './draft.ts';
import { nextAfter, waitingQuery } from './use-queue.ts';

const route = getRouteApi('/review/{-$id}');

/** The acts that take a proposal out of the queue or put it back, each with where the person goes next. */
export interface Verdicts {
  apply: (id: string) => Promise<void>;
  reject: (id: string, reason: string | undefined) => Promise<void>;
  undo: (id: string, historyId: string) => Promise<void>;
  reopen: (id: string) => Promise<void>;
}

export function useVerdicts(waitingIds: string[]): Verdicts {
  const navigate = route.useNavigate();
  const router = useRouter();
  const [undoLast, setUndoLast] = useState<(() => void) | false>(false);
  useCommands({ undo: undoLast });

  const open = (id: string | undefined): Promise<void> =>
    navigate({ to: '/review/{-$id}', params: { id }, search: {} });

  async function moveOn({ id }: Proposal): Promise<void> {
    // At once, or an emptied queue would open this proposal again before the list is read.
    queryClient.setQueryData<Page<ProposalSummary>>(
      waitingQuery.queryKey,
      (page) => page && { ...page, items: page.items.filter((item) => item.id !== id) },
    );
    if (router.state.location.pathname !== `/review/${id}`) return;
    await open(nextAfter(waitingIds, id));
  }

  async function closeAsRejected(proposal: Proposal): Promise<void> {
    const run = (): void => void reopen(proposal.id);
    setUndoLast(() => run);
    const action = { label: 'Review again', hint: 'undo' as const, run };
    showToast({ message: `Rejected ${quoted(proposal.title)}`, action });
    await moveOn(proposal);
  }

  async function apply(id: string): Promise<void> {
    // From here on, `z` must not reach the proposal before this one.
    setUndoLast(false);
    const proposal = await act(id, (revision) => call('approve', { params: { id }, body: { revision } }));
    if (!proposal) return;
    if (proposal.status === 'rejected') return closeAsRejected(proposal);

    const { history_id, accepted_count } = proposal;
    if (history_id === null) {
      showToast({ message: 'The store already said all of this, so nothing was written' });
    } else {
      const run = (): void => void undo(id, history_id);
      setUndoLast(() => run);
      showToast({
        message: `Applied ${plural(accepted_count, 'change')}`,
        action: { label: 'Undo', hint: 'undo', run },
      });
    }
    await moveOn(proposal);
  }

  async function reject(id: string, reason: string | undefined): Promise<void> {
    setUndoLast(false);
    const proposal = await act(id, () => call('reject', { params: { id }, body: { reason } }));
    if (proposal) await closeAsRejected(proposal);
  }

  async function undo(id: string, historyId: string): Promise<void> {
    setUndoLast(false);
    const proposal = await act(id, async () => {
      await call('undo', { params: { id: historyId }, body: {} });
      return call('proposal', { params: { id } });
    });
    if (proposal) showToast({ message: `Undid ${quoted(proposal.title)}` });
    await navigate({ to: '/review/{-$id}', params: { id }, search: { status: 'decided' } });
  }

  async function reopen(id: string): Promise<void> {
    setUndoLast(false);
    await act(id, () => call('reopen', { params: { id } }));
    await open(id);
  }

  return { apply, reject, undo, reopen };
}
