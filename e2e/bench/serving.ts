import { copyFileSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BUILT_CLI } from '../setup/build.js';
import type { Sandbox } from '../support/sandbox.ts';
import { type Server, startServer } from '../support/server.ts';

export function copyInto(sandbox: Sandbox, store: string): string {
  const copy = join(sandbox.folder, 'store.sqlite');
  copyFileSync(store, copy);
  return copy;
}

/** Runs the built server for as long as `work` takes. */
export async function whileServing<Result>(
  sandbox: Sandbox,
  db: string,
  work: (server: Server) => Promise<Result>,
): Promise<{ result: Result; peakMegabytes: number }> {
  const bin = resolve(process.env.MEMDESK_BIN || BUILT_CLI);
  const probe = new URL('report-peak-memory.js', import.meta.url).href;
  const server = await startServer(sandbox, ['--import', probe, bin, 'serve', '--db', db, '--port', '0', '--no-open']);
  const result = await work(server).finally(() => server.stop());
  const kilobytes = Number(readFileSync(join(sandbox.folder, 'peak-memory'), 'utf8'));
  return { result, peakMegabytes: (kilobytes * 1024) / 1e6 };
}
