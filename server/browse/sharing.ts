import { FOR_GROUPS, GLOBAL, idIn, type ListedClaim, type Sharing, shareOf } from '../../shared/schemas/sharing.ts';
import { labelled } from '../review/sharing/readers.ts';
import type { Store } from '../store/store.ts';
import { liveClaims } from '../store/tables/claims.ts';
import { countGrants } from '../store/tables/grants.ts';
import { allAgents, distinctName, nameOf } from '../store/tables/peers.ts';
import { allRepos } from '../store/tables/repos.ts';
import { allTeams, membersOf, weightsOf } from '../store/tables/teams.ts';

export function viewSharing(store: Store): Sharing {
  const [agents, teams, repos] = [allAgents(store), allTeams(store), allRepos(store)];
  const circle = (share: string): Sharing['teams'][number]['projects'][number] => ({
    id: idIn(share, 'team') ?? idIn(share, 'project') ?? '',
    members: membersOf(store, share),
    fact_count: countGrants(store, [share]),
  });
  const shares = [
    GLOBAL,
    ...teams.map(({ share }) => share),
    ...agents.map(({ id }) => shareOf('agent', id)),
    ...repos.map(({ id }) => shareOf('repo', id)),
    FOR_GROUPS,
  ];
  return {
    agents: agents.map(({ id, display_name }) => ({
      id,
      name: distinctName(store, { id, display_name }),
      weights: Object.fromEntries(weightsOf(store, id)),
    })),
    teams: teams
      .filter(({ team_id }) => team_id === null)
      .map(({ share }) => ({
        ...circle(share),
        projects: teams
          .filter(({ team_id }) => team_id === idIn(share, 'team'))
          .map((project) => circle(project.share)),
      })),
    repos,
    shares: labelled(store, shares),
  };
}

export function listClaims(store: Store): ListedClaim[] {
  const repos = allRepos(store);
  return liveClaims(store).map(({ holder_id: _holder, repo_id, ...claim }) => ({
    ...claim,
    agent_name: nameOf(store, claim.agent_id),
    repo: repo_id === '' ? null : (repos.find(({ id }) => id === repo_id)?.name ?? repo_id),
  }));
}
