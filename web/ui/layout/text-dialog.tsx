import { type ReactElement, useState } from 'react';
import { TextField } from '../controls/field.tsx';
import { ConfirmDialog, type ConfirmFrame } from './confirm-dialog.tsx';

interface TextDialogProps extends ConfirmFrame {
  label: string;
  initial: string;
  write: { isPending: boolean; error: Error | null };
  onConfirm: (text: string) => void;
}

/** Asks for one line of text, such as a name, and shows why saving it failed. */
export function TextDialog({ label, initial, write, onConfirm, children, ...frame }: TextDialogProps): ReactElement {
  const [text, setText] = useState(initial);
  return (
    <ConfirmDialog
      {...frame}
      disabled={write.isPending || text.trim() === ''}
      error={write.error}
      onConfirm={() => onConfirm(text.trim())}
    >
      {children}
      <TextField
        label={label}
        autoFocus
        value={text}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setText(event.target.value)}
      />
    </ConfirmDialog>
  );
}
