import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Flag, RotateCcw, Undo2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Proposal, ReviewedChange } from '../../../shared/schemas/proposals.ts';
import { formatNumber } from '../../../shared/text/text.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { useCommands } from '../../ui/commands.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { RelativeTime } from '../../ui/controls/relative-time.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { useUndoKey } from '../../ui/last-act.ts';
import { Failure, Notice } from '../../ui/layout/notice.tsx';
import { ReasonDialog } from '../../ui/layout/reason-dialog.tsx';
import { useEditor } from '../../ui/typed.ts';
import { type DraftView, dismissFailure, rebase, tell } from './draft.ts';
import { noteShown, withUnseenFlags } from './flag-watch.ts';
import { DraftNotices, FlagNotice } from './proposal-notices.tsx';
import { rejectionOf, type Verdicts } from './use-verdicts.ts';

interface ActionsProps {
  proposal: Proposal;
  draft: DraftView;
  verdicts: Verdicts;
}

interface WaitingProps extends ActionsProps {
  editing: boolean;
  newlyFlagged: ReviewedChange[];
  onShowFlags: (changeId: string) => void;
}

function applyLabel({ changes, writeCount }: DraftView): string {
  if (writeCount > 0) return `Apply ${formatNumber(writeCount)}`;
  return changes.some(({ decision }) => decision === 'accept') ? 'Close without writing' : 'Skip all and close';
}

function describeDraft({ revision }: Proposal, draft: DraftView, editing: boolean): string | false {
  if (editing) return 'Save or cancel your edit to apply';
  if (draft.saving || draft.busy) return 'Saving…';
  return !draft.failure && draft.refusals.length === 0 && revision > 1 && 'Draft saved';
}

export function WaitingActions(props: WaitingProps): ReactElement {
  const { proposal, draft, verdicts, editing, newlyFlagged, onShowFlags } = props;
  const { id } = proposal;
  const { changes, failure, refusals } = draft;
  const canWrite = useCanWrite();
  const rejecting = useEditor(rejectionOf(id));
  const [stop, setStop] = useState<{ id: string; more: number } | null>(null);
  const accepted = changes.filter((change) => change.decision === 'accept');
  const flagged = accepted.filter((change) => change.flags.length > 0);
  const stale = accepted.some((change) => change.conflict !== null);
  const busy = draft.busy || draft.stalled.length > 0;
  // Someone typing quickly must not apply past a decision that was lost.
  const canApply = !stale && !editing && !busy && refusals.length === 0;

  function show(change: ReviewedChange | undefined): void {
    if (!change) return;
    tell(id, change.flag_keys);
    noteShown(id, change);
    onShowFlags(change.id);
  }
  function overrule(): void {
    setStop(null);
    if (canApply)
      void verdicts.apply(
        id,
        flagged.flatMap((change) => change.flag_keys),
      );
  }
  function apply(): void {
    // A flag on a change that writes nothing is no reason to stop.
    const unseen = [...newlyFlagged, ...withUnseenFlags(id, flagged)].filter(({ noop }) => !noop);
    const [first, ...more] = new Set(unseen);
    if (!first) return overrule();
    setStop({ id: first.id, more: more.length });
    show(first);
  }
  const startRebase = (): void => void rebase(proposal);
  function askToReject(): void {
    dismissFailure(id);
    rejecting.open();
  }
  useCommands({ apply: canApply && apply, reject: askToReject, rebase: stale && !busy && startRebase });

  return (
    <>
      <div className="proposal-notices stack" aria-live="polite">
        {failure && !rejecting.isOpen && <Failure error={failure.error} />}
        <DraftNotices proposal={proposal} draft={draft} />
        <FlagNotice
          changes={changes}
          newlyFlagged={newlyFlagged}
          stop={flagged.some((change) => change.id === stop?.id) ? stop : null}
          onShow={() => show(newlyFlagged[0])}
          onOverrule={overrule}
        />
        {stale && (
          <Notice
            tone="warning"
            action={
              canWrite && (
                <Button small hint="rebase" disabled={busy} onClick={startRebase}>
                  Rebase
                </Button>
              )
            }
          >
            The store has changed since this was proposed. Rebase it, or skip the changes that conflict.
          </Notice>
        )}
      </div>
      <div className="detail-actions verdict-bar row">
        <div className="verdict-count row">
          <span aria-live="polite">
            {formatNumber(accepted.length)} of {formatNumber(changes.length)} accepted
          </span>
          {flagged.length > 0 && (
            <Badge tone="warning" icon={Flag}>
              {formatNumber(flagged.length)} flagged
            </Badge>
          )}
        </div>
        {canWrite && (
          <>
            <span className="draft-state muted">{describeDraft(proposal, draft, editing)}</span>
            <div className="row push">
              <Button hint="reject" disabled={busy} onClick={askToReject}>
                Reject…
              </Button>
              <Button variant="primary" hint="apply" disabled={!canApply} onClick={apply}>
                {applyLabel(draft)}
              </Button>
            </div>
          </>
        )}
      </div>
      {rejecting.isOpen && (
        <ReasonDialog
          title="Reject this proposal"
          action="Reject"
          editor={rejecting.name}
          busy={busy}
          onConfirm={(reason) => void verdicts.reject(id, reason)}
          onClose={rejecting.close}
        >
          <p className="muted">Nothing is written. The agent reads your reason in its next packet.</p>
          {failure && <Failure error={failure.error} />}
        </ReasonDialog>
      )}
    </>
  );
}

export function DecidedActions({ proposal, draft: { busy, failure }, verdicts }: ActionsProps): ReactElement {
  const { id, status, undone, history_id, decided_at, decision_reason } = proposal;
  const canWrite = useCanWrite();
  const entry = useQuery({
    ...routeQuery('historyEntry', { params: { id: history_id ?? '' } }),
    enabled: history_id !== null,
  });
  const erased = entry.data?.erased ?? false;
  const undo = history_id !== null && !undone && !erased && (() => void verdicts.undo(proposal, history_id));
  const undoHint = useUndoKey(undo);

  const historyLink = history_id !== null && (
    <Link to="/history/{-$id}" params={{ id: history_id }}>
      Open in History
    </Link>
  );
  const outcome = { pending: '', applied: 'Applied', rejected: 'Rejected', obsolete: 'Closed with nothing left to do' }[
    status
  ];
  return (
    <>
      <div className="proposal-notices stack">{failure && <Failure error={failure.error} action={historyLink} />}</div>
      <div className="detail-actions row">
        <span>
          {outcome} {decided_at && <RelativeTime timestamp={decided_at} />}
          {undone && ', then undone'}
          {decision_reason && <UserText text={`: ${decision_reason}`} />}
        </span>
        {!failure && historyLink}
        {erased && !undone && <span className="muted push">What is forgotten cannot be undone.</span>}
        {canWrite && undo && (
          <Button className="push" icon={Undo2} hint={undoHint} disabled={busy} onClick={undo}>
            Undo
          </Button>
        )}
        {canWrite && (undone || status === 'rejected') && proposal.changes.length > 0 && (
          <Button className="push" icon={RotateCcw} disabled={busy} onClick={() => void verdicts.reopen(id)}>
            Review again
          </Button>
        )}
      </div>
    </>
  );
}
