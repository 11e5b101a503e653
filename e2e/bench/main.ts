// `npm run bench [-- SUITE... --size small|large --locomo FILE]`: runs the named suites, or all of them, and prints Markdown.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { buildIfStale } from '../setup/build.js';
import { fail } from '../setup/commands.js';
import { createSandbox, type Sandbox } from '../support/sandbox.ts';
import { type Options, readArguments } from './options.ts';
import { builtInModel } from './suites/built-in-model.ts';
import { buried } from './suites/buried.ts';
import { checkSpeed } from './suites/check-speed.ts';
import { checks } from './suites/checks.ts';
import { dashboard } from './suites/dashboard.ts';
import { findings, scan } from './suites/findings.ts';
import { firstScreen } from './suites/first-screen.ts';
import { hook } from './suites/hook.ts';
import { honchoImport } from './suites/import.ts';
import { indexing } from './suites/indexing.ts';
import { maintenance } from './suites/maintenance.ts';
import { queue } from './suites/queue.ts';
import { recall } from './suites/recall.ts';
import { speed } from './suites/speed.ts';
import { vectors } from './suites/vectors.ts';

/** A suite returns its tables. */
const SUITES = new Map<string, (sandbox: Sandbox, options: Options) => Promise<string[]>>([
  ['indexing', indexing],
  ['speed', speed],
  ['hook', hook],
  ['recall', recall],
  ['buried', buried],
  ['vectors', vectors],
  ['model', builtInModel],
  ['dashboard', dashboard],
  ['first-screen', firstScreen],
  ['queue', queue],
  ['checks', checks],
  ['check-speed', checkSpeed],
  ['findings', findings],
  ['scan', scan],
  ['import', honchoImport],
  ['maintenance', maintenance],
]);

const { names, options } = readArguments();
const chosen = (names.length > 0 ? names : [...SUITES.keys()]).map((name) => ({
  name,
  suite: SUITES.get(name) ?? fail(`There is no suite "${name}". Choose among: ${[...SUITES.keys()].join(', ')}.`),
}));
if (!process.env.MEMDESK_BIN) buildIfStale();

const load = (): string => (loadavg()[0] ?? 0).toFixed(1);
const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}, ${type()}, Node ${process.version}`);

for (const { name, suite } of chosen) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'memdesk-bench-')));
  try {
    const before = load();
    const tables = await suite(createSandbox(folder), options);
    console.log(
      ['', `## ${name}`, ...tables, `Load average: ${before} before, ${load()} after.`].join('\n\n').slice(1),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
