import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../../../shared/errors.ts';
import { serveBridge } from '../../hermes/bridge.ts';
import { refreshSnapshot } from '../../hermes/snapshot.ts';
import { indexInBackground } from '../../recall/indexer.ts';
import { FORMAT } from '../../store/migrate.ts';
import { storeExists } from '../../store/open.ts';
import type { Store } from '../../store/store.ts';
import type { Invocation } from '../command.ts';
import { note } from '../output.ts';
import { openOrCreate, reading } from '../stores.ts';

const IDLE_MS = 3_000;

/**
 * A large store takes longer to back up and migrate than any hook may wait. Another process does it,
 * so that this one goes on answering, and so that the work survives if this one is ended for being slow.
 */
async function prepareElsewhere(db: string): Promise<void> {
  if (!storeExists(db) || reading(db, ({ format }) => format) === FORMAT) return;
  const child = spawn(process.execPath, [process.argv[1] ?? '', 'bridge', '--prepare', '--db', db], {
    stdio: 'ignore',
    detached: true,
    windowsHide: true,
  });
  await once(child, 'exit');
}

export async function bridge({ db, prepare }: Invocation<{ prepare?: boolean }>): Promise<void> {
  if (prepare) return (await openOrCreate(db)).close();
  const onError = (error: unknown): void => note(`memdesk bridge: ${messageOf(error)}`);
  let opened: Store | undefined;
  let opening: Promise<Store> | undefined;
  const open = async (): Promise<Store> => {
    await prepareElsewhere(db);
    opened = await openOrCreate(db);
    indexInBackground(opened, onError);
    return opened;
  };
  const store = (): Promise<Store> => {
    opening ??= open().catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };

  const snapshot = async (): Promise<void> => opened && refreshSnapshot(opened).catch(onError);
  let snapshotting = Promise.resolve();
  const idle = setTimeout(() => {
    snapshotting = snapshotting.then(snapshot);
  }, IDLE_MS).unref();
  await serveBridge({ input: process.stdin, output: process.stdout, store, onIdle: () => idle.refresh(), onError });
  // A one-shot run of Hermes ends before the bridge has ever been idle.
  await snapshotting.then(snapshot);
  opened?.close();
  process.exit(0);
}
