import { cached } from '../cached.ts';
import type { Store } from '../store.ts';

/** A team, or with a `team_id` one of that team's projects. */
export interface Team {
  share: string;
  team_id: string | null;
}

export function allTeams(store: Store): Team[] {
  return store.all<Team>('SELECT * FROM desk_teams ORDER BY team_id IS NOT NULL, share');
}

/** The shares of a team's projects, given the team's own. */
export function projectsOf(store: Store, share: string): string[] {
  return store.column<string>(`SELECT share FROM desk_teams WHERE 'team:' || team_id = ? ORDER BY share`, share);
}

export function membersOf(store: Store, share: string): string[] {
  return store.column<string>('SELECT agent_id FROM desk_members WHERE share = ? ORDER BY agent_id', share);
}

/** The shares of the agent's teams and projects. */
export function teamsOf(store: Store, agentId: string): string[] {
  return store.column<string>('SELECT share FROM desk_members WHERE agent_id = ? ORDER BY share', agentId);
}

/** The agent's recall profile, by fact kind. */
export const weightsOf = cached('memory changes', (store, agentId: string): Map<string, number> => {
  const sql = 'SELECT kind, weight FROM desk_recall_weights WHERE agent_id = ? ORDER BY kind';
  return new Map(store.all<{ kind: string; weight: number }>(sql, agentId).map(({ kind, weight }) => [kind, weight]));
});
