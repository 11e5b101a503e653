import type { Conflict } from '../../shared/error-schemas.ts';
import { MemdeskError } from '../../shared/errors.ts';
import { plural } from '../../shared/text.ts';
import { indexFacts } from '../recall/indexer.ts';
import {
  contentsOf,
  getEntry,
  insertEntry,
  type StoredEntry,
  setIncomplete,
  setNotes,
  setUndoneBy,
} from '../store/history.ts';
import { type Edit, editsInReverse, isRepointing, Journal } from '../store/journal.ts';
import { nameOf } from '../store/peers.ts';
import { getRow, type Table } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { describeEdit } from './diff.ts';
import type { Actor } from './draft.ts';
import { requireEntry } from './history-views.ts';
import { removeImportedMessages } from './import/undo-messages.ts';
import { closeObsolete } from './queue.ts';
import { revert } from './revert.ts';
import { linesWithout, revertLines } from './revert-lines.ts';
import { returnLaterMessages } from './split-merge.ts';

export interface UndoOptions {
  reason?: string | undefined;
  /** Undo the rest, and leave whatever later work has changed. */
  skip_conflicts?: boolean | undefined;
  /** Of a card that later work has changed, take back only the entry's own lines. */
  by_line?: boolean | undefined;
}

const MOST_REPORTED = 50;
/** Tables whose rows can go only once nothing else needs them. */
const CONTAINERS: readonly Table[] = ['profiles', 'sessions', 'session_peers', 'peers'];

/** Puts back the rows that an entry wrote, as a new entry, and returns that one's id. */
export function undo(store: Store, id: string, actor: Actor, options: UndoOptions = {}): string {
  const entry = requireEntry(store, id);
  const run = (): string => {
    const journal = store.write(() => unfinishedUndo(store, entry) ?? revertEntry(store, id, actor, options));
    const keptMessages = entry.kind === 'import' ? removeImportedMessages(store, id) : 0;
    store.write(() => removeContainers(journal, id, keptMessages));
    return journal.historyId;
  };
  // An import can be too large for one transaction. If its undo is cut off, undoing it again completes it.
  const undoId = entry.kind === 'import' ? run() : store.write(run);
  closeObsolete(store);
  return undoId;
}

function unfinishedUndo(store: Store, { undone_by }: StoredEntry): Journal | null {
  return undone_by && getEntry(store, undone_by)?.incomplete ? new Journal(store, undone_by) : null;
}

function requireUndoable(store: Store, id: string): StoredEntry {
  const entry = requireEntry(store, id);
  if (entry.undone_by) throw new MemdeskError('conflict', `${id} was already undone by ${entry.undone_by}.`);
  if (entry.kind === 'forget' || entry.erased) {
    const what = entry.erased ? `Some of what ${id} wrote has been forgotten` : 'What is forgotten is gone';
    throw new MemdeskError('conflict', `${what}, so ${id} cannot be undone. Make the change by hand instead.`);
  }
  if (entry.undoes && getEntry(store, entry.undoes)?.kind === 'import') {
    throw new MemdeskError(
      'conflict',
      `${id} removed an import, and history does not keep its messages. Run the import again.`,
    );
  }
  return entry;
}

