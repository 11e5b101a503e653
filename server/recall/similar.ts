import type { SimilarFact } from '../../shared/schemas/proposals.ts';
import { type Fact, type Pair, pairOf, samePair } from '../../shared/schemas/rows.ts';
import { shorten, statementForm } from '../../shared/text/text.ts';
import { cached } from '../store/cached.ts';
import { indexedFactsStating, unindexedFacts } from '../store/indexes/term-index.ts';
import type { Store } from '../store/store.ts';
import { nameOf } from '../store/tables/peers.ts';
import { find } from './find.ts';
import { operatorScope } from './scope.ts';
import { statementKey } from './search/entries.ts';
import { termsOf } from './text/analyse.ts';

const CANDIDATES = 12;
const WORTH_SHOWING = 0.4;
const MOST_SHOWN = 3;

const unindexedByStatement = cached('memory changes', (store, pair: Pair) => {
  const byStatement = new Map<string, Fact[]>();
  for (const fact of unindexedFacts(store, pair, -1)) {
    const statement = statementForm(fact.content);
    byStatement.set(statement, [...(byStatement.get(statement) ?? []), fact]);
  }
  return byStatement;
});

/** A waiting change is looked up again after every change to memory, and its forms cost more than the lookup. */
const lastAsked = new WeakMap<Pair, { content: string; key: string; wanted: string }>();

function formsOf(pair: Pair, content: string): { key: string; wanted: string } {
  const last = lastAsked.get(pair);
  if (last?.content === content) return last;
  const forms = { content, key: statementKey(pair, content), wanted: statementForm(content) };
  lastAsked.set(pair, forms);
  return forms;
}

/** The pair's facts, of any status, that make the same statement as `content`. */
export function factsStating(store: Store, pair: Pair, content: string): Fact[] {
  const { key, wanted } = formsOf(pair, content);
  const unindexed = unindexedByStatement(store, pairOf(pair));
  // An index entry may be older than its fact, and its key is coarser than a statement, so each is checked against the row.
  const indexed = indexedFactsStating(store, key).filter(
    (fact) => samePair(fact, pair) && statementForm(fact.content) === wanted,
  );
  const facts = [...indexed, ...(unindexed.get(wanted) ?? [])];
  return [...new Map(facts.map((fact) => [fact.id, fact])).values()];
}

/**
 * Measures how many words other texts share with `content`, from 0 to 1.
 * The subject's name does not count, since most of a pair's facts begin with it.
 */
export function likenessTo(store: Store, pair: Pair, content: string): (terms: readonly string[]) => number {
  const name = new Set(termsOf(`${nameOf(store, pair.subject_peer_id)} user`));
  const topicOf = (terms: readonly string[]): Set<string> => new Set(terms.filter((term) => !name.has(term)));
  const ours = topicOf(termsOf(content));
  return (terms) => {
    const theirs = topicOf(terms);
    const shared = [...theirs].filter((term) => ours.has(term)).length;
    return shared === 0 ? 0 : (2 * shared) / (ours.size + theirs.size);
  };
}

/** The pair's facts that are nearest in wording, nearest first. Superseded ones no longer matter. */
export function similarFacts(store: Store, pair: Pair, content: string, exceptIds: readonly string[]): SimilarFact[] {
  const likeness = likenessTo(store, pair, content);
  const { hits } = find(store, operatorScope(store), {
    in: 'facts',
    where: pairOf(pair),
    text: content,
    limit: CANDIDATES,
    effort: 'quick',
    evidence: 'ignored',
  });
  return hits
    .filter(({ row }) => row.status !== 'superseded' && !exceptIds.includes(row.id))
    .map(({ row, fields }) => ({
      id: row.id,
      content: shorten(row.content, 4_000),
      status: row.status,
      created_at: row.created_at,
      similarity: Math.round(likeness(fields.own.split(' ')) * 100) / 100,
    }))
    .filter(({ similarity }) => similarity >= WORTH_SHOWING)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, MOST_SHOWN);
}
