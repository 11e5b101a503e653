import { kindOf } from '../../../shared/changes/table.ts';
import type { Store } from '../../store/store.ts';
import { citedMessageIds } from '../../store/tables/citations.ts';
import { countImportedMessages, eraseMessages, importedMessageIds } from '../../store/tables/imports.ts';
import { waitingChanges } from '../proposals/queue.ts';

const MESSAGES_AT_ONCE = 2_000;

/** Removes an import's messages, a transaction for each batch, except those that are cited. Returns how many stay. */
export function removeImportedMessages(store: Store, historyId: string): number {
  const cited = new Set([
    ...citedMessageIds(store),
    ...waitingChanges(store).flatMap(({ change }) => kindOf(change).cites(change) ?? []),
  ]);
  for (let after = 0; ; ) {
    const ids = importedMessageIds(store, historyId, after, MESSAGES_AT_ONCE);
    if (ids.length === 0) return countImportedMessages(store, historyId);
    store.write(() =>
      eraseMessages(
        store,
        ids.filter((id) => !cited.has(id)),
      ),
    );
    after = ids.at(-1) ?? after;
  }
}
