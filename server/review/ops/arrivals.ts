import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { shareOf } from '../../../shared/schemas/sharing.ts';
import { getRow } from '../../store/rows.ts';
import { resolvePeer } from '../../store/tables/peers.ts';
import { shareConflict } from './grants.ts';
import { type Rules, unchanged } from './rules.ts';
import { planNewTeam } from './sharing.ts';

// The peers and teams that a bundle's facts need. One that is here by the time of approval stays as it is.

export const addPeer: Rules<ChangeOf<'add_peer'>> = {
  plan: (store, { peer_id: id, display_name, kind }) =>
    resolvePeer(store, id)
      ? null
      : (journal) => journal.insert('peers', { id, display_name, kind, created_at: store.now() }),
  conflict: () => null,
  rebase: unchanged,
  pairs: () => [],
  gist: ({ peer_id, display_name, needed_by }) => ({ target: `${peer_id} ${needed_by}`, text: display_name }),
  amend: unchanged,
  upToDate: unchanged,
  title: () => null,
  checkInput: (_store, { display_name, peer_id }) => ({ texts: [display_name, peer_id] }),
  isLowRisk: () => false,
  effects: () => [],
  newReaders: () => [],
  reaches: () => true,
};

export const addTeam: Rules<ChangeOf<'add_team'>> = {
  plan: (store, change) => (getRow(store, 'desk_teams', [change.share]) ? null : planNewTeam(store, change)),
  conflict: (store, { team_id }, batch) =>
    team_id === null || batch.addedShares.has(shareOf('team', team_id))
      ? null
      : shareConflict(store, [shareOf('team', team_id)]),
  rebase: () => null,
  pairs: () => [],
  gist: ({ share, needed_by }) => ({ target: `${share} ${needed_by}`, text: share }),
  amend: unchanged,
  upToDate: unchanged,
  title: () => null,
  checkInput: () => ({ texts: [] }),
  isLowRisk: () => false,
  effects: () => [],
  newReaders: () => [],
  reaches: () => true,
};
