import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { describeShare, isRepoShare, shareOf } from '../../../shared/schemas/sharing.ts';
import { sameLines } from '../../../shared/text/text.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import { getRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { factsSharedWith, grantsOf } from '../../store/tables/grants.ts';
import { getPeer } from '../../store/tables/peers.ts';
import { membersOf, projectsOf, type Team, teamsOf, weightsOf } from '../../store/tables/teams.ts';
import { passDefaultShare } from '../sharing/default-share.ts';
import { pairsAffected, readersGained, type SharesAround } from '../sharing/readers.ts';
import { spreads } from './effects.ts';
import { factConflict, stateOf } from './facts.ts';
import { existingShares, grant, missingGrants, shareConflict } from './grants.ts';
import { type Rules, reachesPair, unchanged, type Write } from './rules.ts';

const sharesOfGrant: SharesAround<ChangeOf<'share_fact'>> = (store, change) => {
  const before = grantsOf(store, change.fact_id);
  return { before, after: [...before.filter((share) => !change.revoke.includes(share)), ...change.grant] };
};

export const shareFact: Rules<ChangeOf<'share_fact'>> = {
  plan(store, { fact_id, grant: granted, revoke }) {
    const going = grantsOf(store, fact_id).filter((share) => revoke.includes(share));
    if (going.length + missingGrants(store, fact_id, granted).length === 0) return null;
    return (journal) => {
      for (const share of going) journal.remove('desk_grants', [fact_id, share]);
      grant(journal, fact_id, granted);
    };
  },
  // Whatever a fact now says, it is safe to share it less.
  conflict: (store, change) =>
    change.grant.length === 0
      ? null
      : (factConflict(store, change.fact_id, change.base) ?? shareConflict(store, change.grant)),
  rebase(store, change) {
    const fact = getFact(store, change.fact_id);
    return fact ? { ...change, base: stateOf(fact), grant: existingShares(store, change.grant) } : null;
  },
  pairs: pairsAffected(sharesOfGrant),
  gist: ({ fact_id, base, grant: granted, revoke }) => ({
    target: fact_id,
    text: `${[...granted.map((share) => `share with ${share}`), ...revoke.map((share) => `revoke ${share}`)].join(', ')}: ${base.content}`,
  }),
  amend: unchanged,
  upToDate: unchanged,
  title: () => null,
  // Sharing more widely has a flag, and that holds it.
  checkInput: (_store, { base, grant, revoke }) => ({
    texts: grant.length > 0 ? [base.content] : [],
    // Taking a note out of its repository lets its observer use it everywhere.
    widensSharing: grant.length > 0 || revoke.some(isRepoShare),
  }),
  isLowRisk: () => true,
  effects: (change) => (change.grant.length > 0 ? [spreads(change.base.content)] : []),
  newReaders: readersGained(sharesOfGrant),
  reaches: reachesPair,
};

function setMembers(journal: Journal, share: string, members: readonly string[]): void {
  const current = membersOf(journal.store, share);
  for (const id of current) if (!members.includes(id)) journal.remove('desk_members', [share, id]);
  for (const agent_id of members) if (!current.includes(agent_id)) journal.insert('desk_members', { share, agent_id });
}

function deleteTeam(journal: Journal, share: string): void {
  for (const factId of factsSharedWith(journal.store, share)) journal.remove('desk_grants', [factId, share]);
  setMembers(journal, share, []);
  passDefaultShare(journal, share);
  journal.remove('desk_teams', [share]);
}

/** An earlier release could leave shares, members and the default behind a deleted team. A new one inherits none. */
export function planNewTeam(store: Store, { share, team_id }: Team): Write {
  const leftovers = factsSharedWith(store, share);
  return (journal) => {
    for (const factId of leftovers) journal.remove('desk_grants', [factId, share]);
    setMembers(journal, share, []);
    passDefaultShare(journal, share);
    journal.insert('desk_teams', { share, team_id });
  };
}

export const editTeam: Rules<ChangeOf<'edit_team'>> = {
  plan(store, { share, team_id, members }) {
    const exists = getRow(store, 'desk_teams', [share]) !== undefined;
    if (members ? exists && sameLines(members.toSorted(), membersOf(store, share).sort()) : !exists) return null;
    const projects = projectsOf(store, share);
    const create = exists ? null : planNewTeam(store, { share, team_id });
    return (journal) => {
      for (const project of projects) {
        if (!members) deleteTeam(journal, project);
        else
          setMembers(
            journal,
            project,
            membersOf(store, project).filter((id) => members.includes(id)),
          );
      }
      if (!members) return deleteTeam(journal, share);
      create?.(journal);
      setMembers(journal, share, members);
    };
  },
  conflict(store, { share, team_id, base }) {
    const now = membersOf(store, share);
    if (!sameLines(base, now)) return { message: 'Its members have changed since.', was: base, now };
    return shareConflict(store, team_id === null ? [] : [shareOf('team', team_id)]);
  },
  rebase(store, { base, members, ...change }) {
    const now = membersOf(store, change.share);
    const staying = now.filter((id) => !base.includes(id) || members?.includes(id));
    const joining = members?.filter((id) => !base.includes(id) && !now.includes(id));
    return { ...change, base: now, members: joining ? [...staying, ...joining] : null };
  },
  pairs: () => [],
  gist: ({ share, members }) => ({ target: share, text: members?.join(', ') ?? 'deleted' }),
  amend: unchanged,
  upToDate: unchanged,
  title: (_store, { share, members }, name) =>
    `${members ? 'Set the members of' : 'Delete'} ${describeShare(share, name)}`,
  checkInput: () => ({ texts: [] }),
  isLowRisk: () => false,
  effects: () => [],
  newReaders: () => [],
  reaches: () => true,
};

export const editProfile: Rules<ChangeOf<'edit_profile'>> = {
  plan(store, { peer_id, weights }) {
    const changed = Object.entries(weights).filter(
      ([kind, weight]) => (weightsOf(store, peer_id).get(kind) ?? 1) !== weight,
    );
    if (changed.length === 0) return null;
    return (journal) => {
      for (const [kind, weight] of changed) {
        if (weight === 1) journal.remove('desk_recall_weights', [peer_id, kind]);
        else journal.upsert('desk_recall_weights', { agent_id: peer_id, kind, weight });
      }
    };
  },
  conflict: () => null,
  rebase: unchanged,
  pairs: () => [],
  gist: ({ peer_id, weights }) => ({ target: peer_id, text: JSON.stringify(weights) }),
  amend: unchanged,
  upToDate: unchanged,
  title: (_store, { peer_id }, name) => `Change the recall profile of ${name(peer_id)}`,
  checkInput: () => ({ texts: [] }),
  isLowRisk: () => false,
  effects: () => [],
  newReaders: () => [],
  reaches: () => true,
};

/** When two agents are merged, the one that stays may read what either could. Its own recall profile stands. */
export function moveSharing(journal: Journal, from: string, to: string): void {
  const { store } = journal;
  for (const factId of factsSharedWith(store, shareOf('agent', from))) {
    journal.remove('desk_grants', [factId, shareOf('agent', from)]);
    grant(journal, factId, [shareOf('agent', to)]);
  }
  for (const share of teamsOf(store, from))
    setMembers(journal, share, [...new Set(membersOf(store, share).map((id) => (id === from ? to : id)))]);
  for (const kind of weightsOf(store, from).keys()) journal.remove('desk_recall_weights', [from, kind]);
  passDefaultShare(
    journal,
    shareOf('agent', from),
    getPeer(store, to)?.kind === 'ai' ? shareOf('agent', to) : undefined,
  );
}
