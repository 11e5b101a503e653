import { useMutation, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Check } from 'lucide-react';
import { memo, type ReactElement, useState } from 'react';
import { describeChange } from '../../../shared/changes/describe.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import type { ApprovalResult, Proposal, ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { formatNumber, plural } from '../../../shared/text/text.ts';
import { call } from '../../api/client.ts';
import { usePeerNames } from '../../api/peer-names.ts';
import { refreshAll } from '../../api/queries.ts';
import { Badge } from '../../ui/controls/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Dialog, DialogActions } from '../../ui/layout/dialog.tsx';
import { Bullets, Failure, Notice } from '../../ui/layout/notice.tsx';
import { ScrollRegion } from '../../ui/layout/scroll-region.tsx';
import { Awaited } from '../../ui/layout/states.tsx';
import { dismissToast } from '../../ui/layout/toast.tsx';
import { Diff } from '../../ui/memory/diff-view.tsx';
import { describeCoverage } from './batch-coverage.ts';
import { isDatable } from './changes/wordings.ts';
import { hasUnsavedWork, whenSaved } from './draft.ts';

// Who is who, and who may read what, deserve a look of their own, flagged or not.
const NEVER_IN_BULK = ['peer-review', 'sharing', 'bundle'];
// Leaves the browser a connection for the status poll.
const READS_AT_ONCE = 4;

/** Whether a proposal may be applied along with others, once its checks have finished. */
export function isPlain({ status, type, stale, flag_count, write_count }: ProposalSummary): boolean {
  return status === 'pending' && !NEVER_IN_BULK.includes(type) && !stale && flag_count === 0 && write_count > 0;
}

interface Batch {
  proposals: Proposal[];
  /** Why each of the others is left out. */
  held: string[];
}

async function readBatch(ids: string[], signal: AbortSignal, onProgress: (count: number) => void): Promise<Batch> {
  const batch: Batch = { proposals: [], held: [] };
  const read = (id: string): Promise<Proposal> => whenSaved(id).then(() => call('proposal', { params: { id } }));
  let checking = 0;
  for (let start = 0; start < ids.length && !signal.aborted; start += READS_AT_ONCE) {
    onProgress(start);
    for (const proposal of await Promise.all(ids.slice(start, start + READS_AT_ONCE).map(read))) {
      const { id, title } = proposal;
      if (hasUnsavedWork(id)) batch.held.push(`${title}: your edit to it is not saved.`);
      else if (!isPlain(proposal)) batch.held.push(`${title}: it has just changed.`);
      else if (proposal.checking) checking++;
      else batch.proposals.push(proposal);
    }
  }
  if (checking > 0) batch.held.push(`${plural(checking, 'proposal is', 'proposals are')} still being checked.`);
  return batch;
}

interface BatchDialogProps {
  ids: string[];
  onApplied: (ids: string[]) => void;
  onClose: () => void;
}

/** Shows every change of these proposals, and applies exactly that. */
export function BatchDialog({ ids, onApplied, onClose }: BatchDialogProps): ReactElement {
  const [readCount, setReadCount] = useState(0);
  // Read once, so that nothing moves while the person looks, and the approval names what they saw.
  const batch = useQuery({
    queryKey: ['batch', ids],
    queryFn: ({ signal }) => readBatch(ids, signal, setReadCount),
    staleTime: 'static',
    gcTime: 0,
  });
  const proposals = batch.data?.proposals ?? [];
  const approval = useMutation({
    mutationFn: () =>
      call('approveMany', {
        body: { proposals: proposals.map(({ id, revision, flag_keys }) => ({ id, revision, flag_keys })) },
      }),
    // It offers to undo an earlier act.
    onSuccess: dismissToast,
    onSettled: refreshAll,
  });
  const results = approval.data && new Map(approval.data.results.map((result) => [result.id, result]));
  const applied = approval.data?.results.filter((result) => result.history_id !== null).map(({ id }) => id);
  const isRefused = ({ id }: Proposal): number => Number(Boolean(results?.get(id)?.error));
  const isReady = proposals.length > 0 && !approval.isPending;

  function close(): void {
    onClose();
    if (applied) onApplied(applied);
  }

  return (
    <Dialog title="Apply all unflagged" onClose={close} busy={approval.isPending}>
      <p className="muted" role="status">
        {applied
          ? `Applied ${formatNumber(applied.length)} of ${plural(proposals.length, 'proposal')}. Each can be undone in History.`
          : 'These have no flags and no conflicts. Each is applied by itself, and can be undone in History.'}
      </p>
      <Awaited label="the proposals" query={batch}>
        {({ held }) => (
          // The results start at the top again, with the refusals first.
          <ScrollRegion key={String(results !== undefined)} className="batch stack" label="What is applied">
            {held.length > 0 && (
              <Notice tone="warning">
                Left in the queue: <Bullets lines={held} />
              </Notice>
            )}
            {!results && proposals.length > 0 && (
              <Notice>
                <strong>What was checked</strong> <Bullets lines={describeCoverage(proposals)} />
              </Notice>
            )}
            <ul className="stack">
              {proposals
                .toSorted((a, b) => isRefused(b) - isRefused(a))
                .map((proposal) => (
                  <Listed key={proposal.id} proposal={proposal} result={results?.get(proposal.id)} />
                ))}
            </ul>
          </ScrollRegion>
        )}
      </Awaited>
      {approval.error && <Failure error={approval.error} />}
      <DialogActions>
        {!results && (
          <Button disabled={approval.isPending} onClick={close}>
            Cancel
          </Button>
        )}
        <Button
          variant="primary"
          autoFocus
          aria-disabled={!isReady}
          onClick={results ? close : () => isReady && approval.mutate()}
        >
          {results && 'Done'}
          {!results && batch.data && `Apply ${plural(proposals.length, 'proposal')}`}
          {!batch.data && `Reading ${formatNumber(readCount + 1)} of ${formatNumber(ids.length)}…`}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

const Listed = memo(function Listed(props: { proposal: Proposal; result: ApprovalResult | undefined }): ReactElement {
  const { title, changes } = props.proposal;
  const names = usePeerNames(props.proposal.names);
  const written = changes.filter(({ decision, noop }) => decision === 'accept' && !noop);
  return (
    <li className="card">
      <div className="card-header row">
        <h3>
          <UserText text={title} />
        </h3>
        {props.result && <Outcome result={props.result} />}
      </div>
      {written.map((change) => {
        const { title: what, about, before, after } = describeChange(change, names);
        return (
          <div key={change.id}>
            <p className="batch-change muted">
              <UserText text={about ? `${what} · ${about}` : what} />
            </p>
            <Diff before={before} after={after} dated={isDatable(change)} />
          </div>
        );
      })}
    </li>
  );
});

function Outcome({ result: { error, history_id } }: { result: ApprovalResult }): ReactElement {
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
