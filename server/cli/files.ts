import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { readJson, tooLarge } from '../../shared/text/read-json.ts';
import { decodeFile, type Encodings } from '../importers/encodings.ts';
import { codeOf } from '../store/connection/failures.ts';
import { expandPath } from '../store/connection/location.ts';

export const STDIN = '-';

export interface EncodingFlag {
  encoding?: Encodings;
}

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** Counts as it reads, since a pipe has no size to ask for. */
async function readAtMost(stream: Readable, mostBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > mostBytes) throw tooLarge(mostBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readBytes(name: string, mostBytes: number): Promise<Buffer> {
  try {
    return await readAtMost(name === STDIN ? process.stdin : createReadStream(expandPath(name)), mostBytes);
  } catch (error) {
    if (error instanceof MemdeskError) throw error;
    throw new MemdeskError(
      'invalid',
      `Cannot read ${name}: ${REASONS[codeOf(error)] ?? messageOf(error)}. Check the path.`,
    );
  }
}

/** The text of a file, or of stdin for `-`. */
export async function readText(
  name: string,
  { encoding }: EncodingFlag,
  mostBytes: number = LIMITS.bodyBytes,
): Promise<string> {
  return decodeFile(await readBytes(name, mostBytes), name === STDIN ? 'stdin' : name, encoding);
}

export async function readJsonFile(name: string, flags: EncodingFlag): Promise<unknown> {
  return readJson(await readText(name, flags));
}

/** A folder stands for the files in it. */
export function withFoldersOpened(names: readonly string[]): string[] {
  return names.flatMap((name) => {
    const path = expandPath(name);
    if (name === STDIN || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [name];
    const files = readdirSync(path, { withFileTypes: true }).filter(
      (entry) => !entry.isDirectory() && !entry.name.startsWith('.'),
    );
    return files.length > 0 ? files.map((file) => join(name, file.name)).sort() : [name];
  });
}
