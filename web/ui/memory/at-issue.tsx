import { Fragment, type ReactElement } from 'react';
import { revealed } from '../controls/user-text.tsx';
import { piecesOf, type Range } from './marked-ranges.ts';
import './at-issue.css';

/** One part of a stored text, with the words that a flag is about marked. The offsets count from the whole text. */
export function AtIssue({ text, part, marks }: { text: string; part: Range; marks: readonly Range[] }): ReactElement {
  return (
    <>
      {piecesOf(text, part, marks).map(({ start, end, marked }) =>
        marked ? (
          <mark key={start} className="at-issue" title="A flag is about these words">
            {revealed(text.slice(start, end))}
          </mark>
        ) : (
          <Fragment key={start}>{revealed(text.slice(start, end))}</Fragment>
        ),
      )}
    </>
  );
}
