import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, works } from './commands.js';

const VENV = join(ROOT, '.venv');
const REQUIREMENTS = join(ROOT, 'e2e/python/requirements.txt');
const INSTALLED = join(VENV, 'requirements.txt');
const INTERPRETERS = ['python3', 'python', 'python3.13', 'python3.12', 'python3.11'];
// The range that hermes-agent accepts.
const VERSION_CHECK = 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))';

export const PYTHON_MISSING =
  'The Python packages hermes-local-memory and hermes-agent are not installed in .venv. ' +
  '`npm test` installs them, given Python 3.11 to 3.13 with venv, and access to PyPI.';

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
 * Installs the real Python package, Hermes and the Python linters into .venv, and says whether they are there.
 * @returns {boolean}
 */
export function installPython() {
  if (hasPython()) return true;
  const python = INTERPRETERS.find((name) => works(name, ['-c', VERSION_CHECK]));
  if (!python) return false;

  console.error('Installing hermes-local-memory and hermes-agent into .venv for the compatibility tests...');
  const pip = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '--retries=2', '-r', REQUIREMENTS];
  if (!run(python, ['-m', 'venv', '--clear', VENV]) || !run(venvProgram('python'), pip)) return false;
  copyFileSync(REQUIREMENTS, INSTALLED);
  return true;
}
