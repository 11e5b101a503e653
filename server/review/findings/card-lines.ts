import { type Fact, type Pair, pairOf } from '../../../shared/schemas/rows.ts';
import { shorten, statementForm } from '../../../shared/text/text.ts';
import { likenessTo } from '../../recall/similar.ts';
import { termsOf } from '../../recall/text/analyse.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { cardLines } from '../../store/tables/cards.ts';
import { nameOf } from '../../store/tables/peers.ts';
import { LONGEST_TEXT } from '../checks/likeness.ts';
import { type Relation, relationOf } from '../checks/relations/relation.ts';
import { mergedInto } from '../ops/duplicates.ts';
import type { Fault } from './fault.ts';
import type { Finder } from './finder.ts';

// A card is in every prompt, and its lines have no dates, so it goes on saying what its facts no longer do.

/** Lines that share fewer words with a fact are not put to the rules. */
const LEAST_LIKENESS = 0.4;

const linesOf = cached('memory changes', (store, pair: Pair) =>
  cardLines(store, pair).map((line) => ({ line, terms: termsOf(line) })),
);

function relationTo(store: Store, fact: Fact, line: string): Relation['code'] | undefined {
  if (statementForm(fact.content) === statementForm(line)) return 'repeats_fact';
  const [content = '', stored = ''] = [fact.content, line].map((text) => shorten(text, LONGEST_TEXT));
  return relationOf({ content, stored, subject: nameOf(store, fact.subject_peer_id), said: '', closeness: undefined })
    ?.code;
}

/** The lines that an ended or retracted fact repeats, or an active one contradicts, unless an active fact bears them out. */
export function cardFaults(store: Store, finder: Finder, fact: Fact): Fault[] {
  const pair = pairOf(fact);
  const lines = linesOf(store, pair);
  if (lines.length === 0) return [];
  const likeness = likenessTo(store, pair, fact.content);
  const holds = fact.status === 'active';
  return lines.flatMap(({ line, terms }): Fault[] => {
    if (
      likeness(terms) < LEAST_LIKENESS ||
      relationTo(store, fact, line) !== (holds ? 'outdates_fact' : 'repeats_fact')
    )
      return [];
    const { neighbours } = finder.around({ ...pair, factId: '', content: line, evidence: [] });
    const active = neighbours.map((one) => one.fact).filter(({ status }) => status === 'active');
    const saying = (code: Relation['code']): Fact | undefined =>
      active.find((one) => relationTo(store, one, line) === code);
    if (saying('repeats_fact') || mergedInto(store, fact)) return [];
    const present = holds ? undefined : saying('outdates_fact');
    return [{ kind: 'card', ...pair, facts: present ? [fact, present] : [fact], line }];
  });
}
