import { MemdeskError } from '../../shared/errors.ts';
import type { ImportRow } from '../../shared/schemas/imports.ts';
import type { Pair } from '../../shared/schemas/rows.ts';
import { quoted } from '../../shared/text/text.ts';
import { LOCAL_ACCOUNT } from '../review/identity/accounts.ts';
import type { Store } from '../store/store.ts';
import { resolvePeer } from '../store/tables/peers.ts';
import { DEFAULT_PROFILE } from './hermes/homes.ts';

/** The person and the agent whose memory is imported, from a source that does not say. */
export interface Peers {
  userPeer: string;
  assistantPeer: string;
  userDisplayName?: string | undefined;
  assistantDisplayName?: string | undefined;
}

/** The person as the agent remembers them. */
export function pairOf({ userPeer, assistantPeer }: Peers): Pair {
  if (!userPeer.trim() || !assistantPeer.trim())
    throw new MemdeskError('invalid', 'A peer id is blank. Give one, or leave its flag out.');
  if (userPeer === assistantPeer)
    throw new MemdeskError('invalid', `The user and the assistant are both ${quoted(userPeer)}. Give each its own id.`);
  return { subject_peer_id: userPeer, observer_peer_id: assistantPeer };
}

export function nameFrom(id: string): string {
  return id
    .replace(/[-_]/g, ' ')
    .toLowerCase()
    .replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase());
}

/** Under the default ids, they are the person and the agent that the store already knows from the terminal. */
export function peerRows(peers: Peers, source: string, store: Store | null): ImportRow<'peers'>[] {
  const knownAs = (isDefaultId: boolean, name: string): { known_as?: string } =>
    isDefaultId && store && resolvePeer(store, name) ? { known_as: name } : {};
  return [
    {
      id: peers.userPeer,
      display_name: peers.userDisplayName || nameFrom(peers.userPeer),
      kind: 'human',
      metadata: { source, target: 'user' },
      ...knownAs(peers.userPeer === 'user', LOCAL_ACCOUNT),
    },
    {
      id: peers.assistantPeer,
      display_name: peers.assistantDisplayName || nameFrom(peers.assistantPeer),
      kind: 'ai',
      metadata: { source, target: 'memory' },
      ...knownAs(peers.assistantPeer === 'assistant', DEFAULT_PROFILE),
    },
  ];
}
