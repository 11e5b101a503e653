import { closeSync, fsyncSync, openSync } from 'node:fs';
import type { Sandbox } from '../../support/sandbox.ts';
import { atLeast, figure, percentile, table } from '../figures.ts';
import { FACT_COUNTS, type StoreSize } from '../generator/generate.ts';
import { HOW_TO_GET_LOCOMO } from '../locomo/read.ts';
import { type RealWords, realWords } from '../locomo/real-words.ts';
import { splicedStore } from '../locomo/spliced-store.ts';
import type { Options } from '../options.ts';
import { startPythonDriver } from '../python-driver.ts';
import { copyInto, peakMegabytesIn, untilIndexed, whileServing } from '../serving.ts';
import { shareFacts } from '../speed/sharing.ts';
import { memdeskSide, pythonContext, pythonSide, routeContext } from '../speed/sides.ts';
import { type Counts, playChats, playRoute, type Sample, type Task } from '../speed/workload.ts';
import { indexedStore } from './indexing.ts';

/** Few where the Python package takes seconds for each. */
const COUNTS: Record<StoreSize, Counts> = {
  small: { route: 200, context: 200, question: 40, keywords: 40, paste: 1 },
  large: { route: 100, context: 100, question: 25, keywords: 25, paste: 0 },
};

/** How many times as fast Memdesk should be: at p50, then at p95. */
const TARGETS: Record<StoreSize, Partial<Record<Task, number[]>>> = {
  small: { context: [5], paste: [200], turn: [1.5] },
  large: { route: [20], context: [25, 10], question: [25], turn: [1.5] },
};
const TARGET_MEGABYTES = 150;

const LABELS: Record<Task, string> = {
  route: '`GET /api/context`',
  context: 'Context in a chat, through the bridge',
  turn: 'Storing a turn',
  question: 'Message search, a question',
  keywords: 'Message search, keywords',
  paste: 'Context for 50 kB of pasted text',
};
const PERCENTILES = [50, 95];
const COLUMNS = ['Python', 'Memdesk'].flatMap((side) => PERCENTILES.map((percent) => `${side} p${percent}, ms`));
const RATIOS = PERCENTILES.map((percent) => `Times as fast, p${percent}`);
const SYNCHRONOUS = ['OFF', 'NORMAL', 'FULL', 'EXTRA'];

/** Memdesk over HTTP and through its bridge, against the Python package in process. */
export async function speed(sandbox: Sandbox, { locomo, sizes }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const tables: string[] = [];
  for (const size of sizes) tables.push(...(await compareOn(sandbox, locomo, size)));
  return tables;
}

async function compareOn(sandbox: Sandbox, locomo: string, size: StoreSize): Promise<string[]> {
  const ourStore = copyInto(sandbox, await indexedStore(sandbox, locomo, size), `${size}-memdesk.sqlite`);
  await shareFacts(sandbox, ourStore);
  const theirStore = flushed(copyInto(sandbox, await splicedStore(locomo, size), `${size}-python.sqlite`));
  console.error(`Timing both programs on the ${size} store...`);
  const words = realWords(locomo);
  const samples = await timeRoute(sandbox, flushed(ourStore), theirStore, words, COUNTS[size]);
  const sides = { python: pythonSide(sandbox, theirStore), memdesk: memdeskSide(sandbox, flushed(ourStore)) };
  samples.push(...(await playChats(sides, words, COUNTS[size])));
  const [theirs, ours] = [await sides.python.close(), await sides.memdesk.close()];
  if (ours < theirs) throw new Error(`Memdesk wrote less durably: synchronous was ${ours}, against ${theirs}.`);

  const rows = [...new Set(samples.map(({ task }) => task))].map((task) => rowFor(task, samples, TARGETS[size][task]));
  const facts = `${FACT_COUNTS[size].toLocaleString('en')} facts`;
  return [
    table([facts, ...COLUMNS, ...RATIOS, 'Target', 'Calls', 'With results: Python, Memdesk'], rows),
    `\`synchronous\`: ${SYNCHRONOUS[theirs]} in the Python package, ${SYNCHRONOUS[ours]} in Memdesk. ` +
      `The bridge's peak RSS in MB: ${figure(peakMegabytesIn(sandbox), TARGET_MEGABYTES)}.`,
  ];
}

async function timeRoute(
  sandbox: Sandbox,
  ourStore: string,
  theirStore: string,
  words: RealWords,
  counts: Counts,
): Promise<Sample[]> {
  const driver = startPythonDriver(sandbox, theirStore);
  const { result } = await whileServing(sandbox, ourStore, async (server) => {
    for (const rows of ['facts', 'messages'] as const) await untilIndexed(server, rows);
    return playRoute({ python: pythonContext(driver), memdesk: routeContext(server) }, words, counts);
  }).finally(() => driver.close());
  return result;
}

function rowFor(task: Task, samples: Sample[], targets: number[] = []): string[] {
  const [theirs, ours] = [summary(samples, task, 'python'), summary(samples, task, 'memdesk')];
  return [
    LABELS[task],
    ...[theirs, ours].flatMap(({ at }) => PERCENTILES.map((percent) => figure(at(percent)))),
    ...PERCENTILES.map((percent, index) => atLeast(theirs.at(percent) / ours.at(percent), targets[index])),
    targets.join(', '),
    String(ours.calls),
    `${theirs.useful}, ${ours.useful}`,
  ];
}

function summary(samples: Sample[], task: Task, side: Sample['side']) {
  const own = samples.filter((sample) => sample.task === task && sample.side === side);
  const useful = own.filter(({ result }) => result).length;
  // Finding nothing is quick, and must not pass for speed.
  if (useful * 2 < own.length) throw new Error(`${LABELS[task]}: ${side} had results for ${useful} of ${own.length}.`);
  const times = own.map(({ ms }) => ms);
  return { calls: own.length, useful, at: (percent: number) => percentile(times, percent) };
}

/** Otherwise a timed commit would wait for the whole copy to reach the disk. */
function flushed(path: string): string {
  const file = openSync(path, 'r+');
  fsyncSync(file);
  closeSync(file);
  return path;
}
