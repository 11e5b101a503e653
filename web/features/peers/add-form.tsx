import { type ReactElement, type ReactNode, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { TextField } from '../../ui/field.tsx';

interface AddFormProps {
  label: string;
  placeholder: string;
  busy: boolean;
  onAdd: (text: string) => void;
  onClose: () => void;
  /** Further fields. */
  children?: ReactNode;
}

/** The row of a panel in which one new line is typed. */
export function AddForm({ label, placeholder, busy, onAdd, onClose, children }: AddFormProps): ReactElement {
  const [text, setText] = useState('');
  return (
    <form
      className="add-form panel-row row"
      onSubmit={(event) => {
        event.preventDefault();
        onAdd(text.trim());
      }}
    >
      <TextField
        label={label}
        placeholder={placeholder}
        autoFocus
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => event.key === 'Escape' && onClose()}
      />
      {children}
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={busy || text.trim() === ''}>
        Add
      </Button>
    </form>
  );
}
