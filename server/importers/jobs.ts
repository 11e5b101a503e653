import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MemdeskError } from '../../shared/errors.ts';
import type { ImportJob } from '../../shared/routes/imports.ts';
import type { Actor } from '../review/draft.ts';
import { explainFailure } from '../store/connection/failures.ts';
import { backUp } from '../store/safekeeping/backup.ts';
import type { Store } from '../store/store.ts';
import { previewImport, runImport } from './run.ts';
import type { ImportSource } from './source.ts';

// A job never refers to its source, which may hold a key. By path, since a job's failure outlasts a replaced store.
const latestJobs = new Map<string, ImportJob>();

export function latestJob(store: Store): ImportJob | null {
  return latestJobs.get(store.path) ?? null;
}

/** Starts a preview or an import that outlives the request. The job is updated in place as it goes. */
export function startJob(store: Store, source: ImportSource, mode: ImportJob['mode'], person: Actor): ImportJob {
  const other = latestJob(store);
  if (other?.running) throw stillRunning(other);
  const { title } = source;
  const job: ImportJob = { id: randomUUID(), mode, title, running: true, progress: null, outcome: null, error: null };
  latestJobs.set(store.path, job);
  void work(job, store, source, person);
  return job;
}

/** Forgets a job, which also stops a preview. An import that has begun is left to finish. */
export function dismissJob(store: Store, id: string): void {
  const job = latestJob(store);
  if (job?.id !== id) return;
  if (job.running && job.mode === 'apply') throw stillRunning(job);
  latestJobs.delete(store.path);
}

function stillRunning({ mode, title }: ImportJob): MemdeskError {
  const what = mode === 'apply' ? `"${title}"` : `The preview of "${title}"`;
  return new MemdeskError('conflict', `${what} is still running. Try again when it is done.`);
}

async function work(job: ImportJob, store: Store, source: ImportSource, person: Actor): Promise<void> {
  const onProgress = (message: string): void => {
    job.progress = message;
  };
  const open = async (): Promise<{ store: Store; backupPath: string }> => {
    onProgress('Backing up the store');
    const backupPath = await backUp(store.db, store.path, 'before-import');
    onProgress('Writing');
    return { store, backupPath };
  };
  const paced = takingTurns(source, () => latestJob(store) === job);
  try {
    job.outcome = await (job.mode === 'apply'
      ? runImport(paced, { existing: store, open }, person, onProgress)
      : previewImport(paced, { path: store.path, store }, onProgress));
  } catch (error) {
    const { code, message, details } = forThePerson(explainFailure(error, store.path));
    job.error = { code, message, details };
  } finally {
    job.running = false;
  }
}

/** A source that reads a file never waits, so without this the server could answer nothing until it had finished. */
function takingTurns(source: ImportSource, isWanted: () => boolean): ImportSource {
  return {
    ...source,
    async *read(report, store) {
      for await (const batch of source.read(report, store)) {
        yield batch;
        await nextTurn();
        if (!isWanted()) return;
      }
    },
  };
}

function forThePerson(error: unknown): MemdeskError {
  if (error instanceof MemdeskError) return error;
  console.error(error);
  return new MemdeskError(
    'internal',
    'The import met an unexpected error. The terminal where Memdesk runs has the details.',
  );
}
