import type { ReactElement } from 'react';
import { MemdeskError } from '../../../../shared/errors.ts';
import type { FoundSources, ImportJob } from '../../../../shared/routes/imports.ts';
import { plural } from '../../../../shared/text/text.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { UserText } from '../../../ui/controls/user-text.tsx';
import { Bullets, Cautions, Failure, Notice } from '../../../ui/layout/notice.tsx';
import { failuresIn } from '../../../ui/memory/finds.ts';

const WARNINGS_SHOWN_OPEN = 3;

export function JobProgress({ job, onStop }: { job: ImportJob; onStop?: (() => void) | false }): ReactElement | null {
  if (!job.running) return null;
  const what = job.mode === 'apply' ? job.title : `Preview: ${job.title}`;
  return (
    <div className="import-progress row">
      <progress aria-label={what} />
      <strong>
        <UserText text={what} />
      </strong>
      <span className="muted">
        <UserText text={job.progress ?? 'Starting'} />
      </span>
      {onStop && (
        <Button small className="push" onClick={onStop}>
          Stop
        </Button>
      )}
    </div>
  );
}

export function JobFailure({ job: { error, mode } }: { job: ImportJob }): ReactElement | null {
  if (!error) return null;
  return (
    <>
      <Failure error={new MemdeskError(error.code, error.message, error.details)} />
      {mode === 'apply' && <p className="muted">Anything imported so far is kept. Importing again adds the rest.</p>}
    </>
  );
}

export function Warnings({ warnings }: { warnings: string[] }): ReactElement | null {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warning">
      <details open={warnings.length <= WARNINGS_SHOWN_OPEN}>
        <summary>{plural(warnings.length, 'warning')}</summary>
        <Bullets lines={warnings} />
      </details>
    </Notice>
  );
}

export function Unreadable({ found }: { found: FoundSources }): ReactElement | null {
  const failures = failuresIn(found);
  if (failures.length === 0) return null;
  return (
    <div className="panel-row stack">
      <Cautions lines={failures} />
    </div>
  );
}
