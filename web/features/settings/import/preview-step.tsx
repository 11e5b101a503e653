import type { UseMutationResult } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { ImportJob, SourceChoice } from '../../../../shared/routes/imports.ts';
import type { ImportPreview } from '../../../../shared/schemas/imports.ts';
import { formatNumber, shorten } from '../../../../shared/text/text.ts';
import { useLatestJob, useStartJob } from '../../../api/imports.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { DialogActions } from '../../../ui/layout/dialog.tsx';
import { Failure, Notice } from '../../../ui/layout/notice.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { JobFailure, JobProgress, Warnings } from './job-state.tsx';

const SAMPLES = 5;
const SAMPLE_LENGTH = 200;
const COUNTED = ['facts', 'messages', 'sessions', 'summaries', 'cards', 'peers'] as const;

interface PreviewStepProps {
  /** The request that started the preview. Importing sends its source again. */
  preview: UseMutationResult<ImportJob, Error, SourceChoice>;
  onBack: (() => void) | undefined;
  onClose: () => void;
}

export function PreviewStep({ preview, onBack, onClose }: PreviewStepProps): ReactElement {
  const latest = useLatestJob();
  const run = useStartJob('apply');
  const job = latest?.id === preview.data?.id ? latest : null;
  const plan = job?.outcome?.mode === 'dry-run' ? job.outcome : null;
  const { variables: source } = preview;
  const error = preview.error ?? run.error;
  return (
    <>
      {job && <JobProgress job={job} />}
      {job && <JobFailure job={job} />}
      {plan && <Plan plan={plan} />}
      {preview.isSuccess && !job && run.isIdle && (
        <Notice>This preview was stopped or replaced elsewhere. Start it again.</Notice>
      )}
      {error && <Failure error={error} />}
      <DialogActions>
        <Button autoFocus onClick={onBack ?? onClose}>
          {onBack ? 'Back' : 'Cancel'}
        </Button>
        <Button
          variant="primary"
          disabled={!plan || run.isPending}
          onClick={() => source && run.mutate(source, { onSuccess: onClose })}
        >
          Import
        </Button>
      </DialogActions>
    </>
  );
}

function Plan({ plan: { counts, already_stored, preview, warnings } }: { plan: ImportPreview }): ReactElement {
  const stored: Record<string, number> = already_stored;
  const tables = COUNTED.filter((table) => counts[table] > 0);
  const nameOf = (id: string): string => preview.peers.find((peer) => peer.id === id)?.display_name ?? id;
  const samples =
    preview.facts.length > 0
      ? preview.facts.map(({ subject_peer_id, content, status }) => ({ peer: subject_peer_id, content, status }))
      : preview.messages.map(({ peer_id, content }) => ({ peer: peer_id, content, status: null }));
  return (
    <>
      {tables.length === 0 && <Notice>This source holds nothing to import.</Notice>}
      <dl className="import-counts">
        {tables.map((table) => (
          <div key={table}>
            <dt className="muted">{table}</dt>
            <dd>{formatNumber(counts[table])}</dd>
            {Boolean(stored[table]) && (
              <dd className="panel-note">{formatNumber(stored[table] ?? 0)} already stored</dd>
            )}
          </div>
        ))}
      </dl>
      <Warnings warnings={warnings} />
      {samples.length > 0 && (
        <Panel title={preview.facts.length > 0 ? 'Sample facts' : 'Sample messages'}>
          <ul>
            {samples.slice(0, SAMPLES).map(({ peer, content, status }, index) => (
              <li key={index} className="panel-row">
                <p className="panel-note">
                  <UserText text={nameOf(peer)} /> {status === 'candidate' && <Badge>Candidate</Badge>}
                </p>
                <UserText text={shorten(content, SAMPLE_LENGTH)} />
              </li>
            ))}
          </ul>
        </Panel>
      )}
    </>
  );
}
