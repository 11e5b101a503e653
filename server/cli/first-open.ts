import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import { errorReplySchema } from '../../shared/schemas/errors.ts';
import { parseStored } from '../../shared/text/parse-stored.ts';
import { type StoreAccess } from '../store/connection/access.ts';
import { followForReading } from '../store/connection/open.ts';
import type { Store } from '../store/store.ts';
import { keepUp, type Upkeep } from './background.ts';
import { note } from './output.ts';
import { noteBackup, openOrCreate } from './stores.ts';

/** What `memdesk bridge --prepare --json` prints. */
const outcomeSchema = z.union([z.object({ backup_path: z.string().nullable() }), errorReplySchema]);

/** In another process, so that this one goes on answering, and so that the work survives if this one is ended. */
async function prepareElsewhere(db: string): Promise<void> {
  const child = spawn(process.execPath, [process.argv[1] ?? '', 'bridge', '--prepare', '--json', '--db', db], {
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  child.unref();
  (child.stdout as Socket).unref();
  const [printed] = await Promise.all([text(child.stdout), once(child, 'spawn')]);
  const outcome = outcomeSchema.safeParse(parseStored(printed)).data;
  if (!outcome) throw new MemdeskError('unavailable', 'Its process was ended. Run "memdesk index" to finish the work.');
  if ('error' in outcome) throw new MemdeskError(outcome.error.code, outcome.error.message);
  if (outcome.backup_path) noteBackup(outcome.backup_path);
}

/** For a store that must be backed up and migrated first. */
export function readWhilePreparing(db: string, upkeep: Upkeep): StoreAccess {
  const reader = followForReading(db);
  let writer: Store | undefined;
  let attempt: Promise<Store> | undefined;
  let error: string | null = null;

  async function prepare(): Promise<Store> {
    error = null;
    note('Backing up the store and preparing it for its first use. It can be read meanwhile, and changes wait.');
    try {
      await prepareElsewhere(db);
      writer = keepUp(await openOrCreate(db), upkeep);
    } catch (failure) {
      error = `The store could not be prepared, so it can be read but not changed. ${messageOf(failure)}`;
      attempt = undefined;
      note(error);
      throw new MemdeskError(failure instanceof MemdeskError ? failure.code : 'unavailable', error);
    }
    reader().close();
    note('The store is prepared.');
    return writer;
  }

  const access: StoreAccess = {
    current: () => writer ?? reader(),
    writer: () => (attempt ??= prepare()),
    preparation: () => (writer ? null : { error }),
  };
  // A failure has been noted, and the next write tries again.
  access.writer().catch(() => {});
  return access;
}
