import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { codeOf } from '../../store/connection/failures.ts';
import { decodeFile, type Encodings } from '../encodings.ts';

export const MEMORY_FILES = ['USER.md', 'MEMORY.md'] as const;
export type MemoryFile = (typeof MEMORY_FILES)[number];

const DELIMITER = /(?<![^\n])[^\S\n]*§[^\S\n]*$/m;
const BULLET = /^(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)/;
const HEADING = /^#{1,6}\s+/;
const RULE = /^([-*_])\1{2,}\s*$/;

/** The items of a text that holds nothing but a list, each after its heading: "Olives" alone is not "Dislikes: Olives". */
function listItems(text: string): string[] | null {
  const written = text.split('\n').filter((line) => line.trim() && !RULE.test(line));
  const margin = written.reduce((least, line) => Math.min(least, line.search(/\S/)), Number.POSITIVE_INFINITY);
  const lines = written.map((line) => line.slice(margin).trimEnd());
  const hasTitle = lines[0]?.startsWith('# ') && lines.filter((line) => line.startsWith('# ')).length === 1;
  const items: string[] = [];
  let heading = '';
  for (const line of lines.slice(hasTitle ? 1 : 0)) {
    if (HEADING.test(line)) heading = `${line.replace(HEADING, '').replace(/:$/, '')}: `;
    else if (BULLET.test(line)) items.push(line.replace(BULLET, '') && heading + line.replace(BULLET, ''));
    else if (/^\s/.test(line) && items.length > 0) items.push(`${items.pop()}\n${line}`);
    else return null;
  }
  return items.length > 0 ? items : null;
}

/** The entries in a memory file's decoded text: what lies between lines of `§`, or the items of a hand-written list. */
export function parseEntries(text: string): string[] {
  const pieces = DELIMITER.test(text) ? text.split(DELIMITER) : (listItems(text) ?? [text]);
  return [...new Set(pieces.map((piece) => piece.trim()).filter(Boolean))];
}

/** `null` if there is no such file. `--encoding` knows it by its name alone. */
export function readMemoryFile(path: string, encodings?: Encodings): string | null {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return null;
    throw new MemdeskError(
      'invalid',
      `Cannot read ${path} (${messageOf(error)}). Check that it is a file you may read.`,
    );
  }
  const text = decodeFile(bytes, basename(path), encodings);
  if (text.startsWith('{\\rtf'))
    throw new MemdeskError('invalid', `${path} is not plain text. Save it as plain text and try again.`);
  return text;
}

/** The id that hermes-local-memory gives the entry, so that neither program repeats the other's import. */
export function entryFactId(file: MemoryFile, pair: Pair, entry: string): string {
  const hash = createHash('sha256').update([file, pair.subject_peer_id, pair.observer_peer_id, entry].join('\0'));
  return `hermes-md-${hash.digest('hex').slice(0, 16)}`;
}
