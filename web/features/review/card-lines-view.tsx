import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactElement } from 'react';
import { Badge } from '../../ui/badge.tsx';
import { IconButton } from '../../ui/button.tsx';
import { Diff } from '../../ui/diff-view.tsx';
import { TextEditor } from '../../ui/text-editor.tsx';
import { type CardLine, movedKeys, stateOf, withText } from './card-lines.ts';
import { DecisionButtons } from './decision-buttons.tsx';
import { type CardChange, itemsEdit, linesOf, type Stop, sameStop } from './stops.ts';
import { type ChangeActions, type Cursor, useReveal } from './use-change-cursor.ts';

interface CardLinesProps {
  change: CardChange;
  writable: boolean;
  cursor: Cursor | undefined;
  editors: Stop[];
  actions: ChangeActions;
}

export function CardLinesView(props: CardLinesProps): ReactElement {
  const lines = linesOf(props.change);
  const moved = movedKeys(props.change.base, lines);
  return (
    <ol aria-label="Card lines">
      {lines.map((line) => (
        <Line key={line.key} {...props} line={line} moved={moved.has(line.key)} />
      ))}
    </ol>
  );
}

function Line(props: CardLinesProps & { line: CardLine; moved: boolean }): ReactElement {
  const { change, writable, cursor, editors, actions, line, moved } = props;
  const stop = { changeId: change.id, lineKey: line.key };
  const ownCursor = cursor && sameStop(cursor, stop) ? cursor : undefined;
  const element = useReveal<HTMLLIElement>(ownCursor);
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
      {editors.some((editor) => sameStop(editor, stop)) ? (
        <TextEditor
          label="Card line (empty it to remove it)"
          initial={line.text ?? line.proposed ?? line.base ?? ''}
          onSave={save}
          onCancel={() => actions.closeEditor(stop, null)}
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
                <IconButton label="Move up" icon={ArrowUp} onClick={() => actions.moveLine(stop, -1)} />
                <IconButton label="Move down" icon={ArrowDown} onClick={() => actions.moveLine(stop, 1)} />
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
