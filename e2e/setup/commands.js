// The scripts in this folder run before anything is installed, so they use Node's own modules only.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');

/**
 * Runs a command in the checkout and says whether it succeeded. Its output goes to stderr, because callers of
 * `npm start` and `npm pack --json` parse stdout.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {boolean}
 */
export function run(command, args, options) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === 'win32' && command === 'npm';
  return spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], shell, ...options }).status === 0;
}

/**
 * Like `run`, without the output.
 * @param {string} command
 * @param {string[]} args
 * @returns {boolean}
 */
export function works(command, args) {
  return run(command, args, { stdio: 'ignore' });
}

/**
 * @param {string} message The cause and the next step.
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}
