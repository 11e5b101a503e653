import type { ChangeOf } from '../../../shared/changes/changes.ts';
import { type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { lightForm, sameLines } from '../../../shared/text/text.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import { type CardKey, cardKey, cardLines } from '../../store/tables/cards.ts';
import { cardProblems, invalid } from '../validation.ts';
import { lineEdits } from './card-edits.ts';
import { effectsOfLine } from './effects.ts';
import { type Rules, reachesPair } from './rules.ts';

type CardChange = ChangeOf<'replace_card'>;

export function writeCard(journal: Journal, key: CardKey, items: readonly string[]): void {
  journal.upsert('cards', { ...key, content_json: JSON.stringify(items), updated_at: journal.store.now() });
}

/** `lines`, then each of `additions` that is not among them yet. */
export function withLines(lines: readonly string[], additions: readonly string[]): string[] {
  const present = new Set(lines.map(lightForm));
  const isNew = (line: string): boolean => present.size < present.add(lightForm(line)).size;
  return [...lines, ...additions.filter(isNew)];
}

export function cardReplacement(pair: Pair, base: string[], items: string[]): CardChange {
  return { op: 'replace_card', ...pairOf(pair), base, items, appends: false };
}

export function cardAdditions(pair: Pair, base: string[], additions: readonly string[]): CardChange {
  return { ...cardReplacement(pair, base, withLines(base, additions)), appends: true };
}

/** A three-way merge: what was removed from the card meanwhile stays out, and what was added stays in. */
export function mergeLines(base: string[], proposed: string[], current: string[]): string[] {
  const merged = proposed.filter((line) => current.includes(line) || !base.includes(line));
  for (const [index, line] of current.entries()) {
    if (base.includes(line) || merged.some((other) => lightForm(other) === lightForm(line))) continue;
    const follower = current.slice(index + 1).find((other) => merged.includes(other));
    merged.splice(follower === undefined ? merged.length : merged.indexOf(follower), 0, line);
  }
  return merged;
}

export function rebaseCard(change: CardChange, current: string[]): CardChange {
  const items = change.appends
    ? withLines(current, change.items.slice(change.base.length))
    : mergeLines(change.base, change.items, current);
  return { ...change, base: current, items };
}

function amendCard(change: CardChange, lines: string[], allowEmpty: boolean): CardChange {
  const items = lines.map((line) => line.toWellFormed());
  const appends = change.appends && sameLines(items.slice(0, change.base.length), change.base);
  const edited = { ...change, items, appends };
  const problems = cardProblems(edited, allowEmpty);
  if (problems.length > 0)
    throw invalid(
      'Nothing was saved',
      problems.map((problem) => `items ${problem}`),
    );
  return edited;
}

export const replaceCard: Rules<CardChange> = {
  plan: (store, change) =>
    sameLines(cardLines(store, change), change.items)
      ? null
      : (journal) => writeCard(journal, cardKey(change), change.items),
  conflict(store, change) {
    const now = cardLines(store, change);
    return sameLines(now, change.base) ? null : { message: 'The card has changed since.', was: change.base, now };
  },
  rebase: (store, change) => rebaseCard(change, cardLines(store, change)),
  pairs: (_store, change) => [pairOf(change)],
  gist: ({ appends, base, items }) =>
    appends
      ? { target: 'card additions', text: items.slice(base.length).join('\n') }
      : { target: 'card', text: items.join('\n') },
  // Additions follow the card with no new revision, so their edit is read against the card that the person saw.
  amend: (_store, change, { items, base = change.base, allow_empty = false }) =>
    items ? amendCard({ ...change, base }, items, allow_empty) : change,
  // Lines added to the end of a card go on whatever the card has become.
  upToDate: (store, change) => (change.appends ? rebaseCard(change, cardLines(store, change)) : change),
  title: () => null,
  checkInput: (_store, card) => ({ texts: card.items.filter((line) => !card.base.includes(line)), card }),
  isLowRisk: () => false,
  effects: (change) => lineEdits(change).flatMap(effectsOfLine),
  newReaders: () => [],
  reaches: (change, goldenCase, reach) => goldenCase.in === 'context' && reachesPair(change, goldenCase, reach),
};
