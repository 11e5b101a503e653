import type { FactStatus, Names } from '../schemas/rows.ts';
import { describeShare } from '../schemas/sharing.ts';
import type { Change, ChangeOf } from './changes.ts';

/** A change in words: what it does, whom it concerns, and its text before and after. */
export interface ChangeDescription {
  title: string;
  about: string;
  before: string[];
  after: string[];
}

const STATUS_TITLES: Record<FactStatus, string> = {
  active: 'Promote fact',
  candidate: 'Make fact a candidate',
  superseded: 'Supersede fact',
  retracted: 'Retract fact',
};

export function nameIn(names: Names, peerId: string): string {
  return (Object.hasOwn(names, peerId) && names[peerId]) || peerId;
}

function describeReceived(change: ChangeOf<'receive_fact'>, audience: string): Omit<ChangeDescription, 'about'> {
  const { event, base, content, rewords } = change;
  const sharing = `Shared with ${audience}`;
  if (event === 'revoked') return { title: 'Fact revoked at its source', before: [content, sharing], after: [] };
  if (event !== 'shared') return { title: `Fact ${event} at its source`, before: [content], after: [] };
  if (base?.status === 'active' && rewords)
    return { title: 'Fact edited at its source', before: [base.content], after: [content] };
  const wording = base && !rewords ? base.content : content;
  return { title: 'Fact from a bundle', before: base?.status === 'active' ? [wording] : [], after: [wording, sharing] };
}

export function describeChange(change: Change, names: Names): ChangeDescription {
  const name = (peerId: string): string => nameIn(names, peerId);
  const about =
    'subject_peer_id' in change ? `${name(change.subject_peer_id)}, as known to ${name(change.observer_peer_id)}` : '';

  switch (change.op) {
    case 'add_fact':
      return { title: 'New fact', about, before: [], after: [change.content] };
    case 'replace_fact':
      return { title: 'Replace fact', about, before: [change.base.content], after: [change.content] };
    case 'set_fact_status': {
      const title = STATUS_TITLES[change.status];
      if (change.status !== 'active') return { title, about, before: [change.base.content], after: [] };
      return { title, about, before: change.replaces ? [change.replaces.content] : [], after: [change.content] };
    }
    case 'replace_card':
      return { title: 'Card', about, before: change.base, after: change.items };
    case 'add_summary': {
      const covered = `messages ${change.covered_from_message_id} to ${change.covered_to_message_id}`;
      return { title: 'New summary', about: `${change.session_id}, ${covered}`, before: [], after: [change.content] };
    }
    case 'move_alias': {
      const line = (peerId: string): string => `${change.alias} is ${name(peerId)}`;
      return {
        title: change.from_peer_id === null ? 'New alias' : 'Move alias',
        about: change.verified ? 'verified' : 'not verified',
        before: change.from_peer_id === null ? [] : [line(change.from_peer_id)],
        after: [line(change.to_peer_id)],
      };
    }
    case 'edit_fact':
      return { title: 'Edit fact', about, before: [change.base.content], after: [change.content] };
    case 'edit_peer':
      return {
        title: 'Edit peer',
        about: name(change.peer_id),
        before: [],
        after: change.display_name ? [change.display_name] : [],
      };
    case 'answer_question':
      return { title: 'Answer', about: name(change.peer_id), before: [], after: [change.answer] };
    case 'share_fact': {
      const lines = (shares: string[]): string[] => shares.map((share) => `Shared with ${describeShare(share, name)}`);
      const [before, after] = [
        [change.base.content, ...lines(change.revoke)],
        [change.base.content, ...lines(change.grant)],
      ];
      return { title: change.grant.length > 0 ? 'Share fact' : 'Stop sharing fact', about, before, after };
    }
    case 'receive_fact':
      return { about, ...describeReceived(change, describeShare(change.share, name)) };
    case 'add_peer': {
      const after = [`${change.display_name} (${change.peer_id}, ${change.kind})`];
      return { title: 'New peer', about: change.display_name, before: [], after };
    }
    case 'add_team': {
      const title = change.team_id === null ? 'New team' : 'New project';
      return { title, about: describeShare(change.share, name), before: [], after: [change.share] };
    }
    case 'edit_team':
      return {
        title: change.members ? 'Members' : 'Delete',
        about: describeShare(change.share, name),
        before: change.base.map(name),
        after: change.members?.map(name) ?? [],
      };
    case 'edit_profile': {
      const after = Object.entries(change.weights).map(([kind, weight]) => `${kind} counts ${weight} times`);
      return { title: 'Recall profile', about: name(change.peer_id), before: [], after };
    }
    case 'merge_peers': {
      // Peers that are merged often share a display name, so the id tells them apart.
      const full = (peerId: string): string => (name(peerId) === peerId ? peerId : `${name(peerId)} (${peerId})`);
      const [from, to] = [full(change.from_peer_id), full(change.to_peer_id)];
      return { title: 'Merge peers', about, before: [`${from} is a separate peer`], after: [`${from} is ${to}`] };
    }
  }
}
