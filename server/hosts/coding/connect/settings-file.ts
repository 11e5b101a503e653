import { existsSync, readFileSync } from 'node:fs';
import { MemdeskError, messageOf } from '../../../../shared/errors.ts';
import { decoderFor } from '../../../../shared/text/decode-text.ts';

export const SERVER_NAME = 'memdesk';

/** How a host starts the MCP server. */
export interface ServerEntry {
  command: string;
  args: string[];
}

/** All that Memdesk puts in a host's settings. */
export interface Wiring {
  server: ServerEntry;
  /** A line for the shell. */
  hook: string;
}

/** One thing that Memdesk keeps in one of a host's files. Each function refuses text that it cannot safely edit. */
export interface Part {
  path: string;
  isIn(text: string): boolean;
  /** With `null`, it is taken out. */
  edit(text: string, wiring: Wiring | null): string;
}

export interface ServerPart extends Part {
  /** The entry as it is, which a person may have written. */
  entryIn(text: string): Partial<ServerEntry> | undefined;
}

export function cannotEdit(path: string, cause: string): MemdeskError {
  return new MemdeskError('invalid', `${path} ${cause}, so nothing was changed. Mend the file, and try again.`);
}

/** With its own line ends. A missing file is an empty one. */
export function readSettings(path: string): string {
  try {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    return decoderFor(bytes, { file: path, option: null })(bytes, true);
  } catch (error) {
    throw cannotEdit(path, `cannot be read (${messageOf(error)})`);
  }
}
