import { pairOf } from '../schemas/rows.ts';
import { describeShare } from '../schemas/sharing.ts';
import { validityIn } from '../schemas/validity.ts';
import type { ChangeOf } from './changes.ts';
import { datedLines } from './facts.ts';
import { aboutPair, type Kind, oneFact } from './kind.ts';

// A bundle's facts, and the peers and teams that they need.

function whatChanged({ rewords, valid_from, valid_until, pinned }: ChangeOf<'receive_fact'>): string {
  if (rewords) return 'edited';
  if (valid_from === undefined && valid_until === undefined) return pinned ? 'pinned' : 'unpinned';
  return valid_until && valid_from === undefined ? 'ended' : 'dated';
}

export const receiveFact: Kind<ChangeOf<'receive_fact'>> = {
  risk: 4,
  describe(change, name) {
    const { event, base, base_validity, content, rewords } = change;
    const [about, sharing] = [aboutPair(change, name), `Shared with ${describeShare(change.share, name)}`];
    if (event === 'revoked')
      return { title: 'Fact revoked at its source', about, before: [content, sharing], after: [] };
    if (event !== 'shared')
      return { title: `Fact ${event} at its source`, about, before: datedLines(content, change), after: [] };
    const before = base?.status === 'active' ? datedLines(base.content, base_validity ?? {}) : [];
    const after = datedLines(base && !rewords ? base.content : content, { ...base_validity, ...validityIn(change) });
    if (base?.status === 'active' && (rewords || (base_validity && !change.widens)))
      return { title: `Fact ${whatChanged(change)} at its source`, about, before, after };
    return { title: 'Fact from a bundle', about, before, after: [...after, sharing] };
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
