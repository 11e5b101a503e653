import { join } from 'node:path';
import type { Account } from '../../../shared/routes/set-up.ts';
import { LOCAL_ACCOUNT } from '../../review/identity/accounts.ts';
import type { Store } from '../../store/store.ts';
import { conversationsAmong } from './conversations.ts';
import { hermesProfiles, ifReadable } from './discover.ts';
import { userOf } from './speakers.ts';
import { StateDb } from './state-db.ts';
import { promptIn } from './turns.ts';

function accountsIn(store: Store, path: string): Omit<Account, 'is_mine'>[] {
  const state = new StateDb(path);
  try {
    const accounts = new Map<string, Omit<Account, 'is_mine'>>();
    for (const session of conversationsAmong(state.sessions(), state).toReversed()) {
      const { peer, aliases } = userOf(store, session);
      const alias = aliases[0]?.alias;
      if (!alias || alias === LOCAL_ACCOUNT || peer.kind !== 'human' || accounts.has(alias)) continue;
      accounts.set(alias, { alias, name: peer.display_name, last_said: promptIn(state.opening(session.id)) || null });
    }
    return [...accounts.values()];
  } finally {
    state.close();
  }
}

/** The people who have had a private chat with each profile, the latest first, whether or not their chats are imported. */
export function accountsInHermes(store: Store): Omit<Account, 'is_mine'>[] {
  return hermesProfiles().flatMap(
    ({ home }) => ifReadable(join(home, 'state.db'), [], (path) => accountsIn(store, path)) ?? [],
  );
}
