import { addedNames, type Change } from '../../shared/changes/changes.ts';
import type { Action } from '../../shared/changes/kind.ts';
import { kindOf, sidesOf } from '../../shared/changes/table.ts';
import { describeShare } from '../../shared/schemas/sharing.ts';
import { plural, shorten } from '../../shared/text/text.ts';
import type { Store } from '../store/store.ts';
import { nameOf } from '../store/tables/peers.ts';
import { getSession, participantsOf } from '../store/tables/sessions.ts';

/** Many titles are alike, so a list adds this much of the text to tell them apart. */
export const EXCERPT_LENGTH = 100;

function describeActions(changes: readonly Change[]): string {
  const counts = new Map<string, { action: Action; count: number }>();
  for (const action of changes.map((change) => kindOf(change).action(change))) {
    counts.set(action.join(), { action, count: (counts.get(action.join())?.count ?? 0) + 1 });
  }
  const phrases = [...counts.values()].map(({ action: [verb, noun, nouns], count }, index, all) => {
    if (count === 1 && (noun === 'card' || noun === 'summary')) return `${verb} ${noun}`;
    return `${verb} ${all[index - 1]?.action[1] === noun ? count : plural(count, noun, nouns)}`;
  });
  return phrases.join(', ');
}

function listOf(ids: string[], name: (id: string) => string): string {
  return ids.length <= 2 ? ids.map(name).join(' and ') : `${name(ids[0] ?? '')} and ${ids.length - 1} others`;
}

/** Changes that say it all by themselves. */
function describeOne(store: Store, change: Change, name: (id: string) => string): string | null {
  if (change.op === 'merge_peers') return `Merge ${name(change.from_peer_id)} into ${name(change.to_peer_id)}`;
  if (change.op === 'move_alias') {
    const verb = change.from_peer_id === null ? 'Add' : 'Move';
    const alias = shorten(change.alias, 40);
    return change.from_peer_id === change.to_peer_id
      ? `Update ${alias} of ${name(change.to_peer_id)}`
      : `${verb} ${alias} to ${name(change.to_peer_id)}`;
  }
  if (change.op === 'edit_team')
    return `${change.members ? 'Set the members of' : 'Delete'} ${describeShare(change.share, name)}`;
  if (change.op === 'edit_profile') return `Change the recall profile of ${name(change.peer_id)}`;
  if (change.op === 'edit_peer') {
    if (change.display_name) return `Rename ${name(change.peer_id)} to ${shorten(change.display_name, 40)}`;
    return `${name(change.peer_id)} is ${change.owner ? 'an owner' : 'not an owner'}`;
  }
  if (change.op === 'answer_question') {
    const [who, others] = [name(change.peer_id), change.other_peer_ids.map(name).join(' or ')];
    return {
      same: `${who} is ${others}`,
      new: `${who} is a person of their own`,
      different: `${who} is not ${others || 'anyone suggested'}`,
      later: `Put off the question about ${who}`,
    }[change.answer];
  }
  if (change.op !== 'add_summary') return null;
  const title = getSession(store, change.session_id)?.title;
  if (title) return `Summarise ${shorten(title, 60)}`;
  const others = participantsOf(store, change.session_id)
    .map(({ peer_id }) => peer_id)
    .filter((id) => id !== change.observer_peer_id);
  return others.length > 0 ? `Summarise a session with ${listOf(others, name)}` : 'Summarise a session';
}

/** An answer stands for the changes that carry it out, and a merge for the name that it passes on. */
function principalOf(changes: readonly Change[]): Change | undefined {
  const [first, second] = changes;
  if (changes.length === 1) return first;
  if (changes.length === 2 && first?.op === 'edit_peer' && second?.op === 'merge_peers') return second;
  return changes.find(({ op }) => op === 'answer_question');
}

/** One line for a list, such as "Ada: add 3 facts, retract 1, edit card". */
export function titleOf(store: Store, changes: readonly Change[]): string {
  const added = addedNames(changes);
  const name = (id: string): string => shorten(added.get(id) ?? nameOf(store, id), 40);
  if (changes.length === 0) return 'Nothing to change';
  const principal = principalOf(changes);
  const alone = principal && describeOne(store, principal, name);
  if (alone) return alone;

  const subjects = [...new Set(changes.flatMap((change) => sidesOf(change).subject_peer_id ?? []))];
  const actions = describeActions(changes);
  if (subjects.length === 0) return actions.replace(/^./, (letter) => letter.toUpperCase());
  return `${listOf(subjects, name)}: ${actions}`;
}
