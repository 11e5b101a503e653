import { memo, type ReactElement } from 'react';
import { isNewFact } from '../../../../shared/changes/changes.ts';
import { describeChange } from '../../../../shared/changes/describe.ts';
import type { ChangeEdit, ReviewedChange } from '../../../../shared/schemas/proposals.ts';
import type { Names } from '../../../../shared/schemas/rows.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { ConflictView, Failure, Notice } from '../../../ui/layout/notice.tsx';
import { Diff } from '../../../ui/memory/diff-view.tsx';
import { inWords } from '../../../ui/memory/shares.tsx';
import { useIsWide } from '../../../ui/use-is-wide.ts';
import type { Refusal } from '../draft.ts';
import { CardLinesView } from './card-lines-view.tsx';
import { ChangeEditor } from './change-editor.tsx';
import { ChangeFlags } from './change-flags.tsx';
import { ChangeLinks } from './change-links.tsx';
import { ChangeReport } from './change-report.tsx';
import { ChecksLine } from './checks-line.tsx';
import { DecisionButtons } from './decision-buttons.tsx';
import { isEditable, sameStop } from './stops.ts';
import { type ChangeActions, type Cursor, type OpenEditor, useReveal } from './use-change-cursor.ts';
import { isDatable } from './wordings.ts';
import './change-card.css';

interface ChangeCardProps {
  proposalId: string;
  change: ReviewedChange;
  names: Names;
  waiting: boolean;
  /** A check of the proposal is still due. */
  checking: boolean;
  writable: boolean;
  /** Set only while the cursor is in this change. */
  cursor: Cursor | undefined;
  /** Set only while this change has an open editor. */
  editors: OpenEditor[] | undefined;
  refusal: Refusal | undefined;
  actions: ChangeActions;
}

export const ChangeCard = memo(function ChangeCard(props: ChangeCardProps): ReactElement {
  const { proposalId, change, names, waiting, checking, writable, cursor, editors = [], refusal, actions } = props;
  const stop = { changeId: change.id };
  const ownCursor = cursor?.lineKey === undefined ? cursor : undefined;
  const element = useReveal<HTMLElement>(ownCursor);
  const { title, about, before, after } = describeChange(change, names);
  const skipped = change.decision === 'reject';
  const editor = editors.find((open) => sameStop(open, stop));
  const marks = change.flags.flatMap((flag) => flag.marks ?? []).filter(({ message_id }) => message_id === null);
  const onEdit = writable && !skipped ? (edit: ChangeEdit) => actions.save(stop, edit) : undefined;
  // On a phone the decision follows the evidence, lower on the screen. A card's own stays apart from those of its lines.
  const decidesBelow = !useIsWide() && change.op !== 'replace_card';
  const buttons = writable && (
    <DecisionButtons stop={stop} decision={change.decision} editable={isEditable(change)} actions={actions} />
  );

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- The cursor follows the focus.
    <article
      ref={element}
      className="change card"
      tabIndex={-1}
      aria-label={`${title}: ${change.op === 'replace_card' ? about : (after[0] ?? before[0])}`}
      aria-current={ownCursor && true}
      data-skipped={skipped}
      onFocus={() => actions.point(stop)}
    >
      <div className="card-header row">
        <h3>{title}</h3>
        <span className="muted soft-links">
          <ChangeLinks change={change} names={names} about={about} />
        </span>
        {isNewFact(change) && (
          <Badge>
            <UserText text={change.kind} />
          </Badge>
        )}
        {isNewFact(change) && change.status === 'candidate' && <Badge>Stays a candidate</Badge>}
        {change.proposed && <Badge tone="accent">Edited</Badge>}
        <div className="push">{writable ? !decidesBelow && buttons : skipped && <Badge>Skipped</Badge>}</div>
      </div>

      {editor ? (
        <ChangeEditor
          change={change}
          editor={editor}
          refused={refusal?.edit}
          onSave={(edit) => actions.closeEditor(stop, edit)}
        />
      ) : change.op === 'replace_card' && !skipped ? (
        <CardLinesView change={change} writable={writable} cursor={cursor} editors={editors} actions={actions} />
      ) : (
        <Diff before={before} after={after} marks={marks} dated={isDatable(change)} />
      )}

      <div className="change-notes">
        {refusal && <Failure error={refusal.error} />}
        {waiting && change.conflict && (
          <Notice tone={skipped ? 'neutral' : 'warning'}>
            <ConflictView conflict={change.conflict} />
          </Notice>
        )}
        {waiting && change.noop && <Notice>The store already says this, so applying it writes nothing.</Notice>}
        {waiting && change.new_readers.length > 0 && (
          <Notice tone={skipped ? 'neutral' : 'accent'}>
            <strong>Widens sharing.</strong>{' '}
            <UserText text={`This fact would newly be read by ${inWords(change.new_readers)}.`} />
          </Notice>
        )}
        <ChangeFlags proposalId={proposalId} change={change} />
        <ChangeReport change={change} waiting={waiting} editing={editor !== undefined} onEdit={onEdit} />
        {waiting && <ChecksLine change={change} checking={checking && !skipped} onEdit={onEdit} />}
      </div>
      {decidesBelow && !editor && buttons}
    </article>
  );
});
