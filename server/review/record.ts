import { insertEntry, type NewEntry } from '../store/ledger/history.ts';
import { Journal } from '../store/ledger/journal.ts';
import type { Store } from '../store/store.ts';

/** Opens a history entry. What is written through the journal belongs to it, and is what an undo puts back. */
export function record(store: Store, entry: NewEntry): Journal {
  if (!store.isWriting) throw new Error('A history entry must be opened in the transaction that writes its rows');
  return new Journal(store, insertEntry(store, entry));
}
