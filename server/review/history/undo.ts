import { MemdeskError } from '../../../shared/errors.ts';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import type { UndoRequest } from '../../../shared/schemas/history.ts';
import { redactSecrets } from '../../../shared/text/secrets.ts';
import { plural } from '../../../shared/text/text.ts';
import { indexFacts } from '../../recall/search/indexer.ts';
import { digest } from '../../store/ids.ts';
import {
  addNotes,
  contentsOf,
  getEntry,
  type StoredEntry,
  setComplete,
  setTitle,
  setUndoneBy,
} from '../../store/ledger/history.ts';
import { editsInReverse, Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import type { Actor } from '../draft.ts';
import { removeImportedMessages } from '../import/undo-messages.ts';
import { reopeningObsolete } from '../proposals/queue.ts';
import { record } from '../record.ts';
import { CONTAINERS, revert } from './revert.ts';
import { type Held, type Reverted, revertEdits } from './revert-entry.ts';
import { revertLines } from './revert-lines.ts';
import { splitLaterWork } from './split-merge.ts';
import { namingFact } from './undo-conflicts.ts';
import { requireEntry } from './views.ts';

export type UndoOptions = UndoRequest;

const MOST_REPORTED = 50;

/** Rolls back an attempt that reverted what it should not have. */
class Overreach extends Error {
  constructor(readonly toHold: Held) {
    super('An undo cannot be part of another write, because it may have to start again');
  }
}

/** Puts back the rows that an entry wrote, as a new entry, and returns that one's id. */
export function undo(store: Store, id: string, actor: Actor, options: UndoOptions = {}): string {
  const entry = requireEntry(store, id);
  return reopeningObsolete(store, entry.created_at, () => undoAllBut(store, entry, new Map(), actor, options));
}

function undoAllBut(store: Store, entry: StoredEntry, held: Held, actor: Actor, options: UndoOptions): string {
  const { id, kind } = entry;
  const run = (): string => {
    const journal = store.write(() => unfinishedUndo(store, entry) ?? revertEntry(store, id, held, actor, options));
    const keptMessages = kind === 'import' ? removeImportedMessages(store, id) : 0;
    store.write(() => removeContainers(journal, id, keptMessages));
    return journal.historyId;
  };
  try {
    // An import can be too large for one transaction. If its undo is cut off, undoing it again completes it.
    return kind === 'import' ? run() : store.write(run);
  } catch (error) {
    if (!(error instanceof Overreach) || store.isWriting) throw error;
    return undoAllBut(store, entry, new Map([...held, ...error.toHold]), actor, options);
  }
}

function unfinishedUndo(store: Store, { undone_by }: StoredEntry): Journal | null {
  return undone_by && getEntry(store, undone_by)?.incomplete ? new Journal(store, undone_by) : null;
}

function requireUndoable(store: Store, id: string): StoredEntry {
  const entry = requireEntry(store, id);
  if (entry.kind === 'rejection')
    throw new MemdeskError('conflict', `${id} is a rejection, which wrote nothing. "Review again" takes it back.`);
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

function revertEntry(store: Store, id: string, held: Held, actor: Actor, options: UndoOptions): Journal {
  const entry = requireUndoable(store, id);
  const title = undoTitle(entry);
  const journal = record(store, {
    kind: 'undo',
    title,
    ...actor,
    reason: redactSecrets(options.reason?.trim() ?? ''),
    undoes: id,
    peers: contentsOf(store, id).peers,
    incomplete: true,
  });

  const reverted = revertEdits(journal, entry, held);
  if (reverted.toHold.size > 0) throw new Overreach(reverted.toHold);
  const left = settleConflicts(journal, id, reverted, options);

  const notes = left.slice(0, MOST_REPORTED).map(({ message }) => `${message} It was left as it is.`);
  if (left.length > notes.length)
    notes.push(`So ${left.length - notes.length > 1 ? 'were' : 'was'} ${left.length - notes.length} more.`);
  if (left.length > 0) setTitle(store, journal.historyId, title.replace(/^(\w+):/, '$1 in part:'));
  addNotes(store, journal.historyId, [...notes, ...splitLaterWork(journal, entry, reverted.attributions)]);
  markUndone(store, entry, journal.historyId);
  return journal;
}

/** Goes past the conflicts in the way that was asked for, if they are those that were seen. Returns what is left as it is. */
function settleConflicts(journal: Journal, id: string, reverted: Reverted, options: UndoOptions): Conflict[] {
  const { obstacles, hasRest } = reverted;
  const conflicts = obstacles.map(({ edit, conflict }) => namingFact(edit, conflict));
  const seen = digest(id, JSON.stringify(conflicts));
  if (options.seen !== undefined && options.seen !== seen) throw refusal(id, conflicts, hasRest, seen, true);

  const left = obstacles.filter(
    ({ edit, conflict }) => !(options.by_line && conflict.by_line && revertLines(journal, edit)),
  );
  if (left.length === 0 || options.skip_conflicts) return left.map(({ conflict }) => conflict);
  const named = left.map(({ edit, conflict }) => namingFact(edit, conflict));
  throw refusal(id, named, hasRest || left.length < conflicts.length, seen, false);
}

function refusal(id: string, conflicts: Conflict[], has_rest: boolean, seen: string, hasMoved: boolean): MemdeskError {
  if (conflicts.length === 0) {
    const message = `The conflict that was shown has gone, so nothing was undone. Undo ${id} again to take back all of it.`;
    return new MemdeskError('conflict', message, { conflicts });
  }
  // Cards come first, since one may be rewritten, and that must be seen.
  const reported = conflicts
    .toSorted((a, b) => Number(!a.by_line) - Number(!b.by_line))
    .filter(({ by_line }, index) => by_line || index < MOST_REPORTED);
  const ways = [
    ...(reported.some(({ by_line }) => by_line) ? ['undo the card line by line'] : []),
    ...(has_rest ? ['undo only the rest'] : []),
  ];
  const otherwise = ways.join(', or ') || 'make the change by hand';
  const cause = hasMoved
    ? `What ${id} wrote has changed again since the conflict was shown`
    : `Later work changed ${plural(conflicts.length, 'thing')} that ${id} wrote`;
  const message = `${cause}, so nothing was undone. Undo the later work first, or ${otherwise}.`;
  return new MemdeskError('conflict', message, { conflicts: reported, has_rest, seen });
}

/** A second try at the peers and sessions that the entry added, now that its messages have gone or moved. */
function removeContainers(journal: Journal, id: string, keptMessages: number): void {
  const { store, historyId } = journal;
  const kept = { messages: keptMessages, sessions: 0, peers: 0 };
  for (const edit of editsInReverse(store, id, CONTAINERS)) {
    const isKept = edit.before === null && revert(journal, edit) !== 'done';
    if (isKept && (edit.table === 'sessions' || edit.table === 'peers')) kept[edit.table] += 1;
  }
  const counts = Object.entries(kept).flatMap(([table, count]) =>
    count > 0 ? [plural(count, table.slice(0, -1))] : [],
  );
  const note = counts.length > 0 ? [`Kept ${counts.join(', ')}, because later rows refer to them.`] : [];
  addNotes(store, historyId, note);
  setComplete(store, historyId);
  indexFacts(store);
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
