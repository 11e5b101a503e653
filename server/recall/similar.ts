import { type Fact, type Pair, pairOf, samePair } from '../../shared/schemas/rows.ts';
import { statementForm } from '../../shared/text/text.ts';
import { similarity, textKey } from '../models/vectors.ts';
import { cached } from '../store/cached.ts';
import { indexedFactsStating, unindexedFacts } from '../store/indexes/term-index.ts';
import { cachedVector } from '../store/indexes/vectors.ts';
import type { Store } from '../store/store.ts';
import { nameOf } from '../store/tables/peers.ts';
import { asItStands, heldNow } from '../store/tables/validity.ts';
import { find } from './find.ts';
import { withMeaning } from './meaning/nearest.ts';
import type { StatementMeaning } from './meaning/statements.ts';
import { operatorScope } from './scope.ts';
import { statementKey } from './search/entries.ts';
import { factCorpus } from './search/fact-corpus.ts';
import { termsOf } from './text/analyse.ts';

export const CANDIDATES = 12;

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

/** The pair's facts, of any status, that make the same statement as `content`. One that has ended counts as superseded. */
export function factsStating(store: Store, pair: Pair, content: string): Fact[] {
  const { key, wanted } = formsOf(pair, content);
  const unindexed = unindexedByStatement(store, pairOf(pair));
  // An index entry may be older than its fact, and its key is coarser than a statement, so each is checked against the row.
  const indexed = indexedFactsStating(store, key).filter(
    (fact) => samePair(fact, pair) && statementForm(fact.content) === wanted,
  );
  const facts = [...indexed, ...(unindexed.get(wanted) ?? [])];
  return [...new Map(facts.map((fact) => [fact.id, fact])).values()].map((fact) => asItStands(store, fact));
}

/** A stored fact beside a new text. */
export interface Neighbour {
  fact: Fact;
  /** How many of their words they share, from 0 to 1. */
  byWords: number;
  /** The cosine of their vectors, if both have one. */
  byMeaning: number | undefined;
  /** How much nearer it is to the other neighbours than they are. A vague fact, such as "is married", is near everything. */
  vagueness: number;
}

export interface Neighbourhood {
  /** In no order, and of any status. */
  neighbours: Neighbour[];
  /** The cosines of the pair's nearest active facts, highest first. They show what this model calls near. */
  cosines: number[];
}

/** What a fact may call its subject. */
export function termsForPeer(store: Store, peerId: string): Set<string> {
  return new Set(termsOf(`${nameOf(store, peerId)} user`));
}

/**
 * Measures how many words other texts share with `content`, from 0 to 1.
 * The subject's name does not count, since most of a pair's facts begin with it.
 */
export function likenessTo(store: Store, pair: Pair, content: string): (terms: readonly string[]) => number {
  const name = termsForPeer(store, pair.subject_peer_id);
  const topicOf = (terms: readonly string[]): Set<string> => new Set(terms.filter((term) => !name.has(term)));
  const ours = topicOf(termsOf(content));
  return (terms) => {
    const theirs = topicOf(terms);
    const shared = [...theirs].filter((term) => ours.has(term)).length;
    return shared === 0 ? 0 : (2 * shared) / (ours.size + theirs.size);
  };
}

/** The facts that best match the words of a text. */
export function factsMatching(store: Store, among: Pair & { status?: 'active' }, text: string, limit: number): Fact[] {
  const where = { ...among, size: 'estimated' } as const;
  const wanted = { in: 'facts', where, text, limit, effort: 'quick', evidence: 'ignored' } as const;
  return find(store, operatorScope(store), wanted).hits.map(({ row }) => row);
}

function vaguenessAmong(vectors: Map<string, Float32Array>): Map<string, number> {
  const embedded = [...vectors].map(([id, vector]) => ({ id, vector }));
  const mean = (numbers: number[]): number => numbers.reduce((sum, one) => sum + one, 0) / Math.max(1, numbers.length);
  const toOthers = embedded.map((one) =>
    mean(embedded.flatMap((other) => (other === one ? [] : similarity(one.vector, other.vector)))),
  );
  return new Map(embedded.map(({ id }, index) => [id, (toOthers[index] ?? 0) - mean(toOthers)]));
}

/** Measures these facts against a text. */
export function asNeighbours(
  store: Store,
  statement: Pair & { content: string },
  facts: readonly Fact[],
  meaning: StatementMeaning,
): Neighbour[] {
  const found = [...new Map(facts.map((fact) => [fact.id, fact])).values()];
  const vectors = new Map(
    found.flatMap(({ id, content }) => {
      const vector = meaning && cachedVector(store, meaning.endpoint.model, textKey(content))?.vector;
      return vector ? [[id, vector] as const] : [];
    }),
  );
  const vagueness = vaguenessAmong(vectors);
  const likeness = likenessTo(store, statement, statement.content);
  return found.map((fact) => {
    const vector = vectors.get(fact.id);
    return {
      fact: asItStands(store, fact),
      byWords: likeness(termsOf(fact.content)),
      byMeaning: meaning && vector && similarity(vector, meaning.vector),
      vagueness: vagueness.get(fact.id) ?? 0,
    };
  });
}

/** The pair's facts that are nearest in their words and, if the text has a vector, in meaning. */
export function neighboursOf(store: Store, pair: Pair, content: string, meaning: StatementMeaning): Neighbourhood {
  const active = { ...pair, status: 'active', held: heldNow(store), evidence: 'none', size: 'estimated' } as const;
  const corpus = factCorpus(store, active, store.now());
  const { closeness } = withMeaning(store, 'facts', corpus, meaning);
  const nearest = closeness?.nearest ?? [];
  const byMeaning = closeness ? corpus.load(nearest.slice(0, CANDIDATES).map(({ doc }) => doc)) : [];
  const found = [...factsMatching(store, pair, content, CANDIDATES), ...byMeaning.map(({ row }) => row)];
  return {
    neighbours: asNeighbours(store, { ...pair, content }, found, meaning),
    cosines: nearest.map(({ similarity }) => similarity),
  };
}
