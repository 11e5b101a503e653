import { addedNames, type Change } from '../../shared/changes/changes.ts';
import { kindOf, peersOf } from '../../shared/changes/table.ts';
import type { Conflict } from '../../shared/schemas/errors.ts';
import { quoted } from '../../shared/text/text.ts';
import type { Store } from '../store/store.ts';
import { peerExists, resolvePeer } from '../store/tables/peers.ts';
import type { Batch, Write } from './ops/rules.ts';
import { rulesFor } from './ops/table.ts';

/** How a change stands against the store right now. */
export interface Assessment {
  /** `null` if the store already says this. */
  write: Write | null;
  conflict: Conflict | null;
}

export function upToDate(store: Store, change: Change): Change {
  return rulesFor(change).upToDate(store, change);
}

export function batchOf(changes: readonly Change[]): Batch {
  return {
    retiredFactIds: new Set(changes.flatMap((change) => kindOf(change).retires(change))),
    addedPeerIds: new Set(addedNames(changes).keys()),
    addedShares: new Set(changes.flatMap((change) => (change.op === 'add_team' ? change.share : []))),
  };
}

/** `null` if the store already says this. */
export function writeOf(store: Store, change: Change, batch: Batch): Write | null {
  const own = kindOf(change).retires(change);
  const whole = own.every((id) => batch.retiredFactIds.has(id)) ? batch : batchOf([change]);
  return rulesFor(change).plan(store, change, whole);
}

export function assess(store: Store, change: Change, batch: Batch): Assessment {
  const write = writeOf(store, change, batch);
  const conflict = write && (missingPeer(store, change, batch) ?? rulesFor(change).conflict(store, change, batch));
  return { write, conflict };
}

function missingPeer(store: Store, change: Change, { addedPeerIds }: Batch): Conflict | null {
  if (change.op === 'add_peer') return null;
  const isComing = (peerId: string): boolean => addedPeerIds.has(peerId) && !resolvePeer(store, peerId);
  const id = peersOf(change).find((peerId) => !peerExists(store, peerId) && !isComing(peerId));
  if (id === undefined) return null;
  const heir = resolvePeer(store, id);
  const absence =
    change.op === 'receive_fact' ? 'is not in the store, and no accepted change adds it' : 'is no longer in the store';
  const fate = heir ? `has been merged into ${heir.display_name}` : absence;
  return { message: `The peer ${quoted(id)} ${fate}.`, was: [id], now: heir ? [heir.id] : [] };
}

/** The same intent against the store as it is now, following merged peers, or `null` if nothing is left of it. */
export function rebased(store: Store, change: Change): Change | null {
  if (peersOf(change).some((id) => !resolvePeer(store, id))) return null;
  const heirs = Object.entries(kindOf(change).peers(change)).map(
    ([field, id]) => [field, id === null ? null : resolvePeer(store, id)?.id] as const,
  );
  const followed: Change = { ...change, ...Object.fromEntries(heirs) };
  return rulesFor(followed).rebase(store, followed);
}
