import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, works } from './commands.js';

const VENV = join(ROOT, '.venv');
const REQUIREMENTS = join(ROOT, 'e2e/python/requirements.txt');
const INSTALLED = join(VENV, 'requirements.txt');
const INTERPRETERS = ['python3', 'python', 'python3.14', 'python3.13', 'python3.12', 'python3.11'];

export const PYTHON_MISSING =
  'The Python package hermes-local-memory is not installed in .venv. ' +
  '`npm test` installs it, given Python 3.11 or later with venv, and access to PyPI.';

/**
 * @param {string} name
 * @returns {string}
 */
export function venvProgram(name) {
  return process.platform === 'win32' ? join(VENV, 'Scripts', `${name}.exe`) : join(VENV, 'bin', name);
}

/** @returns {boolean} */
export function hasPython() {
  return (
    existsSync(venvProgram('python')) &&
    existsSync(INSTALLED) &&
    readFileSync(INSTALLED).equals(readFileSync(REQUIREMENTS))
  );
}

/**
 * Installs the real Python package and the Python linters into .venv, and says whether they are there.
 * @returns {boolean}
 */
export function installPython() {
  if (hasPython()) return true;
  const python = INTERPRETERS.find((name) => works(name, ['-c', 'import sys; sys.exit(sys.version_info < (3, 11))']));
  if (!python) return false;

  console.error('Installing hermes-local-memory into .venv for the compatibility tests...');
  const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--retries=2', '-r', REQUIREMENTS];
  if (!run(python, ['-m', 'venv', '--clear', VENV]) || !run(venvProgram('python'), pip)) return false;
  copyFileSync(REQUIREMENTS, INSTALLED);
  return true;
}
