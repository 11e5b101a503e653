import { getRouteApi } from '@tanstack/react-router';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { FoundSources, ImportForm, SourceChoice } from '../../../../shared/routes/imports.ts';
import { useDismissJob, useFoundSources, useLatestJob, useStartJob } from '../../../api/imports.ts';
import { useCanWrite, useStatus } from '../../../api/status.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Dialog } from '../../../ui/layout/dialog.tsx';
import { Panel } from '../../../ui/layout/panel.tsx';
import { Awaited } from '../../../ui/layout/states.tsx';
import { failuresIn, findsIn } from '../../../ui/memory/finds.ts';
import { useLanding } from '../../../ui/use-landing.ts';
import { ItemRow } from '../item-row.tsx';
import { HonchoForm } from './honcho-form.tsx';
import { ImportOutcome } from './import-outcome.tsx';
import { ImporterForm } from './importer-form.tsx';
import { JobFailure, JobProgress, Unreadable } from './job-state.tsx';
import { PreviewStep } from './preview-step.tsx';
import './import-section.css';

const route = getRouteApi('/settings');

interface Opened {
  title: string;
  asks?: 'honcho' | ImportForm | undefined;
  /** A find, which is previewed at once. Its form asks only for the peers. */
  found?: SourceChoice;
}

const reveal = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

export function ImportSection(): ReactElement {
  const isDemo = useStatus(({ demo }) => demo);
  const found = useFoundSources();
  const { section } = route.useSearch();
  const element = useLanding(section === 'import' && !found.isPending);

  return (
    <div className="import-section" ref={element} tabIndex={-1}>
      <Panel title="Import">
        {isDemo ? (
          <p className="panel-row muted">The demo does not look at your files. Start your own store to import them.</p>
        ) : (
          <Awaited label="what there is to import" query={found}>
            {(sources) => <Sources found={sources} />}
          </Awaited>
        )}
      </Panel>
    </div>
  );
}

function Sources({ found }: { found: FoundSources }): ReactElement {
  const canWrite = useCanWrite();
  const job = useLatestJob();
  const preview = useStartJob('dry-run');
  const dismiss = useDismissJob();
  const [dialog, setDialog] = useState<Opened | null>(null);
  // The list is long, so an import that was started from its end would show its result out of sight.
  const [hasClosed, setHasClosed] = useState(false);
  const finds = findsIn(found);
  const others = found.others ?? [];
  // An importer that takes no file reads only what was found, which has its row.
  const forms = found.forms?.filter((form) => form.takes_file || !others.some(({ kind }) => kind === form.kind));
  const { honcho } = found;

  function dropPreview(): void {
    if (preview.data) dismiss.mutate(preview.data.id);
    preview.reset();
  }
  function close(): void {
    dropPreview();
    setDialog(null);
    setHasClosed(true);
  }
  const action = (label: string, name: string, open: () => void): ReactNode =>
    canWrite && (
      <Button small aria-label={`${label} ${name}`} disabled={job?.running && !dialog} onClick={open}>
        {label}…
      </Button>
    );

  return (
    <>
      <p className="panel-row muted">
        You see a preview first. The store is backed up, the source is only read, and the import can be undone.
        {finds.length + failuresIn(found).length === 0 && (
          <>
            {' '}
            No memory was found in the usual places. If Hermes' is kept elsewhere, start Memdesk with{' '}
            <code>HERMES_HOME</code> set.
          </>
        )}
      </p>
      <Unreadable found={found} />
      {job && !dialog && (job.running || job.mode === 'apply') && (
        <div className="panel-row stack" ref={hasClosed ? reveal : undefined}>
          <JobProgress job={job} onStop={job.mode === 'dry-run' && (() => dismiss.mutate(job.id))} />
          <JobFailure job={job} />
          {job.outcome?.mode === 'apply' && (
            <ImportOutcome
              key={job.id}
              title={job.title}
              result={job.outcome}
              onDismiss={() => dismiss.mutate(job.id)}
            />
          )}
        </div>
      )}
      <ul>
        {finds.map(({ name, amount, path, source, form }) => (
          <ItemRow key={path} name={name} detail={`${amount} in ${path}`}>
            {action('Preview', name, () => {
              setDialog({ title: name, asks: form && { ...form, takes_file: false }, found: source });
              preview.mutate(source);
            })}
          </ItemRow>
        ))}
        <ItemRow
          name="Honcho"
          detail={
            honcho
              ? `Workspace ${honcho.workspace}, set up in ${honcho.path}`
              : 'Peers, conversations, cards and conclusions from a Honcho server'
          }
        >
          {action('Connect', 'to Honcho', () => setDialog({ title: 'Honcho', asks: 'honcho' }))}
        </ItemRow>
        {forms?.map((form) => (
          <ItemRow key={form.kind} name={form.label} detail={form.summary}>
            {action(form.takes_file ? 'Upload' : 'Find', form.label, () =>
              setDialog({ title: form.label, asks: form }),
            )}
          </ItemRow>
        ))}
      </ul>
      {dialog && (
        <Dialog title={`Import: ${dialog.title}`} onClose={close}>
          {dialog.asks === 'honcho' && (
            <HonchoForm config={honcho} hidden={!preview.isIdle} onSubmit={preview.mutate} />
          )}
          {typeof dialog.asks === 'object' && (
            <ImporterForm
              form={dialog.asks}
              hidden={!preview.isIdle}
              onSubmit={(filled) => preview.mutate({ ...filled, ...dialog.found })}
            />
          )}
          {!preview.isIdle && (
            <PreviewStep
              preview={preview}
              back={dialog.asks && { label: dialog.found ? 'Change peers' : 'Back', go: dropPreview }}
              onClose={close}
            />
          )}
        </Dialog>
      )}
    </>
  );
}
