import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MemdeskError, messageOf } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { readJson, tooLarge } from '../../shared/read-json.ts';
import { codeOf } from '../store/failures.ts';
import { expandPath } from '../store/location.ts';

const STDIN = '-';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

async function readStdin(mostBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > mostBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function readFile(name: string, mostBytes: number): Buffer {
  const path = expandPath(name);
  try {
    if (statSync(path).size <= mostBytes) return readFileSync(path);
  } catch (error) {
    throw new MemdeskError(
      'invalid',
      `Cannot read ${name}: ${REASONS[codeOf(error)] ?? messageOf(error)}. Check the path.`,
    );
  }
  throw tooLarge();
}

/** What is in a file, or on stdin for `-`. */
export async function readBytes(name: string, mostBytes: number = LIMITS.bodyBytes): Promise<Buffer> {
  return name === STDIN ? await readStdin(mostBytes) : readFile(name, mostBytes);
}

export async function readJsonFile(name: string): Promise<unknown> {
  return readJson(await readBytes(name));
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
