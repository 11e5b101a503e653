import { quoted } from '../../../shared/text/text.ts';
import { accountHolders } from '../../store/ledger/provenance.ts';
import type { Store } from '../../store/store.ts';
import { allPeers, nameOf } from '../../store/tables/peers.ts';
import { allTeams } from '../../store/tables/teams.ts';
import { distinctIdOf, plainIdOf } from '../identity/standing.ts';
import type { TextTest } from './needles.ts';

const NEXT_STEP = 'Forget that peer too, or merge it first.';

/** Moving an alias moves no message, so one account's words may lie with several peers. */
function accountWarnings(store: Store, peerId: string): string[] {
  const peerIds = new Set(allPeers(store).map(({ id }) => id));
  const holders = new Map<string, Set<string>>();
  for (const { alias, peer_id } of accountHolders(store)) {
    // The Python package keeps no history, but names an account's first peer after it.
    const first = [plainIdOf(alias), distinctIdOf(alias)].filter((id) => peerIds.has(id));
    holders.set(alias, (holders.get(alias) ?? new Set(first)).add(peer_id));
  }
  return [...holders].flatMap(([alias, ids]) =>
    (ids.delete(peerId) ? [...ids] : []).map(
      (id) =>
        `The account ${quoted(alias)} has also belonged to the peer ${quoted(id)} (${nameOf(store, id)}), which keeps what the account wrote there. ${NEXT_STEP}`,
    ),
  );
}

/** What may be the person's too, and stays because it is another peer's or a team's. */
export function leftoverWarnings(store: Store, peerId: string, isMention: TextTest): string[] {
  const peers = allPeers(store).filter(({ id }) => id !== peerId && isMention(id));
  const teams = allTeams(store).filter(({ share }) => isMention(share.slice(share.indexOf(':') + 1)));
  return [
    ...accountWarnings(store, peerId),
    ...peers.map(({ id }) => `The id of the peer ${quoted(id)} has the name in it, and stays. ${NEXT_STEP}`),
    ...teams.map(
      ({ share }) =>
        `${quoted(share)} has the name in it, and stays with its members and shares. To erase the name, delete it first.`,
    ),
  ];
}
