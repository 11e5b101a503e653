import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { restoreAdvice, waysBack } from '../safekeeping/ways-back.ts';
import { addonFailure } from './native-addon.ts';

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function isBusy(error: unknown): boolean {
  return codeOf(error).startsWith('SQLITE_BUSY');
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

export function notAStore(path: string, why: string): MemdeskError {
  // With a backup beside it, it once was a store.
  const advice = restoreAdvice(path) ?? 'Point --db at a store, or run "memdesk init --db NEW_PATH".';
  return new MemdeskError('bad_store', `${path} is not a memory store: ${why}. ${advice}`);
}

export function lockHeld(path: string): MemdeskError {
  return new MemdeskError('busy', `Another program is holding the write lock on ${path}. Try again when it is done.`);
}

/** Its code is one after which the Hermes plugin sends a turn again. */
export function storeGone(path: string): MemdeskError {
  return new MemdeskError(
    'unavailable',
    `${path} was deleted, replaced or restored meanwhile, so this did not finish. Try again.`,
  );
}

/** Turns what SQLite or the file system said about a store into its cause and a next step. */
export function explainFailure(error: unknown, path: string): unknown {
  if (error instanceof MemdeskError) return error;
  const code = codeOf(error);
  if (isBusy(error)) return lockHeld(path);
  if (code === 'SQLITE_NOTADB') return notAStore(path, 'it is not a SQLite database');
  if (code.startsWith('SQLITE_CORRUPT')) {
    return new MemdeskError('bad_store', `${path} is damaged (${messageOf(error)}). ${waysBack(path)}`);
  }
  if (code === 'SQLITE_FULL' || code === 'ENOSPC') {
    return new MemdeskError('unavailable', `The disk that holds ${path} is full. Free some space and try again.`);
  }
  if (/^(SQLITE_READONLY|SQLITE_CANTOPEN|EACCES|EPERM|EROFS)/.test(code)) {
    return new MemdeskError(
      'read_only',
      `${path} cannot be opened for this. Check the permissions of the file and its folder; "memdesk serve --read-only" needs only read access.`,
    );
  }
  if (/^(SQLITE_IOERR(_WRITE|_SHMSIZE|_TRUNCATE|$)|EFBIG|EDQUOT)/.test(code)) {
    return new MemdeskError(
      'unavailable',
      `${path} could not be written (${messageOf(error)}). The disk may be full, or a quota reached. Free some space and try again.`,
    );
  }
  if (/^(SQLITE_IOERR|ENOTDIR|EEXIST|ELOOP|ENAMETOOLONG)/.test(code)) {
    return new MemdeskError(
      'unavailable',
      `${path} cannot be used (${messageOf(error)}). Check the path and the disk.`,
    );
  }
  return addonFailure(code, messageOf(error)) ?? error;
}
