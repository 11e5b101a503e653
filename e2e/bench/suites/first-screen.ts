import { type Browser, chromium } from '@playwright/test';
import { findChromium } from '../../setup/chromium.js';
import type { Sandbox } from '../../support/sandbox.ts';
import { type Server, startServer } from '../../support/server.ts';
import { type Visit, visit } from '../dashboard/first-screens.ts';
import { figure, percentile, table } from '../figures.ts';
import type { Options } from '../options.ts';
import { MEASURED_BUILD } from '../serving.ts';

const ROUNDS = 21;
const COLUMNS: Record<string, (one: Visit) => number> = {
  'First proposal shown, ms': ({ shownMs }) => shownMs,
  Requests: ({ requests }) => requests.length,
  'JS, kB': (one) => kilobytes(one, '.js'),
  'CSS, kB': (one) => kilobytes(one, '.css'),
  'Status, ms': (one) => waitFor(one, /\/api\/status/),
  'Queue, ms': (one) => waitFor(one, /status=pending/),
  'Proposal, ms': (one) => waitFor(one, /\/api\/proposals\//),
};

function kilobytes({ requests }: Visit, ending: string): number {
  return requests.reduce((sum, { url, bytes }) => sum + (url.endsWith(ending) ? bytes : 0), 0) / 1000;
}

function waitFor({ requests }: Visit, route: RegExp): number {
  return requests.find(({ url }) => route.test(url))?.waitMs ?? Number.NaN;
}

/** The builds take turns, and turns at going first, so that other load on the machine falls on both. */
async function alternate(browser: Browser, servers: Server[]): Promise<Visit[][]> {
  const sides = servers.map((server) => ({ server, visits: [] as Visit[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { server, visits } of round % 2 === 0 ? sides : sides.toReversed())
      visits.push(await visit(browser, server.url, 'main article'));
  }
  return sides.map(({ visits }) => visits);
}

/** What opening Review costs with an empty cache, on each build's own demo. */
export async function firstScreen(sandbox: Sandbox, { against }: Options): Promise<string[]> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  const servers: Server[] = [];
  try {
    for (const bin of against ? [MEASURED_BUILD, against] : [MEASURED_BUILD])
      servers.push(await startServer(sandbox, [bin, 'demo', '--port', '0', '--no-open']));
    const rows = (await alternate(browser, servers)).map((visits, side) => [
      side === 0 ? 'This build' : 'The other build',
      ...Object.values(COLUMNS).map((read) => figure(percentile(visits.map(read), 50))),
    ]);
    return [table([`Median of ${ROUNDS} visits`, ...Object.keys(COLUMNS)], rows)];
  } finally {
    await Promise.all([browser.close(), ...servers.map((server) => server.stop())]);
  }
}
