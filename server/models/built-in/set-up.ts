import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { MemdeskError } from '../../../shared/errors.ts';
import { DEFAULT_MODEL, type Downloaded, LOCAL } from '../../../shared/schemas/meaning.ts';
import { dimensionsOf } from '../../store/indexes/vectors.ts';
import type { Store } from '../../store/store.ts';
import { getSetting, setSetting } from '../../store/tables/settings.ts';
import { downloadFiles } from './hub.ts';
import { builtInModel, faultIn, filesOf, firstFault, folderOf, isFolder } from './model-files.ts';
import { runModel, UnfitModel } from './runner.ts';

export const TRIAL = { texts: ['test'], timeoutMs: 120_000 };

/**
 * An endpoint's model can look like a hub name, as Ollama's "owner/model" does, and must not be taken for one.
 * With `mayBeNew`, a name counts that was set while search by meaning was off, and that no endpoint has served.
 */
export function modelToSetUp(store: Store, { mayBeNew = true } = {}): string {
  const url = getSetting(store, 'embeddings.url');
  const model = builtInModel(getSetting(store, 'embeddings.model'));
  const isNew = mayBeNew && url === '' && dimensionsOf(store, model) === 0;
  if (url !== LOCAL && !isNew && !existsSync(filesOf(model).weights.path)) return DEFAULT_MODEL;
  // Other processes start in other folders.
  return model.startsWith('.') ? folderOf(model) : model;
}

/** Why the model's files do not run, if they do not. */
async function tryOut(model: string): Promise<UnfitModel | null> {
  try {
    await runModel(model, TRIAL.texts, TRIAL);
    return null;
  } catch (error) {
    if (error instanceof UnfitModel) return error;
    throw error;
  }
}

/** Downloads what is missing or damaged, and proves that the model runs. Only a person's request may lead here. */
export async function prepareModel(model: string, onProgress: (progress: Downloaded) => void): Promise<void> {
  const unfit = firstFault(model, 'checksum') ? undefined : await tryOut(model);
  if (unfit === null) return;
  if (isFolder(model)) throw unfit ?? new UnfitModel(model, firstFault(model, 'glance') ?? 'its folder has changed');

  // Without checksums there is no telling which file is at fault.
  const lacking = Object.values(filesOf(model)).filter((file) => !file.pin || faultIn(file, 'checksum'));
  await downloadFiles(model, lacking, { onProgress });
  const failure = await tryOut(model);
  if (!failure) return;
  for (const { path } of lacking) await rm(path, { force: true });
  throw new MemdeskError(
    'unavailable',
    `${model} does not run here (${failure.why}). Nothing has changed. Name another model in embeddings.model, or use an endpoint.`,
  );
}

export function chooseModel(store: Store, model: string): void {
  store.write(() => {
    setSetting(store, 'embeddings.url', LOCAL);
    setSetting(store, 'embeddings.model', model);
  });
}
