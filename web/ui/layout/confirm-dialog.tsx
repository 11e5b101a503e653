import type { ReactElement, ReactNode } from 'react';
import { Button } from '../controls/button.tsx';
import { keyOf } from '../keys.ts';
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
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- It sends the form from any field. */}
      <form
        className="stack"
        onKeyDown={(event) => {
          if (keyOf(event.nativeEvent) !== 'Mod+Enter') return;
          event.preventDefault();
          if (!disabled) event.currentTarget.requestSubmit();
        }}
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
