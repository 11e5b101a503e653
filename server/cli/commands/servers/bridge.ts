import { setFlagsFromString } from 'node:v8';
import { messageOf } from '../../../../shared/errors.ts';
import { releaseAllHere } from '../../../agent/claims.ts';
import { serveBridge } from '../../../hosts/hermes/bridge.ts';
import { remindingFromBridge } from '../../../hosts/hermes/reminder/job.ts';
import { hermesHome } from '../../../store/connection/location.ts';
import { openForWriting, storeExists } from '../../../store/connection/open.ts';
import { refreshSnapshot } from '../../../store/safekeeping/snapshot.ts';
import { indexUpkeep, type Upkeep } from '../../background.ts';
import { boundedLines } from '../../bounded-lines.ts';
import type { Invocation } from '../../command.ts';
import { type LongLived, openLongLived } from '../../long-lived.ts';
import { note, print, printLines } from '../../output.ts';
import { createOrWarn, noteBackup } from '../../stores.ts';

const IDLE_MS = 3_000;
/** Reads are answered meanwhile, and giving up would cost another backup. */
const PREPARING_LOCK_WAIT_MS = 5 * 60_000;

const upkeep: Upkeep = () => ({ ...indexUpkeep(), 'The reminder failed': remindingFromBridge(hermesHome()) });

/** It prints only at the end, since the process that reads its output may have gone by then. */
async function prepareOnly(invocation: Invocation): Promise<void> {
  const { db } = invocation;
  const backups: string[] = [];
  const store = storeExists(db)
    ? await openForWriting(db, (path) => backups.push(path), PREPARING_LOCK_WAIT_MS)
    : createOrWarn(db);
  store.close();
  backups.forEach(noteBackup);
  print(invocation, { db_path: db, backup_path: backups[0] ?? null }, () => []);
}

export async function bridge(invocation: Invocation<{ prepare?: boolean }>): Promise<void> {
  if (invocation.prepare) return prepareOnly(invocation);
  // A turn runs each function only a few times, too seldom for V8 to compile it by itself.
  setFlagsFromString('--always-sparkplug');
  const onError = (error: unknown): void => note(`memdesk bridge: ${messageOf(error)}`);
  let opened: LongLived | undefined;
  let opening: Promise<LongLived> | undefined;
  const open = async (): Promise<LongLived> => {
    opening ??= openLongLived(invocation.db, { upkeep }).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    opened = await opening;
    return opened;
  };

  const snapshot = async (): Promise<void> => {
    const store = opened?.held();
    if (store) await refreshSnapshot(store).catch(onError);
  };
  let snapshotting = Promise.resolve();
  const idle = setTimeout(() => {
    snapshotting = snapshotting.then(snapshot);
  }, IDLE_MS).unref();
  const input = boundedLines(process.stdin, (id, { code, message }) =>
    printLines([JSON.stringify({ id, error: { code, message } })]),
  );
  await serveBridge({ input, output: process.stdout, open, onIdle: () => idle.refresh(), onError, onWarning: onError });
  const store = opened?.held();
  if (store) releaseAllHere(store);
  // A one-shot run of Hermes ends before the bridge has ever been idle.
  await snapshotting.then(snapshot);
  opened?.close();
  process.exit(0);
}
