import { type Fact, type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { shorten, statementForm } from '../../../shared/text/text.ts';
import { factsMatching, factsStating, likenessTo } from '../../recall/similar.ts';
import { termsOf } from '../../recall/text/analyse.ts';
import { cached } from '../../store/cached.ts';
import type { Steps } from '../../store/connection/slices.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { nameOf } from '../../store/tables/peers.ts';
import { asItStands } from '../../store/tables/validity.ts';
import { LONGEST_TEXT } from '../checks/likeness.ts';
import { type Relation, relationOf } from '../checks/relations/relation.ts';
import { mergedInto } from '../ops/duplicates.ts';
import type { Fault } from './fault.ts';
import type { Finder } from './finder.ts';

// A card is in every prompt, and its lines have no dates, so it goes on saying what its facts no longer do.

/** Lines that share fewer words with a fact are not put to the rules. */
const LEAST_LIKENESS = 0.4;

/** An import may make a card of thousands. A prompt has room for the first of them, so the rest count only word for word. */
const MOST_LINES_READ = 60;
const FOUND_PER_LINE = 4;

const cardOf = cached('memory changes', (store, pair: Pair) => {
  const lines = cardLines(store, pair);
  return {
    byStatement: new Map(lines.map((line) => [statementForm(line), line])),
    first: lines.slice(0, MOST_LINES_READ).map((line) => ({ line, terms: termsOf(line) })),
  };
});

function relationTo(store: Store, fact: Fact, line: string): Relation['code'] | undefined {
  if (statementForm(fact.content) === statementForm(line)) return 'repeats_fact';
  const [content = '', stored = ''] = [fact.content, line].map((text) => shorten(text, LONGEST_TEXT));
  return relationOf({ content, stored, subject: nameOf(store, fact.subject_peer_id), said: '', closeness: undefined })
    ?.code;
}

export function linesRelatedTo(store: Store, fact: Fact, wanted: Relation['code']): string[] {
  const { byStatement, first } = cardOf(store, pairOf(fact));
  if (byStatement.size === 0) return [];
  const likeness = likenessTo(store, fact, fact.content);
  const near = first.flatMap(({ line, terms }) => (likeness(terms) >= LEAST_LIKENESS ? line : []));
  const lines = new Set([byStatement.get(statementForm(fact.content)) ?? [], near].flat());
  return [...lines].filter((line) => relationTo(store, fact, line) === wanted);
}

/** The lines that an ended or retracted fact repeats, or that an active one contradicts. */
function linesAgainst(store: Store, fact: Fact): string[] {
  return linesRelatedTo(store, fact, fact.status === 'active' ? 'outdates_fact' : 'repeats_fact');
}

/** The facts that may have a fault with a card that has changed. */
export function* factsAgainstCard(store: Store, pair: Pair): Steps<string[]> {
  const ids = new Set<string>();
  for (const [place, line] of cardLines(store, pair).entries()) {
    const found = place < MOST_LINES_READ ? factsMatching(store, pair, line, FOUND_PER_LINE) : [];
    for (const fact of [...factsStating(store, pair, line), ...found.map((one) => asItStands(store, one))]) {
      const isStated = fact.status === 'active' && statementForm(fact.content) === statementForm(line);
      if (!isStated && !ids.has(fact.id) && linesAgainst(store, fact).length > 0) ids.add(fact.id);
    }
    yield;
  }
  return [...ids];
}

/** A line that an active fact bears out is no fault. */
export function cardFaults(store: Store, finder: Finder, fact: Fact): Fault[] {
  const [pair, holds] = [pairOf(fact), fact.status === 'active'];
  return linesAgainst(store, fact).flatMap((line): Fault[] => {
    const { neighbours } = finder.around({ ...pair, factId: '', content: line, evidence: [] });
    const active = neighbours.map((one) => one.fact).filter(({ status }) => status === 'active');
    const saying = (code: Relation['code']): Fact | undefined =>
      active.find((one) => relationTo(store, one, line) === code);
    if (saying('repeats_fact') || mergedInto(store, fact)) return [];
    const present = holds ? undefined : saying('outdates_fact');
    return [{ kind: 'card', ...pair, facts: present ? [fact, present] : [fact], line }];
  });
}
