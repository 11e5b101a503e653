import { LIMITS } from '../../../shared/limits.ts';
import type { ContextLine, Omission } from '../../../shared/schemas/context.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { cached } from '../../store/cached.ts';
import type { Store } from '../../store/store.ts';
import { getFact, latestActiveFacts } from '../../store/tables/facts.ts';
import type { Reader } from '../../store/tables/grants.ts';
import type { Meaning } from '../meaning/meaning.ts';
import type { Scope } from '../scope.ts';
import { factLine } from './context-lines.ts';
import { type Relevant, relevantFacts } from './relevance.ts';

const FACTS_PER_SECTION = 8;
const FIRST_CONSIDERED = 12;
const MOST_CONSIDERED = 300;

export interface FactChoice {
  query?: string | undefined;
  meaning?: Meaning;
  /** Facts that the prompt has from elsewhere. */
  without?: (fact: Fact) => boolean;
}

interface Picked {
  durable: ContextLine[];
  retrieved: ContextLine[];
  found: Relevant;
  omitted: Omission[];
}

const durableLine = cached('memory changes', (store, factId: string, reader: Reader) => {
  const fact = getFact(store, factId);
  return fact && factLine(store, fact, reader, 'durable');
});

/** The newest facts, then those that the query is about. Each claim is made once. */
export function pickFacts(
  store: Store,
  scope: Scope,
  reader: Reader,
  { query = '', meaning, without }: FactChoice,
): Picked {
  const withheld = new Set<string>();
  const isLeftOut = (fact: Fact): boolean =>
    Boolean(without?.(fact) || (scope.withheld?.withholds(fact.content) && withheld.add(fact.id)));
  const latest = fillSection(new Map(), isLeftOut, (limit) => ({ facts: latestActiveFacts(store, reader, limit) }));
  const relevant = fillSection(latest.byStatement, isLeftOut, (limit) => {
    const found = relevantFacts(store, scope, reader.subject_id ?? undefined, query, limit, meaning);
    return { found, facts: found.hits.map(({ row }) => row) };
  });
  const omissions = (ids: Iterable<string>, reason: Omission['reason']): Omission[] =>
    [...new Set(ids)].map((fact_id) => ({ fact_id, reason }));
  return {
    durable: latest.picked.flatMap(({ id }) => durableLine(store, id, reader) ?? []),
    retrieved: relevant.picked.map((fact) => factLine(store, fact, reader, 'retrieved')),
    found: relevant.found,
    omitted: [...omissions([...latest.copies, ...relevant.copies], 'duplicate'), ...omissions(withheld, 'claimed')],
  };
}

interface Section {
  picked: Fact[];
  /** The ids of facts that were passed over, because a picked one or an earlier line makes their claim. */
  copies: string[];
  /** The id of the fact that makes each claim so far. */
  byStatement: Map<string, string>;
}

/** Picks a section's facts from those that `fetch` gives, and asks for more while copies leave it short. */
function fillSection<Fetched extends { facts: Fact[] }>(
  earlier: Section['byStatement'],
  isLeftOut: (fact: Fact) => boolean,
  fetch: (limit: number) => Fetched,
  limit = FIRST_CONSIDERED,
): Fetched & Section {
  const fetched = fetch(limit);
  const section: Section = { picked: [], copies: [], byStatement: new Map(earlier) };
  for (const fact of fetched.facts) {
    if (section.picked.length === FACTS_PER_SECTION) break;
    if (isLeftOut(fact)) continue;
    const claim = `${fact.subject_peer_id} ${statementForm(fact.content.slice(0, LIMITS.lineCharacters))}`;
    const maker = section.byStatement.get(claim);
    if (maker === undefined) {
      section.picked.push(fact);
      section.byStatement.set(claim, fact.id);
    } else if (maker !== fact.id) section.copies.push(fact.id);
  }
  const isShort = section.picked.length < FACTS_PER_SECTION && fetched.facts.length === limit;
  return isShort && limit < MOST_CONSIDERED
    ? fillSection(earlier, isLeftOut, fetch, limit * 5)
    : { ...fetched, ...section };
}
