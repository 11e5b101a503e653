import { ArrowUp, Plus, X } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useState } from 'react';
import { call, conflictOf } from '../../api/client.ts';
import { useCommands } from '../../ui/commands.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { TextArea } from '../../ui/controls/field.tsx';
import { keyOf } from '../../ui/keys.ts';
import { Failure } from '../../ui/layout/notice.tsx';
import { useEdit } from '../../ui/memory/use-edit.ts';
import { type Editor, useOpenedOn, useTyped } from '../../ui/typed.ts';

interface CardEditorProps {
  pair: { peer: string; observer: string };
  /** The card as it is stored now, which may move during the edit. */
  items: string[];
  editor: Editor;
}

export function CardEditor({ pair, items, editor }: CardEditorProps): ReactElement {
  const base = useOpenedOn(editor.name, items);
  const [lines, setLines] = useTyped(
    editor.name,
    'lines',
    (base.length > 0 ? base : ['']).map((text, key) => ({ key, text })),
  );
  const [addedKey, setAddedKey] = useState(editor.asked > 0 ? 0 : undefined);
  const kept = lines.map(({ text }) => text).filter((text) => text.trim() !== '');
  const empties = kept.length === 0 && base.length > 0;

  const edit = useEdit(
    (over: string[]) =>
      editor.closeAfter(
        call('setCard', { body: { ...pair, exact: true, items: kept, base: over, allow_empty: empties } }),
      ),
    () => 'Saved the card',
  );
  const canSave = !edit.isPending && (kept.length > 0 || empties);
  const save = (over: string[]): void => edit.mutate(over);
  useCommands({ apply: canSave && (() => save(base)) });
  const conflict = conflictOf(edit.error);

  function insert(index: number): void {
    const key = Math.max(-1, ...lines.map((line) => line.key)) + 1;
    setAddedKey(key);
    setLines(lines.toSpliced(index, 0, { key, text: '' }));
  }

  function onKeyDown(event: KeyboardEvent, index: number): void {
    const key = keyOf(event.nativeEvent);
    if (!['Enter', 'Mod+Enter'].includes(key)) return;
    event.preventDefault();
    if (key === 'Enter') insert(index + 1);
    else if (canSave) save(base);
  }

  return (
    <div className="card-editor panel-row stack">
      <ol>
        {lines.map((line, index) => (
          <li key={line.key}>
            <TextArea
              label={`Line ${index + 1}`}
              hideLabel
              rows={1}
              autoFocus={line.key === addedKey}
              value={line.text}
              onChange={(event) => setLines(lines.with(index, { ...line, text: event.target.value }))}
              onKeyDown={(event) => onKeyDown(event, index)}
            />
            <IconButton
              label={`Move line ${index + 1} up`}
              icon={ArrowUp}
              repeats
              disabled={index === 0}
              onClick={() => setLines(lines.toSpliced(index, 1).toSpliced(index - 1, 0, line))}
            />
            <IconButton
              label={`Remove line ${index + 1}`}
              icon={X}
              onClick={() => setLines(lines.toSpliced(index, 1))}
            />
          </li>
        ))}
      </ol>
      {edit.error && (
        <Failure
          error={edit.error}
          action={
            conflict && (
              <Button small onClick={() => save(conflict.now)}>
                Save mine anyway
              </Button>
            )
          }
        />
      )}
      <div className="row">
        <Button small icon={Plus} onClick={() => insert(lines.length)}>
          Add line
        </Button>
        <Button small className="push" onClick={editor.close}>
          Cancel
        </Button>
        <Button small variant="primary" hint="apply" disabled={!canSave} onClick={() => save(base)}>
          {empties ? 'Empty the card' : 'Save'}
        </Button>
      </div>
    </div>
  );
}
