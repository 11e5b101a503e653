import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { messageOf } from '../../../shared/errors.ts';
import { call, hasCode } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { showRetry, showToast, showUndoable } from '../layout/toast.tsx';

export async function undoEdit(historyId: string): Promise<void> {
  try {
    showToast({ message: (await call('undo', { params: { id: historyId }, body: {} })).title });
  } catch (error) {
    if (hasCode(error, 'unavailable')) showRetry('The undo did not reach Memdesk', () => void undoEdit(historyId));
    else showToast({ message: messageOf(error) });
  }
  await refreshAll();
}

/** A write that makes a history entry. Success is a toast that offers Undo; the caller shows `error` inline. */
export function useEdit<Input, Reply extends { history_id: string | null }>(
  write: (input: Input) => Promise<Reply>,
  describe: (input: Input, reply: Reply) => string,
  onUndone?: (input: Input) => void,
): UseMutationResult<Reply, Error, Input> {
  return useMutation({
    mutationFn: write,
    async onSuccess(reply, input) {
      const { history_id } = reply;
      if (history_id === null) showToast({ message: 'The store already said this, so nothing was written' });
      else showUndoable(describe(input, reply), () => void undoEdit(history_id).then(() => onUndone?.(input)));
      await refreshAll();
    },
    // A refusal is about the store as it is now, which a second try must name.
    onError: refreshAll,
  });
}
