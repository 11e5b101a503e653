import { execFile, spawnSync } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { MemdeskError } from '../../../shared/errors.ts';
import { expandPath } from '../../store/connection/location.ts';
import { digest } from '../../store/ids.ts';
import type { Repo } from '../../store/tables/repos.ts';

/** One working tree of a repository. */
export interface Checkout extends Repo {
  root: string;
}

const LOCATING_MS = 5_000;
const READING_MS = 120_000;

/** A repository's config can name a program to run as a pager, a file monitor or a hook. */
const NO_PROGRAMS = ['--no-pager', '-c', 'core.fsmonitor=', '-c', 'core.hooksPath=/dev/null'];

/** Set inside a git hook, where they would turn every command to the hook's repository. */
const REDIRECTIONS = /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|\w+_PATHSPECS)$/;

function options(timeout: number) {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTIONS.test(name));
  // A partial clone fetches what it lacks, through a program that its config chooses.
  const offline = { GIT_ALLOW_PROTOCOL: '', GIT_NO_LAZY_FETCH: '1' };
  const env = { ...Object.fromEntries(inherited), ...offline, GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
  return { env, timeout, encoding: 'utf8', maxBuffer: 2 ** 28, windowsHide: true } as const;
}

function gitFailure(
  folder: string,
  error: { code?: unknown; message: string } | undefined,
  said: string,
): MemdeskError {
  if (error?.code === 'ENOENT')
    return new MemdeskError('unavailable', `Reading ${folder} needs git, which is not on the PATH. Install git.`);
  if (said === '' ? !error : /not a git repository|must be run in a work tree/.test(said))
    return new MemdeskError('invalid', `${folder} is not a git repository. Name a folder in a repository's checkout.`);
  return new MemdeskError('unavailable', `Git could not read ${folder}: ${said.trim() || error?.message}`);
}

export function git({ root }: Checkout, args: string[], input = ''): Promise<string> {
  return new Promise((done, fail) => {
    const child = execFile('git', [...NO_PROGRAMS, '-C', root, ...args], options(READING_MS), (error, printed, said) =>
      error ? fail(gitFailure(root, error, said)) : done(printed),
    );
    // If git leaves before it has read its input, its exit code says why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

export function isFolder(path: string): boolean {
  try {
    return statSync(expandPath(path)).isDirectory();
  } catch {
    return false;
  }
}

/** The checkout that a folder is in. A repository is known by its git folder, which its worktrees share. */
export function locateCheckout(path: string): Checkout {
  if (path.trim() === '') throw new MemdeskError('invalid', "The repository's path is blank. Name its folder.");
  if (!isFolder(path))
    throw new MemdeskError('invalid', `${expandPath(path)} is not a folder. Name a repository's folder.`);
  const folder = realpathSync.native(expandPath(path));
  const asked = ['rev-parse', '--is-inside-work-tree', '--show-toplevel', '--git-common-dir'];
  const { error, status, stdout, stderr } = spawnSync(
    'git',
    [...NO_PROGRAMS, '-C', folder, ...asked],
    options(LOCATING_MS),
  );
  if (error || status !== 0) throw gitFailure(folder, error, stderr ?? '');
  const [isInside, root = '', common = ''] = stdout.split('\n');
  if (isInside !== 'true') throw gitFailure(folder, undefined, '');
  const home = realpathSync.native(resolve(folder, common));
  const name = basename(home).startsWith('.') ? basename(dirname(home)) : basename(home, '.git');
  return { id: digest(home), name, root: realpathSync.native(root) };
}
