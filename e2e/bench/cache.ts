import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ROOT } from '../setup/commands.js';

const CACHE = join(ROOT, 'node_modules/.cache/memdesk-bench');

function contentsOf(path: string): Buffer[] {
  if (!statSync(path).isDirectory()) return [readFileSync(path)];
  return readdirSync(path)
    .sort()
    .flatMap((name) => contentsOf(join(path, name)));
}

/** The path of a store that `write` makes once, and again when a file or folder among `sources` changes. */
export async function cachedStore(
  name: string,
  sources: string[],
  write: (path: string) => void | Promise<void>,
): Promise<string> {
  const source = Buffer.concat(sources.flatMap((path) => contentsOf(resolve(ROOT, path))));
  const folder = join(CACHE, name);
  const path = join(folder, `${createHash('sha256').update(source).digest('hex').slice(0, 12)}.sqlite`);
  if (existsSync(path)) return path;

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  // An interrupted run must not leave half a store under the final name.
  const draft = join(mkdtempSync(join(folder, 'draft-')), 'store.sqlite');
  await write(draft);
  renameSync(draft, path);
  rmSync(join(draft, '..'), { recursive: true });
  return path;
}
