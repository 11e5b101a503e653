import type { ReactElement, ReactNode } from 'react';
import { Button } from '../../ui/controls/button.tsx';
import { TextField } from '../../ui/controls/field.tsx';
import { type Editor, useTyped } from '../../ui/typed.ts';

interface AddFormProps {
  label: string;
  placeholder: string;
  busy: boolean;
  onAdd: (text: string) => void;
  editor: Editor;
  /** Further fields. */
  children?: ReactNode;
}

/** The row of a panel in which one new line is typed. */
export function AddForm({ label, placeholder, busy, onAdd, editor, children }: AddFormProps): ReactElement {
  const [text, setText] = useTyped(editor.name, 'text', '');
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
        autoFocus={editor.asked > 0}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => event.key === 'Escape' && editor.close()}
      />
      {children}
      <Button onClick={editor.close}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={busy || text.trim() === ''}>
        Add
      </Button>
    </form>
  );
}
