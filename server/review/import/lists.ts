import type { ImportLists, ImportTable } from '../../../shared/schemas/imports.ts';

/** Those of hermes-local-memory's plans, which have no teams. */
export function emptyLists(): ImportLists {
  return { peers: [], aliases: [], sessions: [], session_peers: [], messages: [], cards: [], facts: [], summaries: [] };
}

/** In the order in which they are written, so that a row finds what it refers to. */
export const IMPORT_TABLES = (Object.keys(emptyLists()) as ImportTable[]).toSpliced(2, 0, 'teams');