function revertEntry(store: Store, id: string, actor: Actor, options: UndoOptions): Journal {
  const { reason, skip_conflicts, by_line } = options;
  const entry = requireUndoable(store, id);
  const { peers, lastMessageId } = contentsOf(store, id);
  const newEntry = {
    kind: 'undo' as const,
    title: undoTitle(entry),
    ...actor,
    reason: reason?.trim() ?? null,
    undoes: id,
  };
  const journal = new Journal(store, insertEntry(store, { ...newEntry, peers, changes: [] }));

  const conflicts: Conflict[] = [];
  const aliasEdits: Edit[] = [];
  let editCount = 0;
  for (const edit of editsInReverse(store, id)) {
    editCount += 1;
    const hasMoved = revert(journal, edit) === 'moved' && !(by_line && revertLines(journal, edit));
    if (hasMoved) conflicts.push(describeConflict(store, edit));
    else if (edit.table === 'peer_aliases') aliasEdits.push(edit);
  }
  if (conflicts.length > 0 && !skip_conflicts) throw refusal(id, conflicts, conflicts.length < editCount);

  const returned = returnLaterMessages(journal, aliasEdits, lastMessageId);
  const notes = conflicts.slice(0, MOST_REPORTED).map(({ message }) => `${message} It was left as it is.`);
  if (returned > 0)
    notes.push(`${plural(returned, 'later message')} went with the alias that sent ${returned === 1 ? 'it' : 'them'}.`);
  setNotes(store, journal.historyId, notes);
  setIncomplete(store, journal.historyId, true);
  markUndone(store, entry, journal.historyId);
  return journal;
}

function refusal(id: string, conflicts: Conflict[], has_rest: boolean): MemdeskError {
  const reported = conflicts.slice(0, MOST_REPORTED);
  const ways = [
    ...(reported.some(({ by_line }) => by_line) ? ['undo the card line by line'] : []),
    ...(has_rest ? ['undo only the rest'] : []),
  ];
  const otherwise = ways.join(', or ') || 'make the change by hand';
  const message = `Later work changed ${plural(conflicts.length, 'thing')} that ${id} wrote, so nothing was undone. Undo the later work first, or ${otherwise}.`;
  return new MemdeskError('conflict', message, { conflicts: reported, has_rest });
}

/** A second try at the peers and sessions that the entry added, now that its messages have gone or moved. */
function removeContainers(journal: Journal, id: string, keptMessages: number): void {
  const { store, historyId } = journal;
  const kept = { messages: keptMessages, sessions: 0, peers: 0 };
  for (const edit of editsInReverse(store, id, CONTAINERS)) {
    const isKept = edit.before === null && revert(journal, edit) === 'kept';
    if (isKept && (edit.table === 'sessions' || edit.table === 'peers')) kept[edit.table] += 1;
  }
  const counts = Object.entries(kept).flatMap(([table, count]) =>
    count > 0 ? [plural(count, table.slice(0, -1))] : [],
  );
  const note = counts.length > 0 ? [`Kept ${counts.join(', ')}, because later rows refer to them.`] : [];
  setNotes(store, historyId, [...requireEntry(store, historyId).notes, ...note]);
  setIncomplete(store, historyId, false);
  indexFacts(store);
}

function describeConflict(store: Store, edit: Edit): Conflict {
  const name = (peerId: string): string => nameOf(store, peerId);
  const written = describeEdit(edit, name);
  const current = getRow(store, edit.table, edit.key) ?? null;
  const since = isRepointing(edit) ? null : describeEdit({ ...edit, before: edit.after, after: current }, name);
  if (since && (edit.after || current)) {
    const by_line = linesWithout(store, edit);
    return { message: `${since.label} since.`, was: since.before, now: since.after, ...(by_line && { by_line }) };
  }
  return {
    message: `${written?.label ?? 'A row was written'}, and what it refers to has changed since.`,
    was: written?.after ?? [],
    now: [],
  };
}

function undoTitle({ kind, title }: StoredEntry): string {
  if (kind !== 'undo') return `Undo: ${title}`;
  return title.replace(/^(Undo|Redo)/, (verb) => (verb === 'Undo' ? 'Redo' : 'Undo'));
}

/** Undoing an undo puts its target back in effect, and so on down the chain. */
function markUndone(store: Store, entry: StoredEntry, undoId: string): void {
  let link: StoredEntry | undefined = entry;
  for (let isUndone = true; link; isUndone = !isUndone) {
    setUndoneBy(store, link.id, isUndone ? undoId : null);
    link = link.undoes ? getEntry(store, link.undoes) : undefined;
  }
}
