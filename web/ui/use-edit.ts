import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useSyncExternalStore } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { call } from '../api/client.ts';
import { refreshAll } from '../api/queries.ts';
import { createCell } from './cell.ts';
import { useCommands } from './commands.ts';
import { showToast } from './toast.tsx';

// Outside React, since an edit often closes the form that made it.
const lastEdit = createCell<string | null>(null);

/** For an act with no undo, after which the undo key must not reach the edit before it. */
export function dropLastEdit(): void {
  lastEdit.set(null);
}

async function undoEdit(historyId: string): Promise<void> {
  lastEdit.set(null);
  const message = await call('undo', { params: { id: historyId }, body: {} }).then(({ title }) => title, messageOf);
  showToast({ message });
  await refreshAll();
}

/** A write that makes a history entry. Success is a toast that offers Undo; the caller shows `error` inline. */
export function useEdit<Input, Reply extends { history_id: string | null }>(
  write: (input: Input) => Promise<Reply>,
  describe: (input: Input) => string,
): UseMutationResult<Reply, Error, Input> {
  return useMutation({
    mutationFn: write,
    async onSuccess({ history_id }, input) {
      lastEdit.set(history_id);
      if (history_id === null) showToast({ message: 'The store already said this, so nothing was written' });
      else
        showToast({
          message: describe(input),
          action: { label: 'Undo', hint: 'undo', run: () => void undoEdit(history_id) },
        });
      await refreshAll();
    },
  });
}

/** Lets the undo key take back the last edit. A screen with edits calls it once. */
export function useUndoKey(): void {
  const historyId = useSyncExternalStore(lastEdit.subscribe, lastEdit.get);
  useCommands({ undo: historyId !== null && (() => void undoEdit(historyId)) });
}
