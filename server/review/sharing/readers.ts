import { nameIn } from '../../../shared/changes/describe.ts';
import type { Names, Pair } from '../../../shared/schemas/rows.ts';
import { describeShare, FOR_GROUPS, GLOBAL, idIn, isRepoShare } from '../../../shared/schemas/sharing.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { allAgents, distinctName, nameOf } from '../../store/tables/peers.ts';
import { allRepos } from '../../store/tables/repos.ts';
import { allTeams, membersOf } from '../../store/tables/teams.ts';

/** The agents and repositories that a share can name. */
export const namesInShares = cached(
  'any write',
  (store): Names =>
    Object.fromEntries([
      ...allAgents(store).map(({ id, display_name }) => [id, distinctName(store, { id, display_name })] as const),
      ...allRepos(store).map(({ id, name }) => [id, name] as const),
    ]),
);

export function labelled(store: Store, shares: readonly string[]): { share: string; label: string }[] {
  const name = (id: string): string => nameIn(namesInShares(store), id);
  return shares.map((share) => ({ share, label: describeShare(share, name) }));
}

function agentsReachedBy(store: Store, shares: readonly string[]): string[] {
  const reached = shares.flatMap((share) =>
    share === GLOBAL ? allAgents(store).map(({ id }) => id) : (idIn(share, 'agent') ?? membersOf(store, share)),
  );
  return [...new Set(reached)];
}

/** The pairs whose context a fact with these shares may be in. */
function pairsReading(store: Store, { subject_peer_id, observer_peer_id }: Pair, shares: readonly string[]): Pair[] {
  const agentIds = new Set([observer_peer_id, ...agentsReachedBy(store, shares)]);
  return [...agentIds].map((id) => ({ subject_peer_id, observer_peer_id: id }));
}

/** Who can read a fact, in words. */
export function readersOf(store: Store, observerId: string, shares: readonly string[]): string[] {
  const agentIds = new Set([...(shares.some(isRepoShare) ? [] : [observerId]), ...agentsReachedBy(store, shares)]);
  const teams = allTeams(store).map(({ share }) => share);
  const others = labelled(store, shares).flatMap(({ share, label }) => {
    if (share === GLOBAL) return 'any agent that connects later';
    if (share === FOR_GROUPS) return 'anyone in a group chat with them';
    if (isRepoShare(share)) return label;
    return teams.includes(share) ? `whoever joins ${label}` : [];
  });
  return [...[...agentIds].map((id) => nameOf(store, id)), ...others];
}

/** The shares that a change's fact has now, and those that it would have. */
export type SharesAround<C extends Pair> = (store: Store, change: C) => { before: string[]; after: string[] };

export function readersGained<C extends Pair>(sharesAround: SharesAround<C>): (store: Store, change: C) => string[] {
  return (store, change) => {
    const { before, after } = sharesAround(store, change);
    if (before.length + after.length === 0) return [];
    const known = readersOf(store, change.observer_peer_id, before);
    return [...new Set(readersOf(store, change.observer_peer_id, after))].filter((reader) => !known.includes(reader));
  };
}

export function pairsAffected<C extends Pair>(sharesAround: SharesAround<C>): (store: Store, change: C) => Pair[] {
  return (store, change) => {
    const { before, after } = sharesAround(store, change);
    return pairsReading(store, change, [...before, ...after]);
  };
}
