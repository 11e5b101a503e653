import type { Fact, Message } from '../../shared/rows.ts';
import type { FactFilter } from '../store/facts.ts';
import { getMessages, lastMessageId, type MessageFilter } from '../store/messages.ts';
import type { Store } from '../store/store.ts';
import * as index from '../store/term-index.ts';
import { termsOf } from './analyse.ts';
import { filterTerms } from './indexer.ts';

export interface Searchable {
  id: string | number;
  content: string;
  created_at: string;
}

export interface Analysed<Row> {
  row: Row;
  terms: readonly string[];
}

/** The rows that one search may return, and the ways to reach them. Every one applies the filter before any limit. */
export interface Corpus<Row extends Searchable> {
  size: number;
  countWith(term: string): number;
  /** The index's own numbers for the rows that hold the term, newest first. */
  docsWith(term: string, limit: number): number[];
  load(docs: number[]): Row[];
  /** The rows that the index lacks, or `null` if there are too many to analyse for a search. */
  unindexed: Analysed<Row>[] | null;
  byRawWords(words: string[], limit: number): Row[];
}

const MOST_UNINDEXED = 1_000;
/** Past this a term is simply common, and counting on would only cost time. */
const MOST_COUNTED = 20_000;

export function analysed<Row extends Searchable>(row: Row): Analysed<Row> {
  return { row, terms: termsOf(String(row.content)) };
}

export function factCorpus(store: Store, filter: FactFilter): Corpus<Fact> {
  const scope = filterTerms(filter);
  const backlog = store.untilAnyWrite('unindexed fact count', () => index.countUnindexedFacts(store));
  // Reviewing a proposal runs a search for each of its changes, and they share most of their terms.
  const countWith = (term: string): number =>
    store.untilAnyWrite(`facts with ${term}`, () => index.countPostings(store, 'desk_fact_terms', term, MOST_COUNTED));
  const docsWith = (term: string, limit: number): number[] =>
    store.untilAnyWrite(`docs with ${term} ${scope.join(' ')} ${Math.min(limit, countWith(term))}`, () =>
      index.factDocsWith(store, [term, ...scope], limit),
    );
  return {
    size: store.untilMemoryChanges('fact count', () => index.countFacts(store)),
    countWith,
    docsWith,
    load: (docs) => index.factsOfDocs(store, docs, filter),
    unindexed:
      backlog > MOST_UNINDEXED
        ? null
        : store.untilMemoryChanges(`unindexed facts ${JSON.stringify(filter)}`, () =>
            index.unindexedFacts(store, filter, MOST_UNINDEXED).map(analysed),
          ),
    byRawWords: (words, limit) => index.factsByRawWords(store, words, filter, limit),
  };
}

export function messageCorpus(store: Store, filter: MessageFilter): Corpus<Message> {
  return {
    size: lastMessageId(store),
    countWith: (term) => index.countPostings(store, 'desk_message_terms', term, MOST_COUNTED),
    docsWith: (term, limit) => index.messageIdsWith(store, term, filter, limit),
    load: (ids) => getMessages(store, ids),
    unindexed:
      index.countUnindexedMessages(store) > MOST_UNINDEXED
        ? null
        : index.unindexedMessages(store, filter, MOST_UNINDEXED).map(analysed),
    byRawWords: (words, limit) => index.messagesByRawWords(store, words, filter, limit),
  };
}
