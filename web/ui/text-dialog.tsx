import { type ReactElement, type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { Dialog, DialogActions } from './dialog.tsx';
import { TextField } from './field.tsx';
import { Failure } from './notice.tsx';

interface TextDialogProps {
  title: string;
  label: string;
  initial: string;
  /** The label of the confirming button. */
  action: string;
  write: { isPending: boolean; error: Error | null };
  onConfirm: (text: string) => void;
  onClose: () => void;
  children?: ReactNode;
}

/** Asks for one line of text, such as a name, and shows why saving it failed. */
export function TextDialog(props: TextDialogProps): ReactElement {
  const { title, label, initial, action, write, onConfirm, onClose, children } = props;
  const [text, setText] = useState(initial);
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm(text.trim());
        }}
      >
        {children}
        <TextField
          label={label}
          autoFocus
          value={text}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setText(event.target.value)}
        />
        {write.error && <Failure error={write.error} />}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={write.isPending || text.trim() === ''}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
