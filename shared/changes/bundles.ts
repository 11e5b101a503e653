import { pairOf } from '../schemas/rows.ts';
import { describeShare } from '../schemas/sharing.ts';
import type { ChangeOf } from './changes.ts';
import { aboutPair, type Kind, oneFact } from './kind.ts';

// A bundle's facts, and the peers and teams that they need.

export const receiveFact: Kind<ChangeOf<'receive_fact'>> = {
  risk: 4,
  describe(change, name) {
    const { event, base, content, rewords } = change;
    const [about, sharing] = [aboutPair(change, name), `Shared with ${describeShare(change.share, name)}`];
    if (event === 'revoked')
      return { title: 'Fact revoked at its source', about, before: [content, sharing], after: [] };
    if (event !== 'shared') return { title: `Fact ${event} at its source`, about, before: [content], after: [] };
    if (base?.status === 'active' && rewords)
      return { title: 'Fact edited at its source', about, before: [base.content], after: [content] };
    const wording = base && !rewords ? base.content : content;
    const before = base?.status === 'active' ? [wording] : [];
    return { title: 'Fact from a bundle', about, before, after: [wording, sharing] };
  },
  action({ event, base }) {
    if (event !== 'shared') return ['withdraw', 'fact'];
    return [base ? 'update' : 'add', 'fact'];
  },
  peers: pairOf,
  facts: oneFact,
  retires: () => [],
  cites: () => null,
  editable: () => [],
};

export const addPeer: Kind<ChangeOf<'add_peer'>> = {
  risk: 0,
  describe: ({ peer_id, display_name, kind }) => ({
    title: 'New peer',
    about: display_name,
    before: [],
    after: [`${display_name} (${peer_id}, ${kind})`],
  }),
  action: () => ['add', 'peer'],
  peers: ({ peer_id }) => ({ peer_id }),
  facts: () => ({}),
  retires: () => [],
  cites: () => null,
  editable: () => [],
};

export const addTeam: Kind<ChangeOf<'add_team'>> = {
  risk: 0,
  describe: ({ share, team_id }, name) => ({
    title: team_id === null ? 'New team' : 'New project',
    about: describeShare(share, name),
    before: [],
    after: [share],
  }),
  action: ({ team_id }) => ['add', team_id === null ? 'team' : 'project'],
  peers: () => ({}),
  facts: () => ({}),
  retires: () => [],
  cites: () => null,
  editable: () => [],
};
