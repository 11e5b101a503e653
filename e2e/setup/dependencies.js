import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fail, ROOT, run, works } from './commands.js';

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  /** @type {unknown} */
  const lock = JSON.parse(readFileSync(lockFile, 'utf8'));
  return /** @type {{ packages: ReturnType<typeof packagesIn> }} */ (lock).packages;
}

/**
 * Reads npm's own record of what it installed, so an install made by hand counts too.
 * @param {string} record
 * @returns {boolean}
 */
function matchesLock(record) {
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(ROOT, 'package-lock.json'))).every(([path, { version, optional }]) =>
    path in installed ? installed[path]?.version === version : path === '' || optional,
  );
}

/**
 * Brings node_modules in line with the lock file, and compiles nothing.
 * @returns {void}
 */
export function installPackages() {
  const record = join(ROOT, 'node_modules/.package-lock.json');
  const fresh = !existsSync(record);
  if (!fresh && matchesLock(record)) return;

  console.error('Installing packages...');
  // `npm ci` would throw away the compiled addon.
  const command = fresh ? ['ci'] : ['install', '--no-save'];
  // A global install from git hands down its own --global and --prefix.
  const here = ['--global=false', '--prefix=.'];
  if (!run('npm', [...command, ...here, '--include=dev', '--ignore-scripts', '--loglevel=error'])) {
    fail('npm could not install the packages. Fix the error above and run the command again.');
  }
}

/**
 * Fetches or compiles the SQLite addon if it is missing, or was built for another version of Node.
 * @returns {void}
 */
export function installSqlite() {
  const loads = () => works(process.execPath, ['--eval', "require('better-sqlite3')(':memory:')"]);
  if (loads()) return;

  console.error('Setting up better-sqlite3. Without a prebuilt binary it compiles, which takes a minute or two...');
  run('npm', ['rebuild', 'better-sqlite3']);
  if (!loads()) {
    fail(
      'better-sqlite3 does not load. It needs either its prebuilt binary from github.com, or Python, make and a C++ ' +
        'compiler. With those at hand, run: npm rebuild better-sqlite3 --ignore-scripts=false',
    );
  }
}
