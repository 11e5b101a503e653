import { join } from 'node:path';
import type { Encodings } from '../../importers/encodings.ts';
import { MEMORY_FILES, parseEntries, readMemoryFile } from '../../importers/hermes/entries.ts';
import { termsOf } from '../../recall/text/analyse.ts';

// The incumbent is the memory that Hermes has without Memdesk: its USER.md and MEMORY.md.

export function incumbentEntries(home: string, encodings: Encodings): string[] {
  return MEMORY_FILES.flatMap((file) => parseEntries(readMemoryFile(join(home, 'memories', file), encodings) ?? ''));
}

/** The entries that share a term with the query. */
export function matchingEntries(entries: readonly string[], query: string): string[] {
  const asked = new Set(termsOf(query));
  return [...new Set(entries)].filter((entry) => termsOf(entry).some((term) => asked.has(term)));
}
