import { circlesOf, idIn, type ProfileEdit, type ShareEdit, type TeamEdit } from '../../../shared/schemas/sharing.ts';
import { plural, shorten } from '../../../shared/text/text.ts';
import type { Store } from '../../store/store.ts';
import { countGrants } from '../../store/tables/grants.ts';
import { membersOf, projectsOf, weightsOf } from '../../store/tables/teams.ts';
import { requireFact } from '../../store/tables/unknown-names.ts';
import { requireNothingMore, requireSame, requireUnmerged } from '../as-seen.ts';

// Sharing less is safe whatever has moved, so revoking a share and removing a member are never refused.

/** A list shows only the start of a fact that is longer than Memdesk would accept. */
const COMPARED_LENGTH = 20_000;

export function requireSharingAsSeen(store: Store, { ids, grant, seen }: ShareEdit): void {
  if (!seen || grant.length === 0) return;
  const members = new Map(Object.entries(seen.members));
  for (const share of grant) {
    const agentId = idIn(share, 'agent');
    if (agentId) requireUnmerged(store, agentId);
    requireNothingMore(`${share} has gained members.`, members.get(share) ?? [], membersOf(store, share));
  }
  const wordings = new Map(Object.entries(seen.facts));
  for (const id of ids) {
    const [was, now] = [wordings.get(id) ?? '', requireFact(store, id).content];
    requireSame('The fact has been reworded.', [shorten(was, COMPARED_LENGTH)], [shorten(now, COMPARED_LENGTH)]);
  }
}

export function requireTeamAsSeen(store: Store, share: string, { seen, add, create, ...edit }: TeamEdit): void {
  if (seen === undefined) return;
  for (const agentId of add) requireUnmerged(store, agentId);
  if (seen === null || create || (add.length === 0 && !edit.delete)) return;

  const affected = edit.delete && edit.project === undefined ? [share, ...projectsOf(store, share)] : [share];
  const describe = (circle: string, members: string[], facts: number): string =>
    `${circle}: ${members.toSorted().join(', ') || 'no members'}; ${plural(facts, 'shared fact')}`;
  requireNothingMore(
    'Its members, projects or shared facts have changed.',
    circlesOf(seen)
      .filter((circle) => affected.includes(circle.share))
      .map((circle) => describe(circle.share, circle.members, circle.fact_count)),
    affected.map((circle) => describe(circle, membersOf(store, circle), countGrants(store, [circle]))),
  );
}

export function requireProfileAsSeen(store: Store, { agent, weights, seen }: ProfileEdit): void {
  if (!seen) return;
  requireUnmerged(store, agent);
  const describe = (profile: Map<string, number>): string[] =>
    Object.keys(weights).map((kind) => `${kind} counts ${profile.get(kind) ?? 1} times`);
  requireSame('The profile has changed.', describe(new Map(Object.entries(seen))), describe(weightsOf(store, agent)));
}
