import type { UseMutationResult } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button.tsx';
import { Dialog, DialogActions } from './dialog.tsx';
import { Failure } from './notice.tsx';

interface FormDialogProps<Input, Reply> {
  title: string;
  /** The label of the confirming button. */
  action: string;
  danger?: boolean;
  edit: UseMutationResult<Reply, Error, Input>;
  /** What confirming sends, or null while there is nothing to send. */
  input: NoInfer<Input> | null;
  onClose: () => void;
  children: ReactNode;
}

/** Makes one edit and closes. A refusal shows inside it, so that nothing typed is lost. */
export function FormDialog<Input, Reply>(props: FormDialogProps<Input, Reply>): ReactElement {
  const { title, action, danger, edit, input, onClose, children } = props;
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (input !== null) edit.mutate(input, { onSuccess: onClose });
        }}
      >
        {children}
        {edit.error && <Failure error={edit.error} />}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} disabled={input === null || edit.isPending}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
