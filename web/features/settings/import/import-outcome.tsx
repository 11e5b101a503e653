import { useMutation, useQuery } from '@tanstack/react-query';
import { Link, useNavigate } from '@tanstack/react-router';
import { ArrowRight, Undo2, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { describeFindings } from '../../../../shared/findings/schemas.ts';
import type { ImportResult } from '../../../../shared/schemas/imports.ts';
import { formatNumber, plural } from '../../../../shared/text/text.ts';
import { call } from '../../../api/client.ts';
import { refreshAll, routeQuery } from '../../../api/queries.ts';
import { useStatus } from '../../../api/status.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Bullets, Failure, Notice } from '../../../ui/layout/notice.tsx';
import { Warnings } from './job-state.tsx';

interface ImportOutcomeProps {
  title: string;
  result: ImportResult;
  onDismiss: () => void;
}

export function ImportOutcome({ title, result, onDismiss }: ImportOutcomeProps): ReactElement {
  const { writes, history_id, proposal_ids, warnings, source } = result;
  const params = { id: history_id ?? '' };
  const entry = useQuery({ ...routeQuery('historyEntry', { params }), enabled: history_id !== null }).data;
  const undo = useMutation({ mutationFn: () => call('undo', { params, body: {} }), onSettled: refreshAll });
  const dismiss = <IconButton label="Dismiss the result" icon={X} onClick={onDismiss} />;

  if (entry?.undone_by) {
    return (
      <Notice action={dismiss}>
        <p role="status">The import was undone.</p>
        {undo.data && <Bullets lines={undo.data.notes} />}
      </Notice>
    );
  }
  const isHoncho = source.kind === 'honcho-api';
  return (
    <>
      <Notice tone={history_id ? 'success' : 'neutral'} action={dismiss}>
        <strong>
          <UserText text={title} />
        </strong>
        <p role="status">{describeWrites(result)}</p>
      </Notice>
      <Warnings warnings={warnings} />
      {history_id && isHoncho && <AfterHoncho conclusions={writes.facts_inserted} />}
      {history_id && writes.facts_inserted > 0 && <Findings />}
      {undo.error && <Failure error={undo.error} />}
      <div className="import-links row">
        {proposal_ids.length > 0 && (
          <Link to="/review/{-$id}" params={{ id: proposal_ids[0] }}>
            Review {plural(proposal_ids.length, 'proposal')}
          </Link>
        )}
        {!isHoncho && writes.facts_inserted > 0 && (
          <Link to="/facts/{-$id}" params={{ id: undefined }} search={{ source: source.kind }}>
            See the facts
          </Link>
        )}
        {writes.messages_inserted > 0 && (
          <Link to="/sessions/{-$id}" params={{ id: undefined }}>
            See the sessions
          </Link>
        )}
        {history_id && (
          <>
            <Link to="/history/{-$id}" params={params}>
              Open in History
            </Link>
            <Button small className="push" icon={Undo2} disabled={undo.isPending} onClick={() => undo.mutate()}>
              {undo.isPending ? 'Undoing…' : 'Undo'}
            </Button>
          </>
        )}
      </div>
    </>
  );
}

export function describeWrites({ writes, backup_path, history_id }: ImportResult): string {
  if (!history_id) return 'There was nothing new to import.';
  const added = [
    writes.facts_inserted > 0 && plural(writes.facts_inserted, 'fact'),
    writes.messages_inserted > 0 && plural(writes.messages_inserted, 'message'),
    writes.summaries_inserted > 0 && plural(writes.summaries_inserted, 'summary', 'summaries'),
  ].filter((amount) => amount !== false);
  const skipped = writes.facts_skipped_existing + writes.messages_skipped_existing;
  return [
    added.length > 0
      ? `Imported ${new Intl.ListFormat('en-GB').format(added)}.`
      : 'Imported, with no new fact or message.',
    skipped > 0 && `Skipped ${formatNumber(skipped)} already stored.`,
    backup_path && 'The store as it was is under Backups.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** What Health makes of the store with the new facts in it. */
function Findings(): ReactElement {
  const navigate = useNavigate();
  const health = useStatus(({ findings }) => findings);
  if (!health?.total)
    return (
      <p className="muted">{health?.scanning ? 'Health is examining the facts…' : 'Health found nothing wrong.'}</p>
    );
  return (
    <div className="import-source">
      <p>
        <strong>
          Health found {describeFindings(health)}
          {health.scanning && ' so far'}.
        </strong>{' '}
        It offers a few a day, and mends exact duplicates at once.
      </p>
      <Button icon={ArrowRight} onClick={() => void navigate({ to: '/health/{-$id}', params: { id: undefined } })}>
        Go to Health
      </Button>
    </div>
  );
}

function AfterHoncho({ conclusions }: { conclusions: number }): ReactElement {
  const navigate = useNavigate();
  return (
    <>
      <div className="import-source">
        <p>
          <strong>First, settle who is who.</strong> Honcho may know one person under several names, and memory reaches
          someone only once it is joined to them.
        </p>
        <Button
          variant="primary"
          icon={ArrowRight}
          onClick={() => void navigate({ to: '/identity/{-$id}', params: { id: undefined } })}
        >
          Go to Identity
        </Button>
      </div>
      {conclusions > 0 && (
        <p className="muted">
          Imported conclusions stay candidates, out of the prompt and the queue, until your agent's migration review
          proposes the good ones, or you promote them.{' '}
          <Link
            to="/facts/{-$id}"
            params={{ id: undefined }}
            search={{ status: 'candidate', source: 'honcho-api-conclusion' }}
          >
            See the candidates
          </Link>
        </p>
      )}
    </>
  );
}
