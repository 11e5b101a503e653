import { createHash, randomUUID } from 'node:crypto';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { type Downloaded, endpointSchema } from '../../../shared/schemas/meaning.ts';
import { type Download, download, Refused, TooLarge } from '../../net/download.ts';
import { TooLate } from '../../net/request.ts';
import type { ModelFile } from './model-files.ts';

interface Options {
  onProgress?: ((progress: Downloaded) => void) | undefined;
  stallMs?: number;
}

const STALL_MS = 30_000;
/** More would not fit in the runtime's memory. */
const MOST_BYTES = 1e9;
const OTHER_SOURCE = 'name a mirror in the environment variable HF_ENDPOINT';

function hubAddress(): string {
  return process.env.HF_ENDPOINT?.trim().replace(/\/+$/, '') || 'https://huggingface.co';
}

export function hubHost(): string {
  return URL.canParse(hubAddress()) ? new URL(hubAddress()).host : 'HF_ENDPOINT';
}

function failed(cause: string, next: string): MemdeskError {
  return new MemdeskError('unavailable', `The model was not downloaded: ${cause}. Nothing has changed. ${next}`);
}

function corrupt({ name }: ModelFile): MemdeskError {
  return failed(
    `${name} from ${hubHost()} does not match its checksum`,
    `Try again. If it repeats, a proxy may be changing the file: use another network, or ${OTHER_SOURCE}.`,
  );
}

function explain(error: unknown, model: string, file: ModelFile, stallMs: number): MemdeskError {
  const again = `Check the connection and try again, or ${OTHER_SOURCE}.`;
  if (error instanceof TooLate) return failed(`${hubHost()} sent nothing for ${stallMs / 1000} s`, again);
  if (error instanceof TooLarge)
    return file.pin ? corrupt(file) : failed(`${file.name} is over 1 GB`, 'Name a smaller model in embeddings.model.');
  if (!(error instanceof Refused))
    return failed(`the connection to ${hubHost()} failed or was cut off (${messageOf(error)})`, again);
  // The hub answers 401 for a name that it does not have.
  const mayBeMisnamed = !file.pin && [401, 403, 404].includes(error.status);
  return failed(
    `${hubHost()} answered ${error.status} for ${file.name} of ${model}`,
    mayBeMisnamed
      ? 'In embeddings.model, name a public model that has this file, or leave it empty for the default.'
      : `Try again later, or ${OTHER_SOURCE}.`,
  );
}

/** The hub names the SHA-256 of a large file as it redirects to it. */
function isIntact({ pin }: ModelFile, { body, firstHeaders }: Download): boolean {
  const expected = pin?.sha256 ?? firstHeaders.get('x-linked-etag')?.match(/\b[\da-f]{64}\b/)?.[0];
  return !expected || createHash('sha256').update(body).digest('hex') === expected;
}

/** No file takes its name until all are on the disk. Two processes that do this at once write the same bytes. */
async function save(downloads: Map<ModelFile, Download>): Promise<void> {
  const suffix = `.${randomUUID()}.part`;
  const paths = [...downloads.keys()].map(({ path }) => path);
  try {
    for (const [{ path }, { body }] of downloads) {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path + suffix, body, { flush: true });
    }
    for (const path of paths) await rename(path + suffix, path);
  } catch (error) {
    await Promise.allSettled(paths.map((path) => rm(path + suffix, { force: true })));
    const isFull = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((error as NodeJS.ErrnoException).code ?? '');
    throw failed(
      `${isFull ? 'there is no room for it in' : 'it cannot be written to'} ${dirname(paths[0] ?? '')} (${messageOf(error)})`,
      `${isFull ? 'Free some space' : 'Make that folder writable'}, or name another cache folder in XDG_CACHE_HOME.`,
    );
  }
}

/** The files stay in memory until all are checked, so a download that fails or is killed leaves nothing behind. */
export async function downloadFiles(
  model: string,
  files: readonly ModelFile[],
  { onProgress, stallMs = STALL_MS }: Options = {},
): Promise<void> {
  if (!endpointSchema.safeParse(hubAddress()).success || !URL.canParse(hubAddress()))
    throw failed('HF_ENDPOINT is not an http or https URL without a password or query', 'Correct it, or unset it.');
  const downloads = new Map<ModelFile, Download>();
  const pinned = files.reduce((sum, { pin }) => sum + (pin?.bytes ?? 0), 0);
  let earlier = 0;
  onProgress?.({ bytes: 0, total: pinned || null });
  for (const file of files) {
    const got = await download(`${hubAddress()}/${model}/resolve/main/${file.name}`, {
      stallMs,
      mostBytes: file.pin?.bytes ?? MOST_BYTES,
      onBytes: (bytes, size) => onProgress?.({ bytes: earlier + bytes, total: pinned || (size && earlier + size) }),
    }).catch((error: unknown) => {
      throw explain(error, model, file, stallMs);
    });
    if (!isIntact(file, got)) throw corrupt(file);
    downloads.set(file, got);
    earlier += got.body.length;
  }
  await save(downloads);
}
