import type { UseMutationResult } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { ConfirmDialog, type ConfirmFrame } from './confirm-dialog.tsx';

interface FormDialogProps<Input, Reply> extends ConfirmFrame {
  edit: UseMutationResult<Reply, Error, Input>;
  /** What confirming sends, or null while there is nothing to send. */
  input: NoInfer<Input> | null;
}

/** Makes one edit and closes. */
export function FormDialog<Input, Reply>({ edit, input, ...frame }: FormDialogProps<Input, Reply>): ReactElement {
  return (
    <ConfirmDialog
      {...frame}
      disabled={input === null || edit.isPending}
      error={edit.error}
      onConfirm={() => input !== null && edit.mutate(input, { onSuccess: frame.onClose })}
    />
  );
}
