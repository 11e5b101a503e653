import { Fragment, type ReactElement } from 'react';
import { describeChange } from '../../../shared/changes/describe.ts';
import type { FindingDetail } from '../../../shared/findings/schemas.ts';
import { KeyHint } from '../../ui/controls/key-hint.tsx';
import { RadioRows } from '../../ui/controls/radio-rows.tsx';
import { Panel } from '../../ui/layout/panel.tsx';
import { Diff } from '../../ui/memory/diff-view.tsx';

type Fix = FindingDetail['fixes'][number];

/** Only the lines that go or come. */
function changedLines(before: string[], after: string[]): { before: string[]; after: string[] } {
  const without = (lines: string[], others: string[]): string[] => {
    const unmatched = [...others];
    return lines.filter((line) => !unmatched.includes(line) || !unmatched.splice(unmatched.indexOf(line), 1));
  };
  return { before: without(before, after), after: without(after, before) };
}

/** The fixes of a finding, with what the chosen one would write and what that would do to the prompt. */
export function FixChoice(props: {
  finding: FindingDetail;
  chosen: Fix;
  onChoose: (place: number) => void;
}): ReactElement {
  const {
    finding: { fixes, names },
    chosen,
    onChoose,
  } = props;
  return (
    <Panel
      title={fixes.length > 1 ? 'Fixes' : 'Fix'}
      actions={
        fixes.length > 1 && (
          <span className="panel-note about-keys">
            Next fix <KeyHint command="nextChange" />
          </span>
        )
      }
    >
      <RadioRows
        label="Fix"
        options={fixes.map(({ name, label }, place) => ({
          id: name,
          name: place === 0 && fixes.length > 1 ? `${label} (suggested)` : label,
        }))}
        selectedId={chosen.name}
        onSelect={(name) => onChoose(fixes.findIndex((fix) => fix.name === name))}
      />
      <div className="panel-row fix-preview">
        {chosen.changes.map((change, index) => {
          const described = describeChange(change, names);
          const isDating = change.op === 'set_fact_validity' && chosen.changes[index - 1]?.op === 'edit_fact';
          const lines =
            change.op === 'replace_card' || isDating ? changedLines(described.before, described.after) : described;
          return (
            <Fragment key={index}>
              {!isDating && <h4 className="panel-note">{described.title}</h4>}
              <Diff before={lines.before} after={lines.after} />
            </Fragment>
          );
        })}
        <h4 className="panel-note">Effect on prompt</h4>
        <Effect context={chosen.context} />
      </div>
    </Panel>
  );
}

function Effect({ context }: Pick<Fix, 'context'>): ReactElement {
  if (!context) return <p className="muted">There is no preview while the store is read-only or busy.</p>;
  const linesOf = (side: 'before' | 'after'): string[] =>
    context.flatMap((effect) => effect[side].split('\n')).filter(Boolean);
  const lines = changedLines(linesOf('before'), linesOf('after'));
  if (lines.before.length + lines.after.length === 0)
    return <p className="muted">None on what every prompt carries. It changes what a turn on this topic recalls.</p>;
  return <Diff {...lines} />;
}
