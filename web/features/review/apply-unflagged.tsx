import { useMutation } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Check, CheckCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ApprovalResult, ProposalSummary } from '../../../shared/proposals.ts';
import { plural } from '../../../shared/text.ts';
import { call } from '../../api/client.ts';
import { refreshAll } from '../../api/queries.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { useCommands } from '../../ui/commands.ts';
import { Dialog, DialogActions } from '../../ui/dialog.tsx';
import { Failure } from '../../ui/notice.tsx';
import { UserText } from '../../ui/user-text.tsx';

// The most that one request may approve.
const BATCH_LIMIT = 1000;
// Who is who, and who may read what, deserve a look of their own, flagged or not.
const NEVER_IN_BULK = ['peer-review', 'sharing', 'bundle'];

interface ApplyUnflaggedProps {
  waiting: ProposalSummary[];
  onApplied: (ids: string[]) => void;
}

export function ApplyUnflagged({ waiting, onApplied }: ApplyUnflaggedProps): ReactElement {
  const unflagged = waiting.filter(
    ({ type, stale, flag_count, accepted_count }) =>
      !NEVER_IN_BULK.includes(type) && !stale && flag_count === 0 && accepted_count > 0,
  );
  // Fixed when the dialog opens, so that only the listed revisions are approved.
  const [listed, setListed] = useState<ProposalSummary[] | null>(null);
  const open = unflagged.length > 0 && (() => setListed(unflagged.slice(0, BATCH_LIMIT)));
  useCommands({ applyUnflagged: open });

  return (
    <>
      {open && (
        <div className="detail-actions row">
          <Button className="queue-action" icon={CheckCheck} onClick={open}>
            Apply all unflagged… <Badge>{unflagged.length}</Badge>
          </Button>
        </div>
      )}
      {listed && <Confirmation proposals={listed} onApplied={onApplied} onClose={() => setListed(null)} />}
    </>
  );
}

interface ConfirmationProps extends Pick<ApplyUnflaggedProps, 'onApplied'> {
  proposals: ProposalSummary[];
  onClose: () => void;
}

function Confirmation({ proposals, onApplied, onClose }: ConfirmationProps): ReactElement {
  const approval = useMutation({
    mutationFn: () =>
      call('approveMany', { body: { proposals: proposals.map(({ id, revision }) => ({ id, revision })) } }),
    onSettled: refreshAll,
  });
  const results = approval.data?.results;
  const applied = results?.filter((result) => !result.error).map((result) => result.id);

  function close(): void {
    onClose();
    if (applied) onApplied(applied);
  }

  return (
    <Dialog title="Apply all unflagged" onClose={close}>
      <p className="muted" role="status">
        {applied
          ? `Applied ${applied.length} of ${plural(proposals.length, 'proposal')}.`
          : 'These have no flags and no conflicts. Each is applied by itself, and can be undone in History.'}
      </p>
      <ul className="outcomes card">
        {proposals.map(({ id, title, excerpt, accepted_count }) => (
          <li key={id} className="row">
            <UserText text={title} />
            <span className="muted">{plural(accepted_count, 'change')}</span>
            <Outcome result={results?.find((result) => result.id === id)} />
            {excerpt && (
              <span className="outcome-excerpt list-row-excerpt muted">
                <UserText text={excerpt} />
              </span>
            )}
          </li>
        ))}
      </ul>
      {approval.error && <Failure error={approval.error} />}
      <DialogActions>
        {!results && <Button onClick={close}>Cancel</Button>}
        <Button variant="primary" autoFocus onClick={results ? close : () => !approval.isPending && approval.mutate()}>
          {results ? 'Done' : `Apply ${plural(proposals.length, 'proposal')}`}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Outcome({ result }: { result: ApprovalResult | undefined }): ReactElement | undefined {
  if (!result) return undefined;
  const { error, history_id } = result;
  if (error) return <Failure error={new MemdeskError(error.code, error.message, error.details)} />;
  if (history_id === null) return <span className="push muted">Nothing to write</span>;
  return (
    <Link className="push" to="/history/{-$id}" params={{ id: history_id }}>
      <Badge tone="success" icon={Check}>
        Applied
      </Badge>
    </Link>
  );
}
