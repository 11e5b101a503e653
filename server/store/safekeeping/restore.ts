import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import type { Restored } from '../../../shared/schemas/backups.ts';
import { namingStore } from '../connection/advice.ts';
import { isDamage, lockHeld } from '../connection/failures.ts';
import { realFile } from '../connection/location.ts';
import { requireKnownFormat } from '../connection/open.ts';
import { migrate } from '../migrate.ts';
import { BUSY_TIMEOUT_MS, Store } from '../store.ts';
import { copyInto, EVERY_PAGE, newBackupPath, removeSideFiles, withDraft } from './backup.ts';
import { openCopy } from './good-copy.ts';
import { integrityFaults } from './health.ts';
import { carryOver, forgetsOf, lastChange, type Present, readPresent } from './restore-state.ts';
import { DAMAGED } from './ways-back.ts';

const LOCK_WAIT_MS = 3 * BUSY_TIMEOUT_MS;

function refusal(file: string, why: string): MemdeskError {
  return new MemdeskError('invalid', `${file} ${why}, so nothing was restored. Name another backup.`);
}

function requireOtherFile(file: string, path: string): void {
  const [source, store] = [file, path].map((one) => statSync(one, { throwIfNoEntry: false, bigint: true }));
  if (!source?.isFile()) throw refusal(file, source ? 'is not a file' : 'does not exist');
  if (source.ino === store?.ino && source.dev === store.dev) throw refusal(file, 'is the store itself');
}

async function copyIfSound(file: string, draft: string): Promise<void> {
  let source: Database.Database | undefined;
  try {
    source = openCopy(file);
    requireKnownFormat(source, file);
    const [fault] = integrityFaults(new Store(source, file)).file;
    if (fault) throw refusal(file, `is damaged (${fault})`);
    await copyInto(source, draft);
  } catch (error) {
    if (error instanceof MemdeskError && error.code === 'bad_store') throw refusal(file, 'is not a memory store');
    throw isDamage(error) ? refusal(file, `is damaged or is not a store (${messageOf(error)})`) : error;
  } finally {
    source?.close();
  }
}

/** Byte for byte, since SQLite cannot copy what it cannot read. */
function keepRawCopy(path: string): string {
  const target = newBackupPath(path, DAMAGED);
  for (const suffix of ['', '-wal'].filter((one) => existsSync(path + one))) {
    copyFileSync(path + suffix, target + suffix, constants.COPYFILE_EXCL);
    chmodSync(target + suffix, 0o600);
  }
  return target;
}

/** One transaction, which every open connection sees. `whileLocked` runs before it, once no one else can write. */
async function writeInto(
  path: string,
  draft: Database.Database,
  whileLocked?: (live: Database.Database) => void,
): Promise<void> {
  const live = new Database(path, { readonly: true, timeout: BUSY_TIMEOUT_MS });
  const deadline = performance.now() + LOCK_WAIT_MS;
  try {
    // The addon reports a copy that met a lock as finished, so only the store can say whether it arrived.
    for (;;) {
      const { totalPages } = await draft.backup(path, {
        progress() {
          whileLocked?.(live);
          return EVERY_PAGE;
        },
      });
      if (totalPages > 0 && lastChange(live) >= lastChange(draft)) return;
      if (performance.now() > deadline) throw lockHeld(path);
      await sleep(20);
    }
  } finally {
    live.close();
  }
}

/** The copy is taken under the write lock, so every write is either in it or on top of the restored store. */
async function replaceSound(path: string, draft: Database.Database): Promise<string> {
  const target = newBackupPath(path, 'before-restore');
  await withDraft(target, (partial) =>
    writeInto(path, draft, (live) => {
      writeFileSync(partial, '', { mode: 0o600 });
      live.prepare('VACUUM INTO ?').run(partial);
      renameSync(partial, target);
    }),
  );
  return target;
}

/** False if the file is too damaged for SQLite to write to. */
async function replaceDamaged(path: string, draft: Database.Database): Promise<boolean> {
  try {
    await writeInto(path, draft);
    return true;
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  }
}

function forgetWarnings({ forgets }: Present, draft: Database.Database): string[] {
  if (!forgets) return ['If you forgot anything after this backup was taken, it is back. Forget it again.'];
  const known = forgetsOf(draft);
  return forgets.some((forget) => !known.includes(forget))
    ? ['This backup is older than a forget, so what was erased may be back. Run "memdesk forget" for it again.']
    : [];
}

/** Makes the store hold what `file` holds. It may be in use, damaged or missing. */
export async function restore(file: string, storePath: string): Promise<Restored> {
  const path = realFile(storePath);
  requireOtherFile(file, path);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return withDraft(newBackupPath(path, 'restoring'), async (draftPath) => {
    await copyIfSound(file, draftPath);
    const present = readPresent(path);
    const draft = new Database(draftPath);
    try {
      // A running process expects the present format.
      migrate(draft);
      carryOver(present, draft);
      const warnings = forgetWarnings(present, draft).map((warning) => namingStore(warning, storePath));
      const restored = { db_path: storePath, restored_from: file, warnings };
      if (present.state === 'sound') return { ...restored, backup_path: await replaceSound(path, draft) };

      const backup_path = present.state === 'damaged' ? keepRawCopy(path) : null;
      if (backup_path && (await replaceDamaged(path, draft))) return { ...restored, backup_path };
      draft.close();
      removeSideFiles(path);
      renameSync(draftPath, path);
      restored.warnings.push(
        'The store is a new file. Memdesk follows it, but restart any other program that had the old one open.',
      );
      return { ...restored, backup_path };
    } finally {
      draft.close();
    }
  });
}
