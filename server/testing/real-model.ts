// The real built-in model, for tests and benchmarks. It imports no test runner, so that all of them can use it.
import { join } from 'node:path';
import { DEFAULT_MODEL } from '../../shared/schemas/meaning.ts';
import { downloadFiles } from '../models/built-in/hub.ts';
import { faultIn, filesOf, folderOf } from '../models/built-in/model-files.ts';

const CACHE = join(import.meta.dirname, '../../node_modules/.cache');
/** A mirror may fetch the whole file before it sends a byte. */
const STALL_MS = 300_000;

let folder: Promise<string> | undefined;

async function fetchModel(): Promise<string> {
  const place = folderOf(DEFAULT_MODEL, CACHE);
  const lacking = Object.values(filesOf(DEFAULT_MODEL, place)).filter((file) => faultIn(file, 'checksum'));
  await downloadFiles(DEFAULT_MODEL, lacking, { stallMs: STALL_MS });
  return place;
}

/** For `embeddings.model`, with `embeddings.url` set to `local`. The first run downloads it; workers may overlap. */
export function realModelFolder(): Promise<string> {
  return (folder ??= fetchModel());
}
