import { type ReactElement, type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { TextArea } from './field.tsx';
import './text-editor.css';

interface TextEditorProps {
  label: string;
  initial: string;
  /** Enter starts a new line, and only Ctrl or Cmd with Enter saves. */
  multiline?: boolean;
  onSave: (text: string) => void;
  onCancel: () => void;
  children?: ReactNode;
}

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

export function TextEditor({ label, initial, multiline, onSave, onCancel, children }: TextEditorProps): ReactElement {
  const [text, setText] = useState(initial);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- These keys work in each of its fields.
    <form
      className="editor stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSave(text);
      }}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing) return;
        if (event.key === 'Escape') onCancel();
        const plainEnterSaves = !multiline && !event.shiftKey && event.target instanceof HTMLTextAreaElement;
        if (event.key === 'Enter' && (event.ctrlKey || event.metaKey || plainEnterSaves)) {
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }
      }}
    >
      <TextArea ref={focusAtEnd} label={label} value={text} onChange={(event) => setText(event.target.value)} />
      {children}
      <div className="editor-actions row">
        <span className="editor-hint muted">{multiline ? 'Ctrl or Cmd with Enter' : 'Enter'} saves, Esc cancels</span>
        <Button small onClick={onCancel}>
          Cancel
        </Button>
        <Button small type="submit" variant="primary">
          Save
        </Button>
      </div>
    </form>
  );
}
