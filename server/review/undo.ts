import { type Conflict, MemdeskError } from '../../shared/errors.ts';
import { plural } from '../../shared/text.ts';
import { indexFacts } from '../recall/indexer.ts';
import { contentsOf, getEntry, insertEntry, type StoredEntry, setNotes, setUndoneBy } from '../store/history.ts';
import { type Edit, editsInReverse, isRepointing, Journal } from '../store/journal.ts';
import { nameOf } from '../store/peers.ts';
import { getRow } from '../store/rows.ts';
import type { Store } from '../store/store.ts';
import { describeEdit } from './diff.ts';
import type { Actor } from './draft.ts';
import { requireEntry } from './history-views.ts';
import { closeObsolete } from './queue.ts';
import { revert } from './revert.ts';
import { keepNeededMemberships, returnLaterMessages } from './split-merge.ts';

export interface UndoOptions {
  reason?: string | undefined;
  /** Undo the rest, and leave whatever later work has changed. */
  skip_conflicts?: boolean | undefined;
}

const MOST_REPORTED = 50;

/** Puts back the rows that an entry wrote, as a new entry, and returns that one's id. */
export function undo(store: Store, id: string, actor: Actor, { reason, skip_conflicts }: UndoOptions = {}): string {
  const undoId = store.write(() => {
    const entry = requireEntry(store, id);
    if (entry.undone_by) {
      throw new MemdeskError(
        'conflict',
        `${id} was already undone by ${entry.undone_by}. Undo that entry to bring it back.`,
      );
    }
    const { peers, lastMessageId } = contentsOf(store, id);
    const newEntry = {
      kind: 'undo' as const,
      title: undoTitle(entry),
      ...actor,
      reason: reason?.trim() ?? null,
      undoes: id,
    };
    const journal = new Journal(store, insertEntry(store, { ...newEntry, peers, changes: [] }));

    const { conflicts, notes } = revertEntry(journal, id, lastMessageId);
    if (conflicts.length > 0 && !skip_conflicts) {
      const message = `Later work changed ${plural(conflicts.length, 'thing')} that ${id} wrote, so nothing was undone. Undo the later work first, or undo only the rest.`;
      throw new MemdeskError('conflict', message, { conflicts: conflicts.slice(0, MOST_REPORTED) });
    }
    const skipped = conflicts.map(({ message }) => `${message} It was left as it is.`);
    setNotes(store, journal.historyId, [...notes, ...skipped].slice(0, MOST_REPORTED));
    markUndone(store, entry, journal.historyId);
    indexFacts(store);
    return journal.historyId;
  });
  closeObsolete(store);
  return undoId;
}

function revertEntry(journal: Journal, id: string, lastMessageId: number): { conflicts: Conflict[]; notes: string[] } {
  const { store } = journal;
  const conflicts: Conflict[] = [];
  const identityEdits: Edit[] = [];
  const keptPeers: Edit[] = [];
  for (const edit of editsInReverse(store, id)) {
    const reversal = revert(journal, edit);
    if (reversal === 'moved') conflicts.push(describeConflict(store, edit));
    else if (reversal === 'kept') keptPeers.push(edit);
    else if (edit.table === 'peer_aliases' || edit.table === 'session_peers') identityEdits.push(edit);
  }

  const returned = returnLaterMessages(journal, identityEdits, lastMessageId);
  keepNeededMemberships(journal, identityEdits, lastMessageId);
  const notes = keptPeers
    .filter((edit) => revert(journal, edit) === 'kept')
    .map(
      ({ key }) => `${nameOf(store, String(key[0]))} was kept, because later messages or memories refer to that peer.`,
    );
  if (returned > 0)
    notes.push(`${plural(returned, 'later message')} went with the alias that sent ${returned === 1 ? 'it' : 'them'}.`);
  return { conflicts, notes };
}

function describeConflict(store: Store, edit: Edit): Conflict {
  const name = (peerId: string): string => nameOf(store, peerId);
  const written = describeEdit(edit, name);
  const current = getRow(store, edit.table, edit.key) ?? null;
  const since = isRepointing(edit) ? null : describeEdit({ ...edit, before: edit.after, after: current }, name);
  if (since && (edit.after || current))
    return { message: `${since.label} since.`, was: since.before, now: since.after };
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
