import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ROOT, run } from './commands.js';

export const BUILT_CLI = join(ROOT, 'dist/server/memdesk.js');

const INPUTS = ['server', 'shared', 'web', 'package.json', 'package-lock.json', 'tsconfig.base.json', 'vite.config.ts'];

/**
 * A folder's own time counts, because deleting a file moves it.
 * @param {string} path
 * @returns {number}
 */
function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  const children = stats?.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...children);
}

/**
 * Builds dist/ unless it is newer than everything that goes into it.
 * @returns {void}
 */
export function buildIfStale() {
  const outputs = [BUILT_CLI, join(ROOT, 'dist/web/index.html')];
  const edited = Math.max(...INPUTS.map((input) => lastChange(join(ROOT, input))));
  if (outputs.every((output) => existsSync(output) && lastChange(output) > edited)) return;

  console.error('Building...');
  // Its list of files is long, and its errors go to stderr.
  if (!run('npm', ['run', '--silent', 'build'], { stdio: ['ignore', 'ignore', 2] }))
    fail('The build failed. Fix the error above and run the command again.');
}
