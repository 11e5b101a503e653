import { existsSync, lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { MemdeskError } from '../../shared/errors.ts';
import { explainFailure, isDamage } from '../store/connection/failures.ts';
import { expandPath } from '../store/connection/location.ts';
import { isWritable } from '../store/connection/open.ts';
import { SIDE_FILES } from '../store/safekeeping/backup.ts';

function obstacle(path: string, db: string): string | null {
  if (['', ...SIDE_FILES].some((suffix) => path === db + suffix)) return 'it belongs to the store';
  if (!existsSync(dirname(path))) return 'its folder does not exist';
  if (lstatSync(path, { throwIfNoEntry: false })) return 'it exists already';
  return isWritable(dirname(path)) ? null : 'its folder is read-only';
}

/** Has `write` make a file from the store at `db`, never in the place of another, and returns its full path. */
export async function writeNewFile(name: string, db: string, write: (path: string) => Promise<void>): Promise<string> {
  const path = expandPath(name);
  try {
    const why = obstacle(path, db);
    if (why) throw new MemdeskError('invalid', `${path} was not written, because ${why}. Name another file.`);
    await write(path);
    return path;
  } catch (error) {
    throw explainFailure(error, isDamage(error) ? db : path);
  }
}
