// Other makers' Python packages, for the long tests. The first use installs each by itself.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../setup/commands.js';
import { hasPython, PYTHON_MISSING, venvProgram } from '../setup/python.js';
import { emptied, PROGRAMS_CACHE } from './other-makers.ts';
import { type Program, program, type Sandbox } from './sandbox.ts';

/** Returns the folder that holds `name==version` and what it needs. Workers may overlap. */
function installed(spec: string): string {
  const folder = join(PROGRAMS_CACHE, spec.replace('==', '-'));
  if (existsSync(folder)) return folder;
  if (!hasPython()) throw new Error(PYTHON_MISSING);
  mkdirSync(PROGRAMS_CACHE, { recursive: true });
  const target = mkdtempSync(`${folder}-`);
  const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--no-warn-conflicts'];
  const isInstalled = run(venvProgram('python'), [...pip, '--target', target, spec]);
  if (isInstalled && !existsSync(folder)) renameSync(target, folder);
  rmSync(target, { recursive: true, force: true });
  if (!isInstalled) throw new Error(`pip could not install ${spec}.`);
  return folder;
}

/** A driver in e2e/python that sees only this package, and nothing of this process's environment. */
export function driverFor(spec: string, driver: string, sandbox: Sandbox, env: NodeJS.ProcessEnv = {}): Program {
  const alone = emptied(sandbox, { ...env, PYTHONPATH: installed(spec) });
  return program(alone, venvProgram('python'), '-S', join(ROOT, 'e2e/python', driver));
}
