import { execFileSync, spawn } from 'node:child_process';
import { copyFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../../setup/commands.js';
import { venvProgram } from '../../setup/python.js';
import type { Sandbox } from '../../support/sandbox.ts';
import { cachedStore } from '../cache.ts';
import { figure, table } from '../figures.ts';
import type { StoreSize } from '../generator/generate.ts';
import { HOW_TO_GET_LOCOMO } from '../locomo/read.ts';
import { realWords } from '../locomo/real-words.ts';
import { splicedSources, splicedStore } from '../locomo/spliced-store.ts';
import type { Options } from '../options.ts';
import { copyInto, measuredMemdesk, untilIndexed, whileServing } from '../serving.ts';

const INDEX_SOURCES = [
  'server/store/migrations',
  'server/recall/text/analyse.ts',
  'server/recall/text/word-parts.ts',
  'server/recall/search/entries.ts',
  'server/recall/search/tags.ts',
];

/** What it costs, once, to serve a store that only the Python package has written. */
export async function indexing(sandbox: Sandbox, { locomo, sizes }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const words = realWords(locomo);
  const rows: string[][] = [];
  for (const size of sizes) {
    const store = await splicedStore(locomo, size);
    console.error(`Migrating and indexing the ${size} store...`);
    const figures = await serveFirstTime(sandbox, store, words.question());
    rows.push([size, ...[...figures, await longestWait(sandbox, store)].map((value) => figure(value))]);
  }
  const header = ['Store', 'First answer, s', 'Writable, s', 'Facts indexed, s', 'Messages indexed, s', 'Peak RSS, MB'];
  return [table([...header, 'File before, MB', 'File after, MB', "Python's longest wait, s"], rows)];
}

/** A spliced store, migrated and indexed. It is shared between runs, so work on a copy. */
export function indexedStore(sandbox: Sandbox, locomo: string, size: StoreSize): Promise<string> {
  return cachedIndex(sandbox, `${size}-spliced`, splicedSources(locomo), () => splicedStore(locomo, size));
}

export function cachedIndex(
  sandbox: Sandbox,
  name: string,
  sources: string[],
  written: () => Promise<string>,
): Promise<string> {
  return cachedStore(`${name}-indexed`, [...sources, ...INDEX_SOURCES], async (path) => {
    const db = copyInto(sandbox, await written(), `${name}-to-index.sqlite`);
    console.error(`Migrating and indexing the ${name} store...`);
    execFileSync(process.execPath, measuredMemdesk('index', '--db', db), {
      cwd: sandbox.folder,
      env: sandbox.env,
      stdio: 'ignore',
    });
    copyFileSync(db, path);
  });
}

async function serveFirstTime(sandbox: Sandbox, store: string, question: string): Promise<number[]> {
  const db = copyInto(sandbox, store);
  const megabytes = (): number => statSync(db).size / 1e6;
  const sizeBefore = megabytes();
  const start = performance.now();
  const seconds = (): number => (performance.now() - start) / 1000;

  const { result, peakMegabytes } = await whileServing(sandbox, db, async (server) => {
    await server.api('search', { query: { q: question } });
    const marks = [seconds()];
    while ((await server.api('status')).preparing) await sleep(250);
    marks.push(seconds());
    for (const rows of ['facts', 'messages'] as const) {
      await untilIndexed(server, rows);
      marks.push(seconds());
    }
    return marks;
  });
  return [...result, peakMegabytes, sizeBefore, megabytes()];
}

/** A run of its own, so that the kept store has no added messages. It ends when the facts are indexed. */
async function longestWait(sandbox: Sandbox, store: string): Promise<number> {
  const db = copyInto(sandbox, store);
  const script = join(ROOT, 'e2e/python/keep_writing.py');
  const writer = spawn(venvProgram('python'), [script, db], { stdio: ['pipe', 'pipe', 'inherit'] });
  const printed = text(writer.stdout);
  await whileServing(sandbox, db, (server) => untilIndexed(server, 'facts')).finally(() => writer.stdin.end());
  const seconds = Number.parseFloat(await printed);
  if (Number.isNaN(seconds)) throw new Error('The Python package failed to write during the first open.');
  return seconds;
}
