import { withId } from '../schemas/rows.ts';
import type { ChangeOf } from './changes.ts';
import type { Kind } from './kind.ts';

const NO_FACTS = { facts: () => ({}), retires: () => [], cites: () => null, editable: () => [] };

export const moveAlias: Kind<ChangeOf<'move_alias'>> = {
  ...NO_FACTS,
  risk: 4,
  describe({ alias, from_peer_id, to_peer_id, verified }, name) {
    const line = (peerId: string): string => `${alias} is ${name(peerId)}`;
    return {
      title: from_peer_id === null ? 'New alias' : 'Move alias',
      about: verified ? 'verified' : 'not verified',
      before: from_peer_id === null ? [] : [line(from_peer_id)],
      after: [line(to_peer_id)],
    };
  },
  action: () => ['move', 'alias', 'aliases'],
  peers: ({ from_peer_id, to_peer_id }) => ({ from_peer_id, to_peer_id }),
};

export const removeAlias: Kind<ChangeOf<'remove_alias'>> = {
  ...NO_FACTS,
  risk: 4,
  describe: ({ alias, peer_id }, name) => ({
    title: 'Remove alias',
    about: '',
    before: [`${alias} is ${name(peer_id)}`],
    after: [],
  }),
  action: () => ['remove', 'alias', 'aliases'],
  peers: ({ peer_id }) => ({ peer_id }),
};

export const mergePeers: Kind<ChangeOf<'merge_peers'>> = {
  ...NO_FACTS,
  risk: 5,
  describe({ from_peer_id, to_peer_id }, name) {
    // Peers that are merged often share a display name, so the id tells them apart.
    const full = (peerId: string): string => withId(name(peerId), peerId);
    const [from, to] = [full(from_peer_id), full(to_peer_id)];
    return { title: 'Merge peers', about: '', before: [`${from} is a separate peer`], after: [`${from} is ${to}`] };
  },
  action: () => ['merge', 'peer'],
  peers: ({ from_peer_id, to_peer_id }) => ({ from_peer_id, to_peer_id }),
};

export const editPeer: Kind<ChangeOf<'edit_peer'>> = {
  ...NO_FACTS,
  risk: 0,
  describe: ({ peer_id, display_name }, name) => ({
    title: 'Edit peer',
    about: name(peer_id),
    before: [],
    after: display_name ? [display_name] : [],
  }),
  action: () => ['edit', 'peer'],
  peers: ({ peer_id }) => ({ peer_id }),
};

export const answerQuestion: Kind<ChangeOf<'answer_question'>> = {
  ...NO_FACTS,
  risk: 0,
  describe: ({ peer_id, answer }, name) => ({ title: 'Answer', about: name(peer_id), before: [], after: [answer] }),
  action: () => ['answer', 'question'],
  peers: ({ peer_id }) => ({ peer_id }),
};
