import { type ReactElement, type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { Dialog, DialogActions } from './dialog.tsx';
import { TextField } from './field.tsx';

interface ReasonDialogProps {
  title: string;
  /** The label of the confirming button. */
  action: string;
  busy: boolean;
  onConfirm: (reason: string | undefined) => void;
  onClose: () => void;
  children: ReactNode;
}

/** Confirms an act, and asks for an optional reason to record with it. */
export function ReasonDialog({ title, action, busy, onConfirm, onClose, children }: ReasonDialogProps): ReactElement {
  const [reason, setReason] = useState('');
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm(reason.trim() || undefined);
        }}
      >
        {children}
        <TextField
          label="Reason (optional)"
          autoFocus
          maxLength={4000}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={busy}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
