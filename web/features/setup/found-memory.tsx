import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { FoundSources, ImportJob } from '../../../shared/routes/imports.ts';
import { importToTheEnd } from '../../api/imports.ts';
import { refreshAll, routeQuery } from '../../api/queries.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/field.tsx';
import { UserText } from '../../ui/controls/user-text.tsx';
import { Failure, Notice } from '../../ui/layout/notice.tsx';
import { type Find, findsIn } from '../../ui/memory/finds.ts';
import { describeWrites } from '../settings/import/import-outcome.tsx';
import { JobFailure, JobProgress, Unreadable, Warnings } from '../settings/import/job-state.tsx';

export const IMPORTING = ['importing what was found'];

export function FoundMemory({ found }: { found: FoundSources }): ReactElement {
  const finds = findsIn(found);
  const [isLeftOut, setLeftOut] = useState<Record<string, boolean>>({});
  const [jobs, setJobs] = useState<Record<string, ImportJob>>({});
  const imports = useQuery(routeQuery('listHistory', { query: { kind: 'import' } })).data?.items ?? [];
  // An import's title names its source, so a reload or another tab knows of it too.
  const isDone = (path: string): boolean =>
    Boolean(jobs[path]?.outcome) ||
    imports.some(({ title, undone_by, incomplete }) => title.endsWith(` ${path}`) && !undone_by && !incomplete);
  const chosen = finds.filter(({ path }) => !isLeftOut[path] && !isDone(path));
  const run = useMutation({
    mutationKey: IMPORTING,
    async mutationFn(asked: Find[]) {
      for (const { path, source } of asked)
        await importToTheEnd(source, (job) => setJobs((earlier) => ({ ...earlier, [path]: job })));
    },
    onSettled: refreshAll,
  });

  return (
    <>
      <Unreadable found={found} />
      <ul>
        {finds.map(({ name, amount, path }) => (
          <li key={path} className="panel-row stack">
            <div className="choice">
              <Checkbox
                label={name}
                checked={!isLeftOut[path]}
                disabled={run.isPending || isDone(path)}
                onChange={({ target }) => setLeftOut({ ...isLeftOut, [path]: !target.checked })}
              />
              <p className="muted">
                <UserText text={`${amount} in ${path}${isDone(path) && !jobs[path] ? '. Imported.' : ''}`} />
              </p>
            </div>
            {jobs[path] && <JobState job={jobs[path]} />}
          </li>
        ))}
      </ul>
      {found.honcho && (
        <p className="panel-row muted">
          Hermes also keeps memory in Honcho. Import it under "Previews and other sources".
        </p>
      )}
      {finds.length === 0 && !found.honcho && (
        <p className="panel-row muted">No memory was found in the usual places.</p>
      )}
      {finds.some(({ path }) => !isDone(path)) && (
        <div className="panel-row stack">
          {run.error && <Failure error={run.error} />}
          <div className="row">
            <Button
              variant="primary"
              disabled={run.isPending || chosen.length === 0}
              onClick={() => run.mutate(chosen)}
            >
              Import
            </Button>
            <span className="muted">The files are only read, and History can undo each import.</span>
          </div>
        </div>
      )}
    </>
  );
}

function JobState({ job }: { job: ImportJob }): ReactElement {
  if (job.outcome?.mode !== 'apply') return job.running ? <JobProgress job={job} /> : <JobFailure job={job} />;
  return (
    <>
      <Notice tone="success">
        <p role="status">{describeWrites({ ...job.outcome, backup_path: null })}</p>
      </Notice>
      <Warnings warnings={job.outcome.warnings} />
    </>
  );
}
