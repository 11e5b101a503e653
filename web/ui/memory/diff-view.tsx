import { memo, type ReactElement } from 'react';
import { sameLines } from '../../../shared/text/text.ts';
import { AtIssue } from './at-issue.tsx';
import type { Range } from './marked-ranges.ts';
import { type DiffRow, diffRows } from './text-diff.ts';
import './diff-view.css';

interface DiffProps {
  before: string[];
  after: string[];
  /** The words at issue in the first line of `after`. */
  marks?: Range[];
  /** The first line of each side is a fact, and any other holds its dates. Neither is a rewording of the other. */
  dated?: boolean;
}

const SIGN_LABELS = { removed: 'Removed: ', added: 'Added: ', same: '' };

/** Lines before and after as a unified diff, with reworded words marked. */
export const Diff = memo(
  function Diff({ before, after, marks = [], dated }: DiffProps): ReactElement {
    const [rows, dates] = dated
      ? [diffRows(before.slice(0, 1), after.slice(0, 1)), diffRows(before.slice(1), after.slice(1))]
      : [diffRows(before, after), []];
    const marked = rows.find(({ kind }) => kind !== 'removed');
    return (
      <div className="diff">
        {rows.map((row, index) => (
          <Row key={index} row={row} marks={row === marked ? marks : []} />
        ))}
        {dates.length > 0 && (
          <div className="diff-dates">
            {dates.map((row, index) => (
              <Row key={index} row={row} marks={[]} />
            ))}
          </div>
        )}
      </div>
    );
  },
  (a, b) =>
    a.dated === b.dated &&
    sameLines(a.before, b.before) &&
    sameLines(a.after, b.after) &&
    JSON.stringify(a.marks) === JSON.stringify(b.marks),
);

function Row({ row: { kind, spans }, marks }: { row: DiffRow; marks: Range[] }): ReactElement {
  const line = spans.map(({ text }) => text).join('');
  const pieces: ReactElement[] = [];
  let start = 0;
  for (const { text, changed } of spans) {
    const Tag = changed ? (kind === 'removed' ? 'del' : 'ins') : 'span';
    pieces.push(
      <Tag key={start}>
        <AtIssue text={line} part={{ start, end: start + text.length }} marks={marks} />
      </Tag>,
    );
    start += text.length;
  }
  return (
    <div className="diff-row" data-kind={kind}>
      {kind !== 'same' && <span className="visually-hidden">{SIGN_LABELS[kind]}</span>}
      <span className="user-text" dir="auto">
        {pieces}
      </span>
    </div>
  );
}

export function DiffStat({ rows }: { rows: DiffRow[] }): ReactElement {
  const count = (kind: DiffRow['kind']): number => rows.filter((row) => row.kind === kind).length;
  return (
    <span className="diff-stat">
      <span data-tone="success">+{count('added')}</span> <span data-tone="danger">−{count('removed')}</span>
    </span>
  );
}
