import { memo, type ReactElement } from 'react';
import { sameLines } from '../../../shared/text/text.ts';
import { revealed } from '../controls/user-text.tsx';
import { type DiffRow, diffRows } from './text-diff.ts';
import './diff-view.css';

interface DiffProps {
  before: string[];
  after: string[];
}

const SIGN_LABELS = { removed: 'Removed: ', added: 'Added: ', same: '' };

/** Lines before and after as a unified diff, with reworded words marked. */
export const Diff = memo(
  function Diff({ before, after }: DiffProps): ReactElement {
    return (
      <div className="diff">
        {diffRows(before, after).map((row, index) => (
          <Row key={index} row={row} />
        ))}
      </div>
    );
  },
  (a, b) => sameLines(a.before, b.before) && sameLines(a.after, b.after),
);

function Row({ row: { kind, spans } }: { row: DiffRow }): ReactElement {
  const Mark = kind === 'removed' ? 'del' : 'ins';
  return (
    <div className="diff-row" data-kind={kind}>
      {kind !== 'same' && <span className="visually-hidden">{SIGN_LABELS[kind]}</span>}
      <span className="user-text" dir="auto">
        {spans.map(({ text, changed }, index) =>
          changed ? <Mark key={index}>{revealed(text)}</Mark> : <span key={index}>{revealed(text)}</span>,
        )}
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
