import { closeSync, openSync, readSync } from 'node:fs';
import { MemdeskError } from '../../../shared/errors.ts';
import type { GivenFile } from '../importer.ts';
import { isFile, reading } from './files.ts';

const SEE_HELP = '"memdesk import --help" lists what each importer reads.';
const SAVE_AS_TEXT = 'Save it as plain text.';

/** How each kind of file begins, what it is, and the importer that reads it or else the next step. */
const FORMATS: { start: RegExp; what: string; importer?: string; advice?: string }[] = [
  {
    start: /^AMOSENC1:/,
    what: 'an encrypted AgentMemoryOS bundle',
    advice: 'Write a plain one with "agent-memory sync export FILE".',
  },
  { start: /^\{\\rtf/, what: 'rich text', advice: SAVE_AS_TEXT },
  { start: /^<(?:!doctype html|html|\?xml)/i, what: 'HTML or XML', advice: SAVE_AS_TEXT },
  { start: /^\{\s*"schema":\s*"memdesk\.bundle\./, what: 'a Memdesk bundle', importer: 'bundle' },
  { start: /^\{.*"kind":\s*"bundle"/, what: 'an AgentMemoryOS bundle', importer: 'agent-memory-os' },
  { start: /^\{.*"(?:entityType|relationType)":/, what: "the MCP memory server's file", importer: 'mcp-memory' },
  { start: /^(?:\[\s*\{|\{[^]*?"results":\s*\[)[^]*?"memory":/, what: 'a list from Mem0', importer: 'mem0' },
];

const JSON_START = /^(?:\{\s*["}]|\[\s*(?:\{\s*"|\]\s*$))/;

const SQLITE = 'SQLite format 3\0';

/** Also one that is cut off inside its header. */
export function isDatabase(path: string): boolean {
  if (!isFile(path)) return false;
  return reading(path, () => {
    const [handle, start] = [openSync(path, 'r'), Buffer.alloc(SQLITE.length)];
    const length = readSync(handle, start);
    closeSync(handle);
    return length > 0 && SQLITE.startsWith(start.toString('latin1', 0, length));
  });
}

/** The text of a file, unless it is plainly not what this importer reads. */
export async function textFor(importer: string, file: GivenFile): Promise<string> {
  const refusal = (what: string, advice: string): MemdeskError =>
    new MemdeskError('invalid', `${file.name} is ${what}. ${advice}`);
  if (file.path && isDatabase(file.path)) throw refusal('a SQLite database', SEE_HELP);
  const text = await file.text();
  const head = text.trimStart().slice(0, 2_000);
  const format = FORMATS.find(({ start }) => start.test(head));
  if (format && format.importer !== importer)
    throw refusal(format.what, format.advice ?? `Import it with "memdesk import ${format.importer}".`);
  if (importer === 'markdown' && JSON_START.test(head)) throw refusal('JSON, not Markdown', SEE_HELP);
  if (importer !== 'markdown' && /^[^{[]/.test(head))
    throw refusal('not JSON', 'Check the file. For notes, use "memdesk import markdown".');
  return text;
}
