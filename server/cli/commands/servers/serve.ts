import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import open from 'open';
import { MemdeskError } from '../../../../shared/errors.ts';
import { remindingFromDashboard } from '../../../hosts/hermes/reminder/job.ts';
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
import { explainFailure } from '../../../store/connection/failures.ts';
import { followForReading, storeExists } from '../../../store/connection/open.ts';
import { restoreAdvice } from '../../../store/safekeeping/ways-back.ts';
import { indexUpkeep, type Upkeep } from '../../background.ts';
import type { Invocation } from '../../command.ts';
import { type LongLived, openLongLived } from '../../long-lived.ts';
import { note, print } from '../../output.ts';
import { noteIndexing } from '../../progress.ts';
import { createOrWarn } from '../../stores.ts';

type ServeInvocation = Invocation<{
  port?: number;
  open: boolean;
  readOnly?: boolean;
  demoIfMissing?: boolean;
  publicUrl?: string;
}>;

export async function serve(invocation: ServeInvocation): Promise<void> {
  if (!invocation.demoIfMissing || storeExists(invocation.db)) return serveStore(invocation, invocation.db);
  note(`There is no store at ${invocation.db} yet. ${restoreAdvice(invocation.db) ?? 'The dashboard can start one.'}`);
  return demo(invocation);
}

export async function demo(invocation: ServeInvocation): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'memdesk-demo-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const db = join(folder, 'demo.sqlite');
  const { buildDemo } = await import('../../demo/build-demo.ts');
  buildDemo(db);
  return serveStore(invocation, db);
}

/** Only the dashboard lists the queue again and again, so agents' processes spend nothing on checking it. */
function upkeepWith(publicUrl: string | undefined): Upkeep {
  return () => ({
    ...indexUpkeep(),
    'The queue could not be checked': queueChecking(),
    'The facts that wait could not be embedded': queueEmbedding(),
    'Memory could not be examined': SCANNING,
    'The second look failed': secondLooking(),
    'The reminder failed': remindingFromDashboard(publicUrl),
  });
}

async function openServed(db: string, readOnly: boolean, upkeep: Upkeep): Promise<LongLived> {
  if (!readOnly) return openLongLived(db, { mayCreate: false, upkeep });
  // Nothing is lost if a reader's connection is left to the end of the process.
  return { ...readyAccess(followForReading(db)), held: () => undefined, close() {} };
}

interface Serving {
  served: () => Served;
  writer: () => Promise<unknown>;
  close: () => void;
}

/** Serves `first`. If that is the demo, the page may ask for the person's `own` store in its place. */
function serving(first: LongLived, isDemo: boolean, own: string, upkeep: Upkeep): Serving {
  let access = first;
  let leaving: Promise<string> | undefined;
  async function leave(): Promise<string> {
    if (!storeExists(own)) createOrWarn(own).close();
    access = await openServed(own, false, upkeep);
    first.close();
    note(`Memdesk is now serving ${own}.`);
    return own;
  }
  function leaveDemo(): Promise<string> {
    leaving ??= leave().catch((error: unknown) => {
      leaving = undefined;
      throw explainFailure(error, own);
    });
    return leaving;
  }
  return {
    served() {
      const demo = isDemo && access === first;
      return { store: access.current(), preparation: access.preparation(), demo, ...(demo && { leaveDemo }) };
    },
    writer: () => access.writer(),
    close: () => access.close(),
  };
}

async function serveStore(invocation: ServeInvocation, db: string): Promise<void> {
  const isDemo = db !== invocation.db;
  const { port: namedPort, readOnly = false, webRoot } = invocation;
  if (namedPort !== undefined && (namedPort < 0 || namedPort > 65_535)) {
    throw new MemdeskError('invalid', `There is no port ${namedPort}. Choose one from 0 to 65535.`);
  }
  const publicUrl = checkedFlag(invocation.publicUrl);
  // A dashboard stays open for days, so a small heap matters more than the last few percent of speed.
  setFlagsFromString('--optimize-for-size');
  // A request runs each function only a few times, too seldom for V8 to compile it by itself.
  setFlagsFromString('--always-sparkplug');
  const port = await choosePort(namedPort);
  const upkeep = upkeepWith(publicUrl);
  const access = await openServed(db, readOnly, upkeep);
  const { served, writer, close } = serving(access, isDemo, invocation.db, upkeep);
  const token = loadToken();
  const app = await buildApp({ served, whenPrepared: writer, token, publicUrl, webRoot });
  const url = `${await listen(app, port)}/#token=${encodeURIComponent(token.current())}`;
  // Writes are synchronous, so a signal is never handled in the middle of one.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      close();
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
