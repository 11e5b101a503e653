import type { ReactElement } from 'react';
import { TextField } from '../controls/field.tsx';
import { useTyped } from '../typed.ts';
import { ConfirmDialog, type ConfirmFrame } from './confirm-dialog.tsx';

interface TextDialogProps extends ConfirmFrame {
  /** The name under which the text is kept until it is saved. */
  editor?: string;
  label: string;
  initial: string;
  write: { isPending: boolean; error: Error | null };
  onConfirm: (text: string) => void;
}

/** Asks for one line of text, such as a name, and shows why saving it failed. */
export function TextDialog({
  editor,
  label,
  initial,
  write,
  onConfirm,
  children,
  ...frame
}: TextDialogProps): ReactElement {
  const [text, setText] = useTyped(editor, 'text', initial);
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
