import { isCodingHost } from '../../shared/coding-hosts.ts';
import type { Account, WhoIsWho } from '../../shared/routes/set-up.ts';
import { redactSecrets } from '../../shared/text/secrets.ts';
import { shorten } from '../../shared/text/text.ts';
import { accountsInHermes } from '../importers/hermes/accounts.ts';
import { DEFAULT_PROFILE } from '../importers/hermes/homes.ts';
import { agentName, agentPeerId, LOCAL_ACCOUNT } from '../review/identity/accounts.ts';
import { myPeer } from '../review/identity/me.ts';
import { hasName, knownName } from '../review/identity/names.ts';
import { allStandings, standingOf } from '../review/identity/standing.ts';
import type { Store } from '../store/store.ts';
import { listMessages } from '../store/tables/messages.ts';
import { allAgents, getAlias } from '../store/tables/peers.ts';

const MOST_ACCOUNTS = 20;
const SAID_LENGTH = 100;

type Sighting = Omit<Account, 'is_mine'>;

function storedAccounts(store: Store): Sighting[] {
  return allStandings(store)
    .filter(({ peer }) => peer.kind === 'human')
    .flatMap(({ peer, aliases }) => aliases.map(({ alias }) => ({ peer, alias })))
    .filter(({ alias }) => alias.includes(':') && alias !== LOCAL_ACCOUNT)
    .slice(0, MOST_ACCOUNTS)
    .map(({ peer, alias }) => {
      const [last] = listMessages(store, { peer_id: peer.id }, 'desc', { limit: 1 }).items;
      return { alias, name: peer.display_name, last_said: last ? String(last.content) : null };
    });
}

function agentsToName(store: Store): WhoIsWho['agents'] {
  const hermesId = agentPeerId(store, DEFAULT_PROFILE);
  return allAgents(store)
    .filter(({ id }) => !isCodingHost(id))
    .map((peer) => {
      const isUnnamed = peer.id === hermesId && !hasName(standingOf(store, peer));
      return { id: peer.id, name: isUnnamed ? agentName(DEFAULT_PROFILE) : peer.display_name };
    });
}

/** What setting up asks about. With `looksAtFiles`, Hermes' history counts too. */
export function whoIsWho(store: Store, looksAtFiles: boolean): WhoIsWho {
  const seen = [...(looksAtFiles ? accountsInHermes(store) : []), ...storedAccounts(store)];
  const me = myPeer(store);
  const accounts = seen
    .filter(({ alias }, index) => seen.findIndex((other) => other.alias === alias) === index)
    .slice(0, MOST_ACCOUNTS)
    .map(({ alias, name, last_said }) => {
      const held = getAlias(store, alias);
      return {
        alias,
        name: name && alias.endsWith(`:${name}`) ? null : name,
        last_said: last_said && shorten(redactSecrets(last_said), SAID_LENGTH),
        is_mine: held !== undefined && held.peer_id === me?.id && Boolean(held.verified),
      };
    });
  return { name: (me && knownName(store, standingOf(store, me))) ?? null, accounts, agents: agentsToName(store) };
}
