import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { tooLarge } from '../../../shared/text/read-json.ts';
import { toTimestamp } from '../../../shared/time.ts';
import { codeOf } from '../../store/connection/failures.ts';
import { expandPath } from '../../store/connection/location.ts';
import { decodeFile, type Encodings } from '../encodings.ts';
import type { GivenFile } from '../importer.ts';

/** A program's folder: the one that its variable names, or else the one in the user's home. */
export function homeOf(variable: string, folder: string): string {
  const named = process.env[variable];
  return named ? expandPath(named) : join(homedir(), folder);
}

function unreadable(path: string, error: unknown): MemdeskError {
  return new MemdeskError('invalid', `Cannot read ${path} (${messageOf(error)}). Check the path and its permissions.`);
}

export function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof MemdeskError ? error : unreadable(path, error);
  }
}

/** Of what a link leads to. `undefined` if nothing is there. */
export function statOf(path: string | null): Stats | undefined {
  try {
    return path === null ? undefined : statSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error))) return undefined;
    throw unreadable(path ?? '', error);
  }
}

export const isFile = (path: string): boolean => statOf(path)?.isFile() ?? false;

/** The paths in a folder, by name. None if it is no folder. */
export function pathsIn(folder: string): string[] {
  const names = statOf(folder)?.isDirectory() ? reading(folder, () => readdirSync(folder)) : [];
  return names.sort().map((name) => join(folder, name));
}

export function modifiedAt({ path }: GivenFile): string | undefined {
  const stats = statOf(path);
  return stats && toTimestamp(stats.mtime);
}

export function fileAt(path: string, encodings?: Encodings): GivenFile {
  const bytes = (): Buffer => {
    if (statSync(path).size > LIMITS.importBytes) throw tooLarge(LIMITS.importBytes);
    return readFileSync(path);
  };
  return { name: path, path, text: async () => decodeFile(reading(path, bytes), path, encodings) };
}

/** A program's settings or logs, which only help to find its memory. So one that cannot be read says nothing. */
export function hintsIn(path: string): Promise<string> {
  return fileAt(path)
    .text()
    .catch(() => '');
}
