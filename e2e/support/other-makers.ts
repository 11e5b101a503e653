// Other makers' programs, for the long tests. They are too large to be dependencies, so the first use installs them.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT, run } from '../setup/commands.js';
import type { Sandbox } from './sandbox.ts';

export const PROGRAMS_CACHE = join(ROOT, 'node_modules/.cache/memdesk/programs');

/** Installs `name@version` by itself, and returns the folder of its commands. Workers may overlap. */
export function npmCommands(spec: string): string {
  const folder = join(PROGRAMS_CACHE, spec.replace(/[^\w.]+/g, '-'));
  if (!existsSync(folder)) {
    mkdirSync(PROGRAMS_CACHE, { recursive: true });
    const partial = mkdtempSync(`${folder}-`);
    if (!run('npm', ['install', '--prefix', partial, '--no-audit', '--no-fund', '--loglevel=error', spec]))
      throw new Error(`npm could not install ${spec}.`);
    if (!existsSync(folder)) renameSync(partial, folder);
    rmSync(partial, { recursive: true, force: true });
  }
  return join(folder, 'node_modules/.bin');
}

/** The same folder and home, with nothing of this process's environment. */
export function emptied(sandbox: Sandbox, env: NodeJS.ProcessEnv = {}): Sandbox {
  const PATH = [dirname(process.execPath), '/usr/bin', '/bin'].join(':');
  return { ...sandbox, env: { PATH, HOME: sandbox.env.HOME, ...env } };
}
