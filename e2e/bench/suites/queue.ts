import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BUILT_CLI } from '../../setup/build.js';
import type { Sandbox } from '../../support/sandbox.ts';
import { type Server, startServer } from '../../support/server.ts';
import { atLeast, figure, millisecondsFor, percentile, table } from '../figures.ts';
import { type Backlog, writeBacklog } from '../locomo/backlog.ts';
import { HOW_TO_GET_LOCOMO, readLocomo } from '../locomo/read.ts';
import type { Options } from '../options.ts';
import { copyInto, untilIndexed } from '../serving.ts';

const ROUNDS = 5;
/** Long enough for the checks in the background to be under way when the next approval comes. */
const READING_MS = 2_000;
const LONGEST_WAIT_MS = 100;
const QUEUES = [
  { waiting: 50, cases: 0, mostTimes: undefined },
  { waiting: 500, cases: 0, mostTimes: 1.5 },
  { waiting: 2_000, cases: 0, mostTimes: 2 },
  { waiting: 50, cases: 50, mostTimes: undefined },
  { waiting: 500, cases: 50, mostTimes: undefined, leastGain: 20 },
];
type Queue = (typeof QUEUES)[number];

interface Timing {
  listingMs: number;
  longestWaitMs: number;
}

/** Listing the whole queue after an approval, as the dashboard does. */
export async function queue(sandbox: Sandbox, { locomo, against }: Options): Promise<string[]> {
  if (!locomo) return [HOW_TO_GET_LOCOMO];
  const store = join(sandbox.folder, 'memory.sqlite');
  const backlog = writeBacklog(store, readLocomo(locomo));
  let copies = 0;
  const time = async (bin: string, one: Queue): Promise<Timing> => {
    console.error(`Timing ${one.waiting} proposals and ${one.cases} cases with ${bin}...`);
    const db = copyInto(sandbox, store, `${copies++}.sqlite`);
    const server = await startServer(sandbox, [bin, 'serve', '--db', db, '--port', '0', '--no-open']);
    return timeQueue(server, backlog, one).finally(() => server.stop());
  };

  const rows: string[][] = [];
  let shortestMs: number | undefined;
  for (const one of QUEUES) {
    const { listingMs, longestWaitMs } = await time(resolve(process.env.MEMDESK_BIN || BUILT_CLI), one);
    const earlier = against && one.leastGain ? await time(against, one) : undefined;
    shortestMs ??= listingMs;
    rows.push([
      `${one.waiting} waiting, ${one.cases} golden cases`,
      figure(listingMs),
      figure(listingMs / shortestMs, one.mostTimes),
      figure(longestWaitMs, LONGEST_WAIT_MS),
      earlier ? `${atLeast(earlier.listingMs / listingMs, one.leastGain)} (${figure(earlier.listingMs)} ms)` : '',
    ]);
  }
  const columns = ['Listing, p50, ms', 'Times the first row', 'Longest wait of another request, ms'];
  return [table(['After an approval', ...columns, 'Times as fast as the other build'], rows)];
}

async function timeQueue(server: Server, { patches, cases }: Backlog, one: Queue): Promise<Timing> {
  await untilIndexed(server, 'facts');
  const ids: string[] = [];
  for (const body of patches) {
    const { id, queued } = await server.api('propose', { body });
    if (queued && ids.push(id) === one.waiting + 1) break;
  }
  if (ids.length <= one.waiting) throw new Error(`The data gives only ${ids.length} proposals.`);
  if (one.cases > 0) await server.api('addGoldenCases', { body: await passing(server, cases, one.cases) });

  const waits: number[] = [];
  const listings: number[] = [];
  let isDone = false;
  const asking = (async () => {
    for (; !isDone; await sleep(10)) waits.push(await millisecondsFor(() => server.api('settings')));
  })();
  try {
    for (const id of ids.slice(0, ROUNDS)) {
      const { revision, flag_keys } = await server.api('proposal', { params: { id } });
      await server.api('approve', { params: { id }, body: { revision, flag_keys } });
      listings.push(await millisecondsFor(() => server.api('listProposals', { query: { limit: -1 } })));
      await server.api('status');
      await sleep(READING_MS);
    }
  } finally {
    isDone = true;
    await asking;
  }
  return { listingMs: percentile(listings, 50), longestWaitMs: Math.max(...waits) };
}

/** A case that fails already is never rehearsed, and would cost nothing. */
async function passing(server: Server, cases: Backlog['cases'], count: number): Promise<Backlog['cases']> {
  const { results } = await server.api('addGoldenCases', { body: cases });
  for (const { id } of results) await server.api('removeGoldenCase', { params: { id } });
  const passed = cases.filter((_, index) => results[index]?.passed).slice(0, count);
  if (passed.length < count) throw new Error(`The data gives only ${passed.length} cases that pass.`);
  return passed;
}
