import type { ProposalSummary, Seen } from '../../shared/schemas/proposals.ts';
import type { Store } from '../store/store.ts';

type Shown = Pick<ProposalSummary, 'id' | 'status' | 'revision' | 'flag_count'>;

/** How many flags the server showed on each waiting proposal. It stands in for an approval that names only a revision. */
export class ShownFlags {
  private readonly byStore = new WeakMap<Store, Map<string, Seen>>();

  note(store: Store, proposals: readonly Shown[]): void {
    const shown = this.byStore.get(store) ?? new Map<string, Seen>();
    this.byStore.set(store, shown);
    for (const { id, status, revision, flag_count } of proposals) {
      if (status === 'pending') shown.set(id, { revision, flag_count });
      else shown.delete(id);
    }
  }

  complete(store: Store, id: string, seen: Seen): Seen {
    const shown = this.byStore.get(store)?.get(id);
    return shown?.revision === seen.revision ? { ...shown, ...seen } : seen;
  }
}
