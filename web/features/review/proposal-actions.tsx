import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Flag, RotateCcw, Undo2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Proposal } from '../../../shared/proposals.ts';
import { formatNumber } from '../../../shared/text.ts';
import { call } from '../../api/client.ts';
import { routeQuery } from '../../api/queries.ts';
import { useCanWrite } from '../../api/status.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { useCommands } from '../../ui/commands.ts';
import { Failure, Notice } from '../../ui/notice.tsx';
import { ReasonDialog } from '../../ui/reason-dialog.tsx';
import { RelativeTime } from '../../ui/relative-time.tsx';
import { UserText } from '../../ui/user-text.tsx';
import { acknowledge, act, type DraftView, dismissFailure } from './draft.ts';
import type { Verdicts } from './use-verdicts.ts';

interface ActionsProps {
  proposal: Proposal;
  draft: DraftView;
  verdicts: Verdicts;
}

export function WaitingActions({
  proposal,
  draft,
  verdicts,
  editing,
}: ActionsProps & { editing: boolean }): ReactElement {
  const { id } = proposal;
  const { changes, busy, saving, failure, changedElsewhere } = draft;
  const canWrite = useCanWrite();
  const [rejecting, setRejecting] = useState(false);
  const accepted = changes.filter((change) => change.decision === 'accept');
  const flagged = accepted.filter((change) => change.flags.length > 0).length;
  const stale = accepted.some((change) => change.conflict !== null);
  // Someone typing quickly must not apply past a decision that was lost.
  const failedChange = changes.findIndex((change) => change.id === failure?.changeId);
  const canApply = !stale && !editing && !busy && failedChange < 0;

  const apply = (): void => void verdicts.apply(id);
  const rebase = (): void => void act(id, () => call('rebase', { params: { id }, body: {} }));
  function askToReject(): void {
    dismissFailure(id);
    setRejecting(true);
  }
  useCommands({ apply: canApply && apply, reject: askToReject, rebase: stale && rebase });

  return (
    <>
      <div className="proposal-notices stack">
        {failure && failedChange < 0 && !rejecting && <Failure error={failure.error} />}
        {failedChange >= 0 && (
          <Notice
            tone="warning"
            action={
              <Button small onClick={() => dismissFailure(id)}>
                Go on without it
              </Button>
            }
          >
            Your edit to change {failedChange + 1} was not saved.
          </Notice>
        )}
        {changedElsewhere && (
          <Notice
            tone="accent"
            action={
              <Button small onClick={() => acknowledge(proposal)}>
                Got it
              </Button>
            }
          >
            This proposal was changed elsewhere since you opened it. Look it over before you apply it.
          </Notice>
        )}
        {stale && (
          <Notice
            tone="warning"
            action={
              canWrite && (
                <Button small hint="rebase" disabled={busy} onClick={rebase}>
                  Rebase
                </Button>
              )
            }
          >
            The store has changed since this was proposed. Rebase it, or skip the changes that conflict.
          </Notice>
        )}
      </div>
      <div className="detail-actions row">
        <span aria-live="polite">
          {formatNumber(accepted.length)} of {formatNumber(changes.length)} accepted
        </span>
        {flagged > 0 && (
          <Badge tone="warning" icon={Flag}>
            {formatNumber(flagged)} flagged
          </Badge>
        )}
        {canWrite && (
          <>
            <span className="draft-state muted">
              {editing
                ? 'Save or cancel your edit to apply'
                : saving
                  ? 'Saving…'
                  : !failure && proposal.revision > 1 && 'Draft saved'}
            </span>
            <Button className="push" hint="reject" disabled={busy} onClick={askToReject}>
              Reject…
            </Button>
            <Button variant="primary" hint="apply" disabled={!canApply} onClick={apply}>
              {accepted.length === 0 ? 'Skip all and close' : `Apply ${formatNumber(accepted.length)}`}
            </Button>
          </>
        )}
      </div>
      {rejecting && (
        <ReasonDialog
          title="Reject this proposal"
          action="Reject"
          busy={busy}
          onConfirm={(reason) => void verdicts.reject(id, reason)}
          onClose={() => setRejecting(false)}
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
  const undo = history_id !== null && !undone && !erased && (() => void verdicts.undo(id, history_id));
  useCommands({ undo });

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
          <Button className="push" icon={Undo2} hint="undo" disabled={busy} onClick={undo}>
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
