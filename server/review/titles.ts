import { addedNames, type Change } from '../../shared/changes/changes.ts';
import { type Action, listOf } from '../../shared/changes/kind.ts';
import { kindOf, sidesOf } from '../../shared/changes/table.ts';
import { capitalised, plural, shorten } from '../../shared/text/text.ts';
import type { Store } from '../store/store.ts';
import { distinctName, nameOf } from '../store/tables/peers.ts';
import { rulesFor } from './ops/table.ts';

/** Many titles are alike, so a list adds this much of the text to tell them apart. */
export const EXCERPT_LENGTH = 100;

function wordsOf(change: Change): string | undefined {
  if ('content' in change) return change.content;
  if (!('items' in change)) return 'fact_id' in change && 'base' in change ? change.base.content : undefined;
  const { base, items } = change;
  return items.find((line) => !base.includes(line)) ?? base.find((line) => !items.includes(line));
}

/** The start of the first fact, card line or summary that the changes are about. */
export function excerptOfChanges(changes: readonly Change[]): string | null {
  for (const change of changes) {
    const words = wordsOf(change);
    if (words) return shorten(words, EXCERPT_LENGTH);
  }
  return null;
}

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

/** An answer or "That's me" stands for the changes that carry it out, and a merge for the name that it passes on. */
function principalOf(changes: readonly Change[]): Change | undefined {
  const [first, second] = changes;
  if (changes.length === 1 || (first?.op === 'edit_peer' && first.owner)) return first;
  if (changes.length === 2 && first?.op === 'edit_peer' && second?.op === 'merge_peers') return second;
  return changes.find(({ op }) => op === 'answer_question');
}

/** One line for a list, such as "Ada: add 3 facts, retract 1, edit card". */
export function titleOf(store: Store, changes: readonly Change[]): string {
  const added = addedNames(changes);
  const name = (id: string): string =>
    distinctName(store, { id, display_name: shorten(added.get(id) ?? nameOf(store, id), 40) });
  if (changes.length === 0) return 'Nothing to change';
  const principal = principalOf(changes);
  const alone = principal && rulesFor(principal).title(store, principal, name);
  if (alone) return alone;

  const subjects = [...new Set(changes.flatMap((change) => sidesOf(change).subject_peer_id ?? []))];
  const actions = describeActions(changes);
  if (subjects.length === 0) return capitalised(actions);
  return `${listOf(subjects, name)}: ${actions}`;
}
