import { copyFileSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BUILT_CLI } from '../setup/build.js';
import type { Sandbox } from '../support/sandbox.ts';
import { type Server, startServer } from '../support/server.ts';

export const MEASURED_BUILD = resolve(process.env.MEMDESK_BIN || BUILT_CLI);

export function copyInto(sandbox: Sandbox, store: string, name = 'store.sqlite'): string {
  const copy = join(sandbox.folder, name);
  copyFileSync(store, copy);
  return copy;
}

/** Node's arguments for the built program, with the probe that `peakMegabytesIn` reads. */
export function measuredMemdesk(...args: string[]): string[] {
  const probe = new URL('report-peak-memory.js', import.meta.url).href;
  return ['--import', probe, MEASURED_BUILD, ...args];
}

export function peakMegabytesIn(sandbox: Sandbox): number {
  return (Number(readFileSync(join(sandbox.folder, 'peak-memory'), 'utf8')) * 1024) / 1e6;
}

/** Runs the built server for as long as `work` takes. */
export async function whileServing<Result>(
  sandbox: Sandbox,
  db: string,
  work: (server: Server) => Promise<Result>,
): Promise<{ result: Result; peakMegabytes: number }> {
  const server = await startServer(sandbox, measuredMemdesk('serve', '--db', db, '--port', '0', '--no-open'));
  const result = await work(server).finally(() => server.stop());
  return { result, peakMegabytes: peakMegabytesIn(sandbox) };
}

export async function untilIndexed(server: Server, rows: 'facts' | 'messages'): Promise<void> {
  // An empty query, so that asking takes no time from the indexer.
  while ((await server.api('search', { query: { q: '', in: rows } })).partial) await sleep(250);
}
