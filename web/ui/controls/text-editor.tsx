import { type ReactElement, type ReactNode, useLayoutEffect, useRef } from 'react';
import { type Editor, useTyped } from '../typed.ts';
import { Button } from './button.tsx';
import { TextArea } from './field.tsx';
import './text-editor.css';

interface TextEditorProps {
  editor: Pick<Editor, 'name' | 'asked' | 'close'>;
  label: string;
  initial: string;
  /** Enter starts a new line, and only Ctrl or Cmd with Enter saves. */
  multiline?: boolean;
  onSave: (text: string) => void;
  children?: ReactNode;
}

export function TextEditor({ editor, label, initial, multiline, onSave, children }: TextEditorProps): ReactElement {
  const [text, setText] = useTyped(editor.name, 'text', initial);
  return (
    <EditorForm editor={editor} multiline={multiline} onSave={() => onSave(text)}>
      <TextArea label={label} value={text} onChange={(event) => setText(event.target.value)} />
      {children}
    </EditorForm>
  );
}

interface EditorFormProps extends Pick<TextEditorProps, 'editor' | 'multiline' | 'children'> {
  onSave: () => void;
}

/** Fields with Save and Cancel. The first takes the focus when the editor is asked for. */
export function EditorForm({ editor, multiline, onSave, children }: EditorFormProps): ReactElement {
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (editor.asked === 0) return;
    const field = form.current?.querySelector<HTMLElement>('textarea, input');
    field?.focus();
    if (field instanceof HTMLTextAreaElement) field.setSelectionRange(field.value.length, field.value.length);
  }, [editor.asked]);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- These keys work in each of its fields.
    <form
      ref={form}
      className="editor stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSave();
      }}
      onKeyDown={(event) => {
        if (event.key === 'Escape') editor.close();
        const plainEnterSaves = !multiline && !event.shiftKey && event.target instanceof HTMLTextAreaElement;
        if (event.key === 'Enter' && (event.ctrlKey || event.metaKey || plainEnterSaves)) {
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }
      }}
    >
      {children}
      <div className="editor-actions row">
        <span className="editor-hint about-keys muted">
          {multiline ? 'Ctrl or Cmd with Enter' : 'Enter'} saves, Esc cancels
        </span>
        <Button small onClick={editor.close}>
          Cancel
        </Button>
        <Button small type="submit" variant="primary">
          Save
        </Button>
      </div>
    </form>
  );
}
