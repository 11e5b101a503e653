import type { ImportRow } from '../../../shared/schemas/imports.ts';
import { idIn, shareOf } from '../../../shared/schemas/sharing.ts';
import { quoted, sameLines } from '../../../shared/text/text.ts';
import { TEAM_ID } from '../../review/sharing/edits.ts';
import type { Store } from '../../store/store.ts';
import { allTeams, membersOf } from '../../store/tables/teams.ts';
import type { Report } from '../source.ts';
import type { Cast } from './cast.ts';

type Team = ImportRow<'teams'>;

export interface Circles {
  /** The teams and projects that carry over, each project after its team. */
  teams: Team[];
  /** Those that some facts are shared with, and their projects' teams. */
  neededBy(facts: ImportRow<'facts'>[]): Team[];
  /** A source's share as shares that reach the same agents here, and no others. */
  sharesFor(share: string): string[];
}

export function circlesOf(store: Store, given: Team[], cast: Cast, report: Report): Circles {
  const local = new Set(allTeams(store).map(({ share }) => share));
  const all = given
    .map((team) => ({ ...team, members: [...new Set(team.members.map((name) => cast.agent(name)))].sort() }))
    .sort((a, b) => Number(a.team_id !== null) - Number(b.team_id !== null));
  const carriesOver = ({ share, team_id, members }: Team): boolean => {
    if (local.has(share)) return sameLines(members, membersOf(store, share).sort());
    if (!TEAM_ID.test(share.slice(share.indexOf(':') + 1))) return false;
    if (team_id === null) return true;
    const parent = all.find((team) => team.share === shareOf('team', team_id));
    return parent !== undefined && carriesOver(parent) && members.every((id) => parent.members.includes(id));
  };
  const teams = all.filter(carriesOver);
  return {
    teams,
    neededBy(facts) {
      const shared = new Set(facts.flatMap(({ shares = [] }) => shares));
      for (const { share, team_id } of teams) if (team_id && shared.has(share)) shared.add(shareOf('team', team_id));
      return teams.filter(({ share }) => shared.has(share));
    },
    sharesFor(share) {
      const agent = idIn(share, 'agent');
      if (agent !== undefined) return [shareOf('agent', cast.agent(agent))];
      if (!/^(?:team|project):/.test(share) || teams.some((team) => team.share === share)) return [share];
      const why = local.has(share) ? 'has other members here' : 'cannot be made here';
      report.warn(`${quoted(share)} ${why}, so its memories are shared with each of its members instead.`);
      return (all.find((team) => team.share === share)?.members ?? []).map((id) => shareOf('agent', id));
    },
  };
}
