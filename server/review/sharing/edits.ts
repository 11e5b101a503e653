import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import { type Fact, pairOf } from '../../../shared/schemas/rows.ts';
import { type ProfileEdit, type ShareEdit, shareOf, type TeamEdit } from '../../../shared/schemas/sharing.ts';
import { quoted } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { grantsOf } from '../../store/tables/grants.ts';
import { allTeams, membersOf } from '../../store/tables/teams.ts';
import { requireFact } from '../../store/tables/unknown-names.ts';
import { stateOf } from '../ops/facts.ts';
import { checked, labelText } from '../validation.ts';
import { requireProfileAsSeen, requireSharingAsSeen, requireTeamAsSeen } from './as-seen.ts';
import { requireAgentId, requireTeam, resolveShare, type Sharer } from './names.ts';

export const TEAM_ID = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u;

/** Granting `private` revokes every share. */
export function shareChange(
  store: Store,
  fact: Fact,
  sharer: Sharer,
  edit: { grant: string[]; revoke: string[] },
): ChangeOf<'share_fact'> {
  const held = grantsOf(store, fact.id);
  const granted = edit.grant.map((text) => resolveShare(store, text, sharer));
  // A share may outlive what it names, and must still be revocable.
  const revoked = edit.revoke.flatMap((text) =>
    held.includes(text) ? text : (resolveShare(store, text, sharer) ?? []),
  );
  const grant = [...new Set(granted.filter((share) => share !== null))];
  const revoke = [...new Set(granted.includes(null) ? held : revoked)].filter((share) => !grant.includes(share));
  return { op: 'share_fact', fact_id: fact.id, ...pairOf(fact), base: stateOf(fact), grant, revoke };
}

export function shareChanges(store: Store, edit: ShareEdit): ChangeOf<'share_fact'>[] {
  requireSharingAsSeen(store, edit);
  return edit.ids.map((id) => {
    const fact = requireFact(store, id);
    return shareChange(store, fact, { agentId: fact.observer_peer_id }, edit);
  });
}

function newShare(store: Store, kind: 'team' | 'project', id: string): string {
  if (!TEAM_ID.test(id))
    throw new MemdeskError(
      'invalid',
      `${quoted(id)} cannot name a ${kind}. Use up to 64 letters, digits, dots, hyphens and underscores.`,
    );
  const share = shareOf(kind, id);
  if (allTeams(store).some((team) => team.share === share))
    throw new MemdeskError(
      'conflict',
      `There is already a ${kind} ${quoted(id)}. Add to that one, or choose another name.`,
    );
  return share;
}

export function teamChange(store: Store, edit: TeamEdit): ChangeOf<'edit_team'> {
  const { team, project, create, add, remove } = edit;
  const [kind, id, team_id] =
    project === undefined ? (['team', team, null] as const) : (['project', project, team] as const);
  const teamMembers = team_id === null ? null : membersOf(store, requireTeam(store, 'team', team_id));
  const share = create ? newShare(store, kind, id) : requireTeam(store, kind, id);
  const owner = allTeams(store).find((known) => known.share === share)?.team_id ?? team_id;
  if (owner !== team_id)
    throw new MemdeskError('invalid', `The project ${quoted(id)} belongs to the team ${owner}. Name that team.`);
  requireTeamAsSeen(store, share, edit);

  const [joining = [], leaving = []] = [add, remove].map((names) => names.map((name) => requireAgentId(store, name)));
  const outsider = joining.find((agentId) => teamMembers && !teamMembers.includes(agentId));
  if (outsider) throw new MemdeskError('invalid', `${outsider} is not in the team ${team}. Add it to the team first.`);
  const members = [...new Set([...(create ? [] : membersOf(store, share)), ...joining])].filter(
    (agentId) => !leaving.includes(agentId),
  );
  return { op: 'edit_team', share, team_id, base: membersOf(store, share), members: edit.delete ? null : members };
}

export function profileChange(store: Store, edit: ProfileEdit): ChangeOf<'edit_profile'> {
  const { agent, weights } = edit;
  requireProfileAsSeen(store, edit);
  const byKind = Object.entries(weights).map(([kind, weight]) => [checked(labelText, 'kind', kind), weight] as const);
  return { op: 'edit_profile', peer_id: requireAgentId(store, agent), weights: Object.fromEntries(byKind) };
}
