import type { Fact } from '../../shared/rows.ts';
import { countFactsIn, type FactFilter } from '../store/facts.ts';
import type { Store } from '../store/store.ts';
import * as index from '../store/term-index.ts';
import { termsOf } from './analyse.ts';
import { type Candidate, type Corpus, MOST_UNINDEXED } from './corpus.ts';
import { EVIDENCE_MARKS, evidenceTermsOf, narrowing } from './entries.ts';
import { peersNamed } from './query.ts';

/** Which of the messages behind a fact the requester may read, and so which may help to find it. */
export type ReadableEvidence = 'all' | 'by subject' | 'none';

export interface FactScope extends FactFilter {
  evidence?: ReadableEvidence | undefined;
}

const MARKS: Record<ReadableEvidence, string[]> = {
  all: Object.values(EVIDENCE_MARKS),
  'by subject': [EVIDENCE_MARKS.bySubject],
  none: [],
};

function candidateOf(row: Fact, readable: ReadableEvidence, termsBehind: () => index.EvidenceTerms): Candidate<Fact> {
  const fields: Candidate<Fact>['fields'] = { own: termsOf(row.content).join(' ') };
  if (readable === 'by subject') fields.evidence = termsBehind().by_subject;
  if (readable === 'all') {
    const { by_subject, by_others, question, nearby } = termsBehind();
    Object.assign(fields, { evidence: `${by_subject} ${by_others}`, question, nearby });
  }
  return { row, peerId: row.subject_peer_id, createdAt: String(row.created_at), fields };
}

export function factCorpus(store: Store, { evidence = 'all', ...filter }: FactScope): Corpus<Fact> {
  const key = JSON.stringify(filter);
  const narrowed = store.untilMemoryChanges(`narrowing ${key}`, () => narrowing(filter));
  const analysed = (fact: Fact): Candidate<Fact> => candidateOf(fact, evidence, () => evidenceTermsOf(store, fact));
  const backlog = store.untilAnyWrite('unindexed fact count', () => index.countUnindexedFacts(store));
  const unindexed = (): Candidate<Fact>[] =>
    store.untilMemoryChanges(`unindexed facts ${key} ${evidence} ${backlog}`, () =>
      index.unindexedFacts(store, filter, MOST_UNINDEXED).map(analysed),
    );
  return {
    size: countFactsIn(store, filter),
    docsMatching: (match, limit) => index.factDocsMatching(store, narrowed(match), limit),
    span: () =>
      store.untilMemoryChanges(`fact span ${key} ${backlog}`, () => index.spanOfFactDocs(store, narrowed([]))),
    evidenceMarks: MARKS[evidence],
    load: (docs) =>
      index.factsOfDocs(store, docs, filter).map(({ fact, terms }) => candidateOf(fact, evidence, () => terms)),
    unindexed: backlog > MOST_UNINDEXED ? null : unindexed(),
    byRawWords: (words, limit) => index.factsByRawWords(store, words, filter, limit).map(analysed),
    peersNamed: (words) => (filter.subject_peer_id ? [] : peersNamed(store, words)),
  };
}
