import { addedNames, type Change } from '../../../shared/changes/changes.ts';
import type { ContextEffect } from '../../../shared/schemas/proposals.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { basisOfContext, buildContext } from '../../recall/context/context.ts';
import { cached } from '../../store/cached.ts';
import { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { getPeer } from '../../store/tables/peers.ts';
import { planChanges, runWrites } from '../apply.ts';
import { rulesFor } from '../ops/table.ts';

const MOST_PAIRS = 50;

/** The pairs that the changes concern, without any whose peer an accepted merge removes. */
function pairsOf(store: Store, changes: readonly Change[], accepted: readonly Change[]): Pair[] {
  const merged = new Set(accepted.flatMap((change) => (change.op === 'merge_peers' ? [change.from_peer_id] : [])));
  const added = addedNames(accepted);
  const remains = (id: string): boolean => !merged.has(id) && (added.has(id) || getPeer(store, id) !== undefined);
  const pairs = changes.flatMap((change) => rulesFor(change).pairs(store, change));
  return [...new Map(pairs.map((pair) => [JSON.stringify(pair), pair])).values()]
    .filter((pair) => remains(pair.subject_peer_id) && remains(pair.observer_peer_id))
    .slice(0, MOST_PAIRS);
}

/** Runs `write`, and returns the context of each pair that `changes` concern from before and after it. */
export function observeContext(
  store: Store,
  changes: readonly Change[],
  accepted: readonly Change[],
  write: () => void,
): ContextEffect[] {
  const effects = pairsOf(store, changes, accepted).map((pair) => ({
    ...pair,
    before:
      getPeer(store, pair.subject_peer_id) && getPeer(store, pair.observer_peer_id)
        ? buildContext(store, pair).text
        : '',
  }));
  write();
  return effects.map((effect) => ({ ...effect, after: buildContext(store, effect).text }));
}

const rehearsed = cached(
  'memory changes',
  (store, changes: readonly Change[], accepted: readonly Change[], _basis: string) => {
    const rehearse = (): void => runWrites(new Journal(store, 'rehearsal', true), planChanges(store, accepted).writes);
    return store.writeIfFree(() => observeContext(store, changes, accepted, rehearse), 'rehearse');
  },
);

/**
 * What approval would do to the prompt, found by doing the real writes and rolling them back.
 * It never waits: the result is `undefined` if the store is read-only or another process has the lock.
 */
export function previewContext(
  store: Store,
  changes: readonly Change[],
  accepted: readonly Change[],
): ContextEffect[] | undefined {
  return rehearsed(store, changes, accepted, basisOfContext(store));
}
