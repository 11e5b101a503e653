import { plural } from '../../shared/text/text.ts';
import { finishForgetting } from '../review/forget/forget.ts';
import { dropDamagedDates, dropDanglingEvidence, mendJson, salvage } from '../review/mend.ts';
import { type DamagedCell, damagedJson } from '../store/data-tables.ts';
import { danglingEvidence, orphanCounts, unfinishedEntries } from '../store/safekeeping/health.ts';
import { isScrubDue } from '../store/safekeeping/scrub.ts';
import type { Store } from '../store/store.ts';
import { damagedDates } from '../store/tables/validity.ts';
import { type Problem, type Repair, RUN_FIX } from './problem.ts';

const UNDOABLE = 'History keeps the row as it was.';
const FROM_BACKUP = 'Correct it with a SQLite client, or go back to a backup with "memdesk restore FILE".';

export function checkReferences(store: Store): Problem[] {
  return orphanCounts(store).map(({ table, parent, rows }) => ({
    problem: `${table} has ${plural(rows, 'row')} whose entry in ${parent} is missing.`,
    fix: FROM_BACKUP,
  }));
}

export function checkEvidence(store: Store): Problem[] {
  const repair: Repair = async (writer) => dropDanglingEvidence(await writer());
  return danglingEvidence(store).map(({ fact_id, message_id }) => ({
    problem: `Fact ${fact_id} cites message ${message_id}, which is not in the store.`,
    fix: `${RUN_FIX} to drop the citation. ${UNDOABLE}`,
    repair,
  }));
}

export function checkDates(store: Store): Problem[] {
  const repair: Repair = async (writer) => dropDamagedDates(await writer());
  return damagedDates(store).map(({ fact_id, side }) => ({
    problem: `The ${side === 'valid_from' ? 'start' : 'end'} of fact ${fact_id} is not a date, so it is ignored.`,
    fix: `${RUN_FIX} to drop it, or give the fact its date again. ${UNDOABLE}`,
    repair,
  }));
}

function manualFix({ table }: DamagedCell): string {
  if (table === 'cards') return 'Write the card again with "memdesk card replace". "memdesk export" shows its text.';
  return table === 'desk_settings' ? 'Set it again with "memdesk config set".' : FROM_BACKUP;
}

export function checkJson(store: Store): Problem[] {
  const repair: Repair = async (writer) => mendJson(await writer());
  return damagedJson(store).map((cell) => ({
    problem: `${cell.table}.${cell.column} is damaged in the row ${JSON.stringify(cell.key)}.`,
    ...(salvage(cell) ? { fix: `${RUN_FIX} to keep what can be read. ${UNDOABLE}`, repair } : { fix: manualFix(cell) }),
  }));
}

/** Only a warning: the store is sound, and the import may still be running. */
export function checkImports(store: Store): Problem[] {
  return unfinishedEntries(store).map(({ id, undoes }) => ({
    problem: undoes ? `The undo of the import ${undoes} has not finished.` : `The import ${id} has not finished.`,
    fix: undoes
      ? `Run "memdesk undo ${undoes}" again.`
      : `Unless it is still running, run the same import again, or take it back with "memdesk undo ${id}".`,
    warning: true,
  }));
}

export function checkForget(store: Store): Problem[] {
  if (!isScrubDue(store)) return [];
  return [
    {
      problem: 'A forget has not finished, so the bytes of what it erased may still be in the file.',
      fix: `${RUN_FIX} to clear them. If what you named is still in the store, forget it again instead.`,
      repair: async (writer) => finishForgetting(await writer()),
    },
  ];
}
