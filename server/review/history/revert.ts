import { codeOf } from '../../store/connection/failures.ts';
import { isRepointing, type Journal, type RowWrite } from '../../store/ledger/journal.ts';
import { hasDependants } from '../../store/ledger/references.ts';
import { getRow, type Row, type Table } from '../../store/rows.ts';

/** `kept`: later rows need it. `moved`: later work changed the same thing. */
export type Reversal = 'done' | 'kept' | 'moved';

/** Tables whose rows stay, with no conflict, for as long as anything needs them. Deleting one would cascade. */
export const CONTAINERS: readonly Table[] = ['profiles', 'sessions', 'session_peers', 'peers'];

/** These only say when a row was written, so a difference in one is no conflict. Any other time is data. */
const WRITE_TIMES: ReadonlySet<string> = new Set(['created_at', 'updated_at', 'joined_at', 'answered_at']);

function agrees(row: Row, expected: Row, columns: string[]): boolean {
  return columns.every((column) => WRITE_TIMES.has(column) || row[column] === expected[column]);
}

/** Puts one row back as it was, unless later work has touched what the edit changed. */
export function revert(journal: Journal, edit: RowWrite): Reversal {
  try {
    return revertRow(journal, edit);
  } catch (error) {
    // The row would point at a peer or session that has gone since.
    if (codeOf(error) === 'SQLITE_CONSTRAINT_FOREIGNKEY') return 'moved';
    throw error;
  }
}

function revertRow(journal: Journal, edit: RowWrite): Reversal {
  const { table, key, before, after } = edit;
  const current = getRow(journal.store, table, key);

  if (before && after) {
    if (!current) return 'moved';
    const changed = Object.keys(after).filter((column) => after[column] !== before[column]);
    if (!agrees(current, after, changed)) return agrees(current, before, changed) ? 'done' : 'moved';
    if (isRepointing(edit)) journal.repointOne(table, key, after, before);
    else if (changed.length > 0)
      journal.update(table, key, Object.fromEntries(changed.map((column) => [column, before[column] ?? null])));
    return 'done';
  }

  if (after) {
    if (!current) return 'done';
    if (CONTAINERS.includes(table) && hasDependants(journal.store, edit)) return 'kept';
    if (!agrees(current, after, Object.keys(after))) return 'moved';
    journal.remove(table, key);
    return 'done';
  }

  if (!before) return 'done';
  if (!current) journal.insert(table, before);
  // An agent may have made the peer or the membership again; the rows that come back only need it to exist.
  else if (table !== 'peers' && table !== 'session_peers' && !agrees(current, before, Object.keys(before)))
    return 'moved';
  return 'done';
}
