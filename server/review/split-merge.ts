import type { Edit, Journal } from '../store/journal.ts';
import { messagesSentThrough } from '../store/messages.ts';
import { getAlias } from '../store/peers.ts';
import { getRow } from '../store/rows.ts';

/**
 * After a merge or an alias move is undone, gives each message that arrived in between to the peer
 * whose alias sent it. Returns how many moved. A message with no known alias stays where it is.
 */
export function returnLaterMessages(journal: Journal, reverted: readonly Edit[], afterMessageId: number): number {
  const { store } = journal;
  let moved = 0;
  for (const { table, key, after } of reverted) {
    const alias = table === 'peer_aliases' ? getAlias(store, String(key[0])) : undefined;
    if (!alias || !after || alias.peer_id === after.peer_id) continue;
    for (const message of messagesSentThrough(store, [alias.alias], afterMessageId)) {
      if (message.peer_id !== after.peer_id) continue;
      journal.repointOne('messages', [message.id], { peer_id: message.peer_id }, { peer_id: alias.peer_id });
      moved += 1;
      if (getRow(store, 'session_peers', [message.session_id, alias.peer_id])) continue;
      const role = message.role === 'assistant' ? 'assistant' : 'participant';
      journal.insert('session_peers', {
        session_id: message.session_id,
        peer_id: alias.peer_id,
        role,
        joined_at: message.created_at,
      });
    }
  }
  return moved;
}
