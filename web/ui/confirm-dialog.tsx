import type { ReactElement, ReactNode } from 'react';
import { Button } from './button.tsx';
import { Dialog, DialogActions } from './dialog.tsx';
import { Failure } from './notice.tsx';

export interface ConfirmFrame {
  title: string;
  /** The label of the confirming button. */
  action: string;
  danger?: boolean;
  onClose: () => void;
  children?: ReactNode;
}

interface ConfirmDialogProps extends ConfirmFrame {
  disabled: boolean;
  error?: Error | null;
  onConfirm: () => void;
}

/** A form that ends in Cancel and one act. A refusal shows inside it, so that nothing typed is lost. */
export function ConfirmDialog(props: ConfirmDialogProps): ReactElement {
  const { title, action, danger, disabled, error, onConfirm, onClose, children } = props;
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm();
        }}
      >
        {children}
        {error && <Failure error={error} />}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} disabled={disabled}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
