// `npm test`: installs whatever is missing, runs every check even after one fails, and adds up the tests.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildIfStale } from './build.js';
import { installChromium } from './chromium.js';
import { fail, ROOT, run } from './commands.js';
import { installPackages, installSqlite } from './dependencies.js';
import { installNginx, NGINX_MISSING } from './nginx.js';
import { installPython, PYTHON_MISSING, venvProgram } from './python.js';

const UNIT_REPORT = 'test-results/unit.json';
const E2E_REPORT = 'test-results/e2e.json';
const PYTHON_FOLDERS = ['e2e/python', 'server/hosts/hermes/plugin'];

/** @type {string[]} */
const failedChecks = [];

/**
 * @param {string} name
 * @param {string} command
 * @param {string[]} args
 * @returns {void}
 */
function check(name, command, args) {
  console.log(`\n== ${name}`);
  if (!run(command, args, { stdio: 'inherit' })) failedChecks.push(name);
}

/**
 * A runner that crashed leaves no report, and its check has already failed.
 * @param {string} report
 * @returns {unknown}
 */
function readReport(report) {
  const path = join(ROOT, report);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
}

/** @returns {string} */
function tally() {
  const unit = /** @type {Record<string, number>} */ (readReport(UNIT_REPORT));
  const { stats: e2e = {} } = /** @type {{ stats?: Record<string, number> }} */ (readReport(E2E_REPORT));
  const passed = (unit.numPassedTests ?? 0) + (e2e.expected ?? 0);
  const failed = (unit.numFailedTests ?? 0) + (e2e.unexpected ?? 0) + (e2e.flaky ?? 0);
  const skipped = (unit.numPendingTests ?? 0) + (e2e.skipped ?? 0);
  const flaky = e2e.flaky
    ? `Flaky: ${e2e.flaky} of the end-to-end tests passed only on a second try, which counts as failing.\n`
    : '';
  return `${flaky}${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`;
}

installPackages();
installSqlite();
await installChromium();
const nginx = installNginx();
if (!nginx && process.env.CI === 'true') fail(NGINX_MISSING);
const python = installPython();
if (!python && process.env.CI === 'true') fail(PYTHON_MISSING);
for (const report of [UNIT_REPORT, E2E_REPORT]) rmSync(join(ROOT, report), { force: true });

check('format', 'npm', ['exec', '--', 'biome', 'check']);
check('lint', 'npm', ['run', '--silent', 'lint']);
check('types', 'npm', ['run', '--silent', 'typecheck']);
check('unused code', 'npm', ['run', '--silent', 'unused']);
if (python) {
  const ruff = ['--config=e2e/python/ruff.toml', '--no-cache', ...PYTHON_FOLDERS];
  check('Python format', venvProgram('ruff'), ['format', '--check', ...ruff]);
  check('Python lint', venvProgram('ruff'), ['check', ...ruff]);
  check('Python types', venvProgram('mypy'), ['--strict', '--cache-dir=.venv/mypy-cache', ...PYTHON_FOLDERS]);
}
const unitReporters = ['--reporter=default', '--reporter=json', `--outputFile=${UNIT_REPORT}`];
check('unit tests', 'npm', ['run', '--silent', 'test:unit', '--', ...unitReporters]);
buildIfStale();
check('end-to-end tests', 'npm', ['run', '--silent', 'test:e2e']);

console.log();
if (!python) console.log(`Skipped the Python checks and the compatibility tests. ${PYTHON_MISSING}`);
if (!nginx) console.log(`Skipped the tests behind a proxy. ${NGINX_MISSING}`);
if (failedChecks.length > 0) console.log(`These checks failed: ${failedChecks.join(', ')}.`);
console.log(tally());
process.exitCode = failedChecks.length > 0 ? 1 : 0;
