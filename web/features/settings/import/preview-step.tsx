import type { UseMutationResult } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { encodingList, type FormChoice, type ImportJob, type SourceChoice } from '../../../../shared/routes/imports.ts';
import type { ImportPreview } from '../../../../shared/schemas/imports.ts';
import { splitChoice } from '../../../../shared/text/decode-text.ts';
import { capitalised, formatNumber, shorten } from '../../../../shared/text/text.ts';
import { useDismissJob, useLatestJob, useStartJob } from '../../../api/imports.ts';
import { Badge } from '../../../ui/controls/badge.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { EncodingSelect } from '../../../ui/controls/encoding-select.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { DialogActions } from '../../../ui/layout/dialog.tsx';
import { Failure, Notice } from '../../../ui/layout/notice.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { JobFailure, JobProgress, Warnings } from './job-state.tsx';

const SAMPLES = 5;
const SAMPLE_LENGTH = 200;
const COUNTED = ['facts', 'messages', 'sessions', 'summaries', 'cards', 'peers', 'teams'] as const;

interface PreviewStepProps {
  /** The request that started the preview. Importing sends its source again. */
  preview: UseMutationResult<ImportJob, Error, SourceChoice>;
  /** The way to the form, if there is one. */
  back: { label: string; go: () => void } | undefined;
  onClose: () => void;
}

export function PreviewStep({ preview, back, onClose }: PreviewStepProps): ReactElement {
  const latest = useLatestJob();
  const run = useStartJob('apply');
  const job = latest?.id === preview.data?.id ? latest : null;
  const plan = job?.outcome?.mode === 'dry-run' ? job.outcome : null;
  const { variables: source } = preview;
  const error = preview.error ?? run.error;
  const dismiss = useDismissJob();
  /** The server runs one job at a time, so a preview that is still running has to stop first. */
  function previewAgain(changed: SourceChoice): void {
    if (job?.running) dismiss.mutate(job.id, { onSettled: () => preview.mutate(changed) });
    else preview.mutate(changed);
  }
  return (
    <>
      {job && <JobProgress job={job} />}
      {job && <JobFailure job={job} />}
      {source && <Encodings source={source} refused={job?.error?.details?.undecodable?.file} onChange={previewAgain} />}
      {plan && <Plan plan={plan} />}
      {preview.isSuccess && !job && run.isIdle && (
        <Notice>This preview was stopped or replaced elsewhere. Start it again.</Notice>
      )}
      {error && <Failure error={error} />}
      <DialogActions>
        <Button autoFocus onClick={back?.go ?? onClose}>
          {back?.label ?? 'Cancel'}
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

interface EncodingsProps {
  source: FormChoice;
  refused: string | undefined;
  onChange: (source: SourceChoice) => void;
}

/** A list for each file that has been refused. It stays, so that a choice which garbles the sample can be corrected. */
function Encodings({ source, refused, onChange }: EncodingsProps): ReactElement[] {
  const chosen = encodingList(source.encoding).map(splitChoice);
  const files = new Set([...chosen.map(({ file }) => file), refused].filter((file) => file !== undefined));
  return [...files].map((file) => (
    <EncodingSelect
      key={file}
      file={file}
      value={chosen.findLast((choice) => choice.file === file)?.name}
      onChange={(name) => onChange({ ...source, encoding: [...encodingList(source.encoding), `${file}=${name}`] })}
    />
  ));
}

function Plan({ plan: { counts, already_stored, preview, warnings } }: { plan: ImportPreview }): ReactElement {
  const stored: Record<string, number> = already_stored;
  const tables = COUNTED.filter((table) => counts[table]);
  const nameOf = (id: string): string => preview.peers.find((peer) => peer.id === id)?.display_name ?? id;
  const samples =
    preview.facts.length > 0
      ? preview.facts.map(({ subject_peer_id, observer_peer_id, content, status }) => ({
          whose: `${nameOf(subject_peer_id)}, as ${nameOf(observer_peer_id)} remembers`,
          content,
          status,
        }))
      : preview.messages.map(({ peer_id, content }) => ({ whose: nameOf(peer_id), content, status: null }));
  return (
    <>
      {tables.length === 0 && <Notice>This source holds nothing to import.</Notice>}
      <dl className="import-counts">
        {tables.map((table) => (
          <div key={table}>
            <dt className="muted">{table}</dt>
            <dd>{formatNumber(counts[table] ?? 0)}</dd>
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
            {samples.slice(0, SAMPLES).map(({ whose, content, status }, index) => (
              <li key={index} className="panel-row">
                <p className="panel-note">
                  <UserText text={whose} /> {status && status !== 'active' && <Badge>{capitalised(status)}</Badge>}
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
