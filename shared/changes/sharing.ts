import { pairOf } from '../schemas/rows.ts';
import { describeShare } from '../schemas/sharing.ts';
import type { ChangeOf } from './changes.ts';
import { aboutPair, type Kind, oneFact } from './kind.ts';

export const shareFact: Kind<ChangeOf<'share_fact'>> = {
  risk: 4,
  describe(change, name) {
    const lines = (shares: string[]): string[] => shares.map((share) => `Shared with ${describeShare(share, name)}`);
    return {
      title: change.grant.length > 0 ? 'Share fact' : 'Stop sharing fact',
      about: aboutPair(change, name),
      before: [change.base.content, ...lines(change.revoke)],
      after: [change.base.content, ...lines(change.grant)],
    };
  },
  action: ({ grant }) => [grant.length > 0 ? 'share' : 'stop sharing', 'fact'],
  peers: pairOf,
  facts: oneFact,
  retires: () => [],
  cites: () => null,
  editable: () => [],
};

export const editTeam: Kind<ChangeOf<'edit_team'>> = {
  risk: 0,
  describe: ({ share, base, members }, name) => ({
    title: members ? 'Members' : 'Delete',
    about: describeShare(share, name),
    before: base.map(name),
    after: members?.map(name) ?? [],
  }),
  action: () => ['edit', 'team'],
  peers: () => ({}),
  facts: () => ({}),
  retires: () => [],
  cites: () => null,
  editable: () => [],
};

export const editProfile: Kind<ChangeOf<'edit_profile'>> = {
  risk: 0,
  describe({ peer_id, weights }, name) {
    const after = Object.entries(weights).map(([kind, weight]) => `${kind} counts ${weight} times`);
    return { title: 'Recall profile', about: name(peer_id), before: [], after };
  },
  action: () => ['edit', 'recall profile'],
  peers: ({ peer_id }) => ({ peer_id }),
  facts: () => ({}),
  retires: () => [],
  cites: () => null,
  editable: () => [],
};
