import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addonHazard } from '../../server/doctor/unsafe-addon.js';
import { missingBuildTools } from './build-tools.js';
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

/** @returns {boolean} */
function sqliteLoads() {
  return works(process.execPath, ['--eval', "require('better-sqlite3')(':memory:')"]);
}

/** @returns {void} */
function buildSqlite() {
  console.error('Setting up better-sqlite3. Without a prebuilt binary it compiles, which takes a minute or two...');
  run('npm', ['rebuild', 'better-sqlite3']);
  if (sqliteLoads()) return;

  const prebuilt = process.versions.node.startsWith('20.')
    ? 'Node 20 has no prebuilt binary of it, unlike Node 22'
    : 'No prebuilt binary of it came from github.com';
  fail(
    `better-sqlite3 does not load. ${prebuilt}, so it has to be compiled. ` +
      `${missingBuildTools() ?? 'Fix the error above, if there is one'}, ` +
      'then run: npm rebuild better-sqlite3 --ignore-scripts=false',
  );
}

/**
 * Fetches or compiles the SQLite addon if it is missing, or was built for another version of Node.
 * @returns {void}
 */
export function installSqlite() {
  if (!sqliteLoads()) buildSqlite();
  const hazard = addonHazard(join(ROOT, 'node_modules/better-sqlite3'), process.versions.node);
  if (hazard) console.error(`Warning: ${hazard.problem} ${hazard.fix}`);
}
