import { getEntry } from '../../store/ledger/history.ts';
import type { Store } from '../../store/store.ts';
import { getMemo, setMemo } from '../../store/tables/memos.ts';
import { getAlias, peerExists } from '../../store/tables/peers.ts';
import type { Actor } from '../draft.ts';
import { editDraft } from '../edits-in-place.ts';
import { submit } from '../submit.ts';
import { isOwnerOrLocal } from './accounts.ts';

/** The memo that names the history entry of the latest takeover. */
const TAKEOVER = 'user alias taken over';
const REASON = 'An owner has turned up, and "user" was only whoever wrote first.';

/** Gives the alias `user` to this peer if they are an owner and its holder is not. Call it inside a write. */
export function takeOverUserAlias(store: Store, peerId: string, agent: Actor): void {
  const held = getAlias(store, 'user');
  if (held?.source !== 'builtin' || !isOwnerOrLocal(store, peerId) || isOwnerOrLocal(store, held.peer_id)) return;
  // A move from a missing peer is a conflict, which would cost the turn. And an undo has to outlast the next turn.
  if (!peerExists(store, held.peer_id) || getEntry(store, getMemo<string>(store, TAKEOVER) ?? '')?.undone_by) return;
  const { alias, peer_id: from_peer_id, source, confidence, verified } = held;
  const move = { alias, from_peer_id, to_peer_id: peerId, source, confidence, verified: Boolean(verified) };
  const { history_id } = submit(store, editDraft([{ op: 'move_alias', ...move }], REASON), agent, 'apply');
  setMemo(store, TAKEOVER, history_id);
}
