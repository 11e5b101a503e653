import type { Conflict } from '../../../shared/schemas/errors.ts';
import type { StoredEntry } from '../../store/ledger/history.ts';
import { editsInReverse, isRepointing, type Journal, type RowWrite } from '../../store/ledger/journal.ts';
import type { Address } from '../../store/ledger/references.ts';
import { getRow, type Table } from '../../store/rows.ts';
import { describeEdit, VALIDITY_TABLES } from './diff.ts';
import { CONTAINERS, revert } from './revert.ts';
import { identityTest, movedConflict, outcomeConflict } from './undo-conflicts.ts';

/** Edits that must be left as they are, by their place in the entry. One with no conflict only follows another. */
export type Held = ReadonlyMap<number, Conflict | null>;

export interface Obstacle {
  edit: RowWrite;
  conflict: Conflict;
}

export interface Reverted {
  obstacles: Obstacle[];
  /** Whether anything that a person would see was clear of them. */
  hasRest: boolean;
  /** The reverted edits of aliases and messages, which say whose the later ones are. */
  attributions: RowWrite[];
  /** Edits that should not have been reverted after all. If there are any, the attempt has to be rolled back. */
  toHold: Held;
}

/** What the base tables have no column for. Such a row comes and goes with the one that its key begins with. */
const PART_OF: Partial<Record<Table, Table>> = {
  desk_fact_notes: 'facts',
  desk_fact_dates: 'facts',
  desk_pins: 'facts',
  desk_received: 'facts',
  desk_received_validity: 'facts',
  desk_summary_observers: 'summaries',
};

const rowId = ({ table, key }: Address): string => JSON.stringify([table, ...key]);

/** Reverts an entry's edits, last first, but for those that are held or that later work has changed. */
export function revertEdits(journal: Journal, entry: StoredEntry, held: Held): Reverted {
  const { store } = journal;
  const identityConflict = identityTest(store, entry);
  const obstacles = new Map<string, Obstacle>();
  const reverted = new Map<number, RowWrite>();
  const attributions: RowWrite[] = [];
  let hasRest = entry.kind === 'import';
  let place = 0;
  for (const edit of editsInReverse(store, entry.id)) {
    place += 1;
    if (held.get(place) === null) continue;
    const later = edit.table === 'cards' ? obstacles.get(rowId(edit)) : undefined;
    if (later) {
      // Two writes of one card are one conflict, so that the lines that it shows are those that would be written.
      const both = { ...later.edit, before: edit.before };
      obstacles.set(rowId(edit), { edit: both, conflict: movedConflict(store, both) });
      continue;
    }
    const conflict =
      held.get(place) ?? identityConflict(edit) ?? (revert(journal, edit) === 'moved' && movedConflict(store, edit));
    if (conflict) {
      obstacles.set(rowId(edit), { edit, conflict });
      continue;
    }
    hasRest ||= describeEdit(store, edit, String) !== null;
    if (edit.table === 'peer_aliases' || edit.table === 'messages') attributions.push(edit);
    // Foreign keys look after messages and containers.
    if (edit.table !== 'messages' && !CONTAINERS.includes(edit.table)) reverted.set(place, edit);
  }

  // Only now, because a row may be in the way until a further edit of the entry has been reverted too.
  const toHold = new Map<number, Conflict | null>();
  const judged = new Set<string>();
  // A date or a pin may be in the way although its fact is not, so those are judged too, after the facts.
  const onlyFollows = ({ table, key }: RowWrite): boolean => {
    if (!VALIDITY_TABLES.includes(table)) return table === 'desk_windows' || table in PART_OF;
    const fact = rowId({ table: 'facts', key: key.slice(0, 1) });
    return judged.has(fact) || obstacles.has(fact);
  };
  const rank = ([, { table }]: [number, RowWrite]): number => Number(VALIDITY_TABLES.includes(table));
  for (const [index, edit] of [...reverted].toReversed().sort((a, b) => rank(a) - rank(b))) {
    if (judged.has(rowId(edit))) continue;
    const conflict = onlyFollows(edit) ? null : outcomeConflict(store, entry, edit);
    if (conflict) judged.add(rowId(edit));
    if (conflict || isPartedFromOwner(journal, edit, obstacles)) toHold.set(index, conflict);
  }
  return { obstacles: [...obstacles.values()], hasRest, attributions, toHold };
}

function isPartedFromOwner({ store }: Journal, edit: RowWrite, obstacles: ReadonlyMap<string, Obstacle>): boolean {
  const table = PART_OF[edit.table];
  if (!table || isRepointing(edit)) return false;
  const key = edit.key.slice(0, 1);
  return obstacles.has(rowId({ table, key })) || (edit.after === null && !getRow(store, table, key));
}
