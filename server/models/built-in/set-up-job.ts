import { messageOf } from '../../../shared/errors.ts';
import { type BuiltIn, LOCAL } from '../../../shared/schemas/meaning.ts';
import type { Store } from '../../store/store.ts';
import { getSetting } from '../../store/tables/settings.ts';
import { embed, endpointOf, lastFailureOf } from '../embeddings.ts';
import { hubHost } from './hub.ts';
import { faultIn, filesOf, isFolder } from './model-files.ts';
import { chooseModel, modelToSetUp, prepareModel, TRIAL } from './set-up.ts';

// The dashboard's setting up of the built-in model, which outlives the request and the page that began it.

type Job = Pick<BuiltIn, 'setting_up' | 'downloaded' | 'error'>;

const NO_JOB: Job = { setting_up: false, downloaded: null, error: null };

/** By the store's path. `choice` is what the settings were when the job began. */
const latestJobs = new Map<string, { job: Job; choice: string }>();

function choiceIn(store: Store): string {
  return JSON.stringify([getSetting(store, 'embeddings.url'), getSetting(store, 'embeddings.model')]);
}

/** The page has no field for the model's name, so it never offers one that may not exist. */
function offeredModel(store: Store): string {
  return modelToSetUp(store, { mayBeNew: false });
}

async function setUp(store: Store, job: Job, choice: string): Promise<void> {
  const model = offeredModel(store);
  await prepareModel(model, (downloaded) => {
    job.downloaded = downloaded;
  });
  // What the person has chosen since, in another tab or on the command line, stands.
  await store.writeWhenFree(() => choiceIn(store) === choice && chooseModel(store, model));
  // An answer ends the record of an earlier failure, and with it the embedding job's rest.
  await embed(store, { url: LOCAL, model }, TRIAL.texts, TRIAL);
}

/** Asking again while it runs changes nothing. */
export function startSetUp(store: Store): void {
  if (latestJobs.get(store.path)?.job.setting_up) return;
  const [job, choice] = [{ ...NO_JOB, setting_up: true }, choiceIn(store)];
  latestJobs.set(store.path, { job, choice });
  void setUp(store, job, choice)
    .then(() => NO_JOB)
    .catch((error: unknown) => ({ ...NO_JOB, error: messageOf(error) }))
    .then((outcome) => Object.assign(job, outcome));
}

/** A failure is shown until the settings change, or the model works after all. */
function jobOf(store: Store): Job {
  const { job, choice } = latestJobs.get(store.path) ?? { job: NO_JOB };
  const endpoint = endpointOf(store);
  const isPast = choice !== choiceIn(store) || (endpoint?.url === LOCAL && !lastFailureOf(endpoint));
  return job.error && isPast ? NO_JOB : job;
}

export function viewBuiltIn(store: Store): BuiltIn {
  const model = offeredModel(store);
  const lacking = isFolder(model) ? [] : Object.values(filesOf(model)).filter((file) => faultIn(file, 'glance'));
  return {
    model,
    source: isFolder(model) ? null : hubHost(),
    download_bytes: lacking.some(({ pin }) => !pin)
      ? null
      : lacking.reduce((sum, { pin }) => sum + (pin?.bytes ?? 0), 0),
    ...jobOf(store),
  };
}
