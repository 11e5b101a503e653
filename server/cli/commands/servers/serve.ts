import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import open from 'open';
import { MemdeskError } from '../../../../shared/errors.ts';
import { buildApp } from '../../../http/app.ts';
import type { Served } from '../../../http/handlers/handler.ts';
import { choosePort, listen } from '../../../http/listen.ts';
import { checkedFlag, publicAddress } from '../../../http/public-address.ts';
import { loadToken } from '../../../http/token.ts';
import { secondLooking } from '../../../patches/second-look/job.ts';
import { SCANNING } from '../../../review/findings/scan.ts';
import { queueChecking } from '../../../review/proposals/checking.ts';
import { queueEmbedding } from '../../../review/proposals/embedding.ts';
import { readyAccess } from '../../../store/connection/access.ts';
import { followForReading, storeExists } from '../../../store/connection/open.ts';
import { indexUpkeep, type Upkeep } from '../../background.ts';
import type { Invocation } from '../../command.ts';
import { type LongLived, openLongLived } from '../../long-lived.ts';
import { note, print } from '../../output.ts';
import { noteIndexing } from '../../progress.ts';

type ServeInvocation = Invocation<{
  port?: number;
  open: boolean;
  readOnly?: boolean;
  demoIfMissing?: boolean;
  publicUrl?: string;
}>;

export async function serve(invocation: ServeInvocation): Promise<void> {
  if (!invocation.demoIfMissing || storeExists(invocation.db)) return serveStore(invocation, false);
  note(`There is no store at ${invocation.db} yet.`);
  return demo(invocation);
}

export async function demo(invocation: ServeInvocation): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'memdesk-demo-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const db = join(folder, 'demo.sqlite');
  const { buildDemo } = await import('../../demo/build-demo.ts');
  buildDemo(db);
  return serveStore({ ...invocation, db }, true);
}

/** Only the dashboard lists the queue again and again, so agents' processes spend nothing on checking it. */
const upkeep: Upkeep = () => ({
  ...indexUpkeep(),
  'The queue could not be checked': queueChecking(),
  'The facts that wait could not be embedded': queueEmbedding(),
  'Memory could not be examined': SCANNING,
  'The second look failed': secondLooking(),
});

async function openServed({ db, readOnly }: ServeInvocation): Promise<LongLived> {
  if (!readOnly) return openLongLived(db, { mayCreate: false, upkeep });
  // Nothing is lost if a reader's connection is left to the end of the process.
  return { ...readyAccess(followForReading(db)), held: () => undefined, close() {} };
}

async function serveStore(invocation: ServeInvocation, isDemo: boolean): Promise<void> {
  const { db, port: namedPort, readOnly = false, webRoot } = invocation;
  if (namedPort !== undefined && (namedPort < 0 || namedPort > 65_535)) {
    throw new MemdeskError('invalid', `There is no port ${namedPort}. Choose one from 0 to 65535.`);
  }
  const publicUrl = checkedFlag(invocation.publicUrl);
  // A dashboard stays open for days, so a small heap matters more than the last few percent of speed.
  setFlagsFromString('--optimize-for-size');
  // A request runs each function only a few times, too seldom for V8 to compile it by itself.
  setFlagsFromString('--always-sparkplug');
  const port = await choosePort(namedPort);
  const access = await openServed(invocation);
  const token = loadToken();
  const served = (): Served => ({ store: access.current(), preparation: access.preparation(), demo: isDemo });
  const app = await buildApp({ served, whenPrepared: () => access.writer(), token, publicUrl, webRoot });
  const url = `${await listen(app, port)}/#token=${encodeURIComponent(token.current())}`;
  // Writes are synchronous, so a signal is never handled in the middle of one.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      access.close();
      process.exit(0);
    });
  }

  const what = isDemo ? 'the demo, a sample store that is thrown away on exit' : db;
  note(`Memdesk is serving ${what}${readOnly ? ', read-only' : ''}. Press Ctrl+C to stop.`);
  const address = publicAddress(served().store, publicUrl);
  if (address) note(`It also answers through your proxy at ${address}. Settings has a code that signs a phone in.`);
  print(invocation, { url, db_path: db, demo: isDemo, read_only: readOnly }, () => [url]);
  if (!readOnly) noteIndexing(access);
  if (invocation.open) await openBrowser(url);
}

async function openBrowser(url: string): Promise<void> {
  const advise = (): void => note('The browser could not be opened. Open the link above in one.');
  await open(url).then((browser) => browser.once('error', advise), advise);
}
