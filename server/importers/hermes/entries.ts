import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { MemdeskError, messageOf } from '../../../shared/errors.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { codeOf } from '../../store/connection/failures.ts';
import { decodeFile, type Encodings } from '../encodings.ts';

export const MEMORY_FILES = ['USER.md', 'MEMORY.md'] as const;
export type MemoryFile = (typeof MEMORY_FILES)[number];

/** The kind of the facts that copy each file's entries. */
export const ENTRY_KINDS = { 'USER.md': 'user_profile', 'MEMORY.md': 'agent_memory' } as const;

const DELIMITER = /(?<![^\n])[^\S\n]*§[^\S\n]*$/m;
const BULLET = /^(?:[-*+•]|\d{1,3}[.)])(?:\s+|$)/;
const HEADING = /^#{1,6}\s+/;
const RULE = /^([-*_])\1{2,}\s*$/;
const LEAD_IN = /^.{1,200}:[*_]*$/;

/** Each heading, item and piece of prose, with the lines that go on from it: indented, wrapped or fenced ones. */
function blocksOf(lines: string[]): string[] {
  const blocks: string[] = [];
  let [isFenced, itemIndent] = [false, -1];
  for (const line of lines) {
    const [indent, said] = [line.search(/\S/), line.trimStart()];
    const isFence = /^(?:```|~~~)[^`]*$/.test(said);
    const isWrapped = !BULLET.test(said) && (indent > 0 || /^\p{Ll}/u.test(said));
    const goesOn = isFenced || isFence || (itemIndent < 0 ? isWrapped : indent > itemIndent);
    if (goesOn && blocks.length > 0 && !HEADING.test(blocks.at(-1) ?? '')) blocks.push(`${blocks.pop()}\n${line}`);
    else {
      blocks.push(said);
      itemIndent = BULLET.test(said) ? indent : -1;
    }
    if (isFence) isFenced = !isFenced;
  }
  return blocks;
}

/**
 * The items of a text that holds a list, and the prose around them. A heading, or a line that leads into the list with a
 * colon, goes in front of its items: "Olives" alone is not "Dislikes: Olives".
 */
function listItems(text: string): string[] | null {
  const written = text.split('\n').filter((line) => line.trim() && !RULE.test(line));
  const margin = written.reduce((least, line) => Math.min(least, line.search(/\S/)), Number.POSITIVE_INFINITY);
  const blocks = blocksOf(written.map((line) => line.slice(margin).trimEnd()));
  if (!blocks.some((block) => BULLET.test(block))) return null;
  if (blocks[0]?.startsWith('# ') && blocks.filter((block) => block.startsWith('# ')).length === 1) blocks.shift();
  const items: string[] = [];
  let [heading, leadIn] = ['', ''];
  for (const [index, block] of blocks.entries()) {
    const item = block.replace(BULLET, '');
    if (item !== block) items.push(item && heading + leadIn + item);
    else if (HEADING.test(block)) [heading, leadIn] = [`${block.replace(HEADING, '').replace(/:$/, '')}: `, ''];
    else {
      leadIn = LEAD_IN.test(block) && BULLET.test(blocks[index + 1] ?? '') ? `${block} ` : '';
      if (!leadIn) items.push(heading + block);
    }
  }
  return items;
}

const distinct = (pieces: string[]): string[] => [...new Set(pieces.map((piece) => piece.trim()).filter(Boolean))];

/** What lies between lines of `§`, if the text has any. */
export function sectionEntries(text: string): string[] | null {
  return DELIMITER.test(text) ? distinct(text.split(DELIMITER)) : null;
}

/** The entries in a memory file's decoded text: what lies between lines of `§`, or the items of a hand-written list. */
export function parseEntries(text: string): string[] {
  return sectionEntries(text) ?? distinct(listItems(text) ?? [text]);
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
