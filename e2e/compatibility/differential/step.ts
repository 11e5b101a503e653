import { copyFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { PythonPackage, StoreDescription } from '../../support/python-package.ts';
import type { Outcome, Program, Sandbox } from '../../support/sandbox.ts';
import { differences, lineDifferences, normalised, rowDifferences, rowsOf } from './compare.ts';
import { writeStartingStore } from './store.ts';

/** One command, run by both programs on their own copies of the starting store. */
export interface Step {
  /** What follows `--db PATH`. Single quotes hold an argument together. */
  run: string;
  /** Tells apart steps that have the same command. */
  with?: string;
  /** Written as `file.json`. */
  file?: object | string;
  /** Rows to add to the starting store, or SQL to run on it. `null` for no store. */
  store?: StoreDescription | string | null;
  /** Commands that each program runs first. */
  after?: string[];
  /** The Python package's exit code, if it is not 0. */
  exits?: number;
  /** Every difference, under the name of its row in docs/compatibility.md. */
  differs?: Record<string, string[]>;
}

/** Steps in which the two programs agree on everything. */
export function alike(...commands: string[]): Step[] {
  return commands.map((run) => ({ run }));
}

export interface Stage {
  sandbox: Sandbox;
  python: PythonPackage;
  memdesk: Program;
}

type Result = Outcome & { rows: Record<string, unknown> | null };

function argumentsOf(command: string): string[] {
  return [...command.matchAll(/'([^']*)'|\S+/g)].map(([word, inQuotes]) => inQuotes ?? word);
}

async function storeFor({ sandbox, python }: Stage, { store }: Step): Promise<string | null> {
  if (store === null) return null;
  const [shared, own] = [join(sandbox.folder, 'start.sqlite'), join(sandbox.folder, 'step.sqlite')];
  rmSync(own, { force: true });
  if (typeof store === 'object') {
    await writeStartingStore(python, own, store);
    return own;
  }
  if (!existsSync(shared)) await writeStartingStore(python, shared);
  if (store === undefined) return shared;
  copyFileSync(shared, own);
  new Database(own).exec(store).close();
  return own;
}

async function play(command: Program, folder: string, store: string | null, step: Step): Promise<Result> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const db = join(folder, 'store.sqlite');
  if (store) copyFileSync(store, db);
  for (const earlier of step.after ?? []) await command.output(['--db', db, ...argumentsOf(earlier)]);
  const outcome = await command.run(['--db', db, ...argumentsOf(step.run)]);
  return { ...outcome, rows: store || (outcome.code === 0 && existsSync(db)) ? rowsOf(db) : null };
}

function outputDifferences(run: string, theirs: Outcome, ours: Outcome): string[] {
  // A failure of the Python package prints only a traceback, and a refusal by Memdesk shows in its exit code.
  if (theirs.code !== 0 || (ours.code !== 0 && !ours.stdout.includes('"validation"'))) return [];
  if (run.startsWith('context')) return lineDifferences(theirs.stdout, ours.stdout);
  if (!/ --j/.test(run)) return theirs.stdout === ours.stdout ? [] : ['text: another layout'];
  const parsed = ({ stdout }: Outcome): unknown => JSON.parse(normalised(stdout));
  return differences('json', parsed(theirs), parsed(ours));
}

export async function compare(stage: Stage, step: Step): Promise<{ exits: number | null; differences: string[] }> {
  const { sandbox, python, memdesk } = stage;
  if (step.file !== undefined) sandbox.write('file.json', step.file);
  const store = await storeFor(stage, step);
  const [theirs, ours] = await Promise.all([
    play(python, join(sandbox.folder, 'theirs'), store, step),
    play(memdesk, join(sandbox.folder, 'ours'), store, step),
  ]);
  return {
    exits: theirs.code,
    differences: [
      ...differences('exit code', theirs.code, ours.code),
      ...(ours.stderr.includes('Unexpected error') ? [`crash: ${ours.stderr}`] : []),
      ...outputDifferences(step.run, theirs, ours),
      ...rowDifferences(theirs.rows ?? {}, ours.rows ?? {}),
    ],
  };
}
