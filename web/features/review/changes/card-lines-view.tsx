import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactElement } from 'react';
import { Badge } from '../../../ui/controls/badge.tsx';
import { IconButton } from '../../../ui/controls/button.tsx';
import { TextEditor } from '../../../ui/controls/text-editor.tsx';
import { Notice } from '../../../ui/layout/notice.tsx';
import { Diff } from '../../../ui/memory/diff-view.tsx';
import { type CardLine, movedKeys, stateOf, withText, wordingIn } from './card-lines.ts';
import { DecisionButtons } from './decision-buttons.tsx';
import { type CardChange, itemsEdit, linesOf, sameStop } from './stops.ts';
import { type ChangeActions, type Cursor, type OpenEditor, useReveal } from './use-change-cursor.ts';

interface CardLinesProps {
  change: CardChange;
  writable: boolean;
  cursor: Cursor | undefined;
  editors: OpenEditor[];
  actions: ChangeActions;
}

export function CardLinesView(props: CardLinesProps): ReactElement {
  const lines = linesOf(props.change);
  const moved = movedKeys(props.change.base, lines);
  const orphans = props.editors.filter(
    ({ changeId, lineKey }) => changeId === props.change.id && !lines.some(({ key }) => key === lineKey),
  );
  return (
    <ol aria-label="Card lines">
      {lines.map((line) => (
        <Line key={line.key} {...props} line={line} moved={moved.has(line.key)} />
      ))}
      {orphans.map((editor) => (
        <Orphan key={editor.name} {...props} editor={editor} />
      ))}
    </ol>
  );
}

/** The editor of a line that another writer has taken off the card. */
function Orphan({ change, editor, actions }: CardLinesProps & { editor: OpenEditor }): ReactElement {
  const save = (text: string): void =>
    actions.closeEditor(editor, text.trim() ? itemsEdit(change, [...change.items, text.trim()]) : null);
  return (
    <li className="card-line">
      <TextEditor editor={editor} label="Card line" initial={wordingIn(editor.lineKey ?? '')} onSave={save}>
        <Notice tone="warning">The card has changed, and no longer has this line. Saving adds it at the end.</Notice>
      </TextEditor>
    </li>
  );
}

function Line(props: CardLinesProps & { line: CardLine; moved: boolean }): ReactElement {
  const { change, writable, cursor, editors, actions, line, moved } = props;
  const stop = { changeId: change.id, lineKey: line.key };
  const ownCursor = cursor && sameStop(cursor, stop) ? cursor : undefined;
  const element = useReveal<HTMLLIElement>(ownCursor);
  const editor = editors.find((open) => sameStop(open, stop));
  const state = stateOf(line);
  const shown = state === 'skipped' ? line.proposed : line.text;

  function save(text: string): void {
    actions.closeEditor(stop, itemsEdit(change, withText(linesOf(change), line.key, text.trim() || null)));
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- The cursor follows the focus.
    <li
      ref={element}
      className="card-line"
      tabIndex={-1}
      aria-current={ownCursor && true}
      data-state={state}
      data-skipped={state === 'skipped'}
      onFocus={(event) => {
        event.stopPropagation();
        actions.point(stop);
      }}
    >
      {editor ? (
        <TextEditor
          editor={editor}
          label="Card line (empty it to remove it)"
          initial={line.text ?? line.proposed ?? line.base ?? ''}
          onSave={save}
        />
      ) : (
        <>
          <Diff before={line.base === null ? [] : [line.base]} after={shown === null ? [] : [shown]} />
          <div className="card-line-controls">
            {moved && <Badge>Moved</Badge>}
            {state === 'edited' && <Badge tone="accent">Edited</Badge>}
            {state === 'skipped' && !writable && <Badge>Skipped</Badge>}
            {writable && line.text !== null && (
              <span className="card-line-moves">
                <IconButton label="Move up" icon={ArrowUp} repeats onClick={() => actions.moveLine(stop, -1)} />
                <IconButton label="Move down" icon={ArrowDown} repeats onClick={() => actions.moveLine(stop, 1)} />
              </span>
            )}
            {writable && (
              <DecisionButtons
                stop={stop}
                decision={state === 'unchanged' ? undefined : state === 'skipped' ? 'reject' : 'accept'}
                editable
                actions={actions}
              />
            )}
          </div>
        </>
      )}
    </li>
  );
}
