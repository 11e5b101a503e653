import type { ReactElement } from 'react';
import { TextField } from '../controls/field.tsx';
import { useTyped } from '../typed.ts';
import { ConfirmDialog, type ConfirmFrame } from './confirm-dialog.tsx';

interface ReasonDialogProps extends ConfirmFrame {
  /** The name under which the reason is kept until it is saved. */
  editor?: string;
  busy: boolean;
  onConfirm: (reason: string | undefined) => void;
}

/** Confirms an act, and asks for an optional reason to record with it. */
export function ReasonDialog({ editor, busy, onConfirm, children, ...frame }: ReasonDialogProps): ReactElement {
  const [reason, setReason] = useTyped(editor, 'reason', '');
  return (
    <ConfirmDialog {...frame} disabled={busy} onConfirm={() => onConfirm(reason.trim() || undefined)}>
      {children}
      <TextField
        label="Reason (optional)"
        autoFocus
        maxLength={4000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
    </ConfirmDialog>
  );
}
