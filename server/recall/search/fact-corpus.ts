import { dayOf } from '../../../shared/dates.ts';
import { EPISODIC, type Fact } from '../../../shared/schemas/rows.ts';
import { DAY_MS, parseTimestamp } from '../../../shared/time.ts';
import { cached } from '../../store/cached.ts';
import { factsByRawWords } from '../../store/indexes/raw-words.ts';
import * as index from '../../store/indexes/term-index.ts';
import type { Store } from '../../store/store.ts';
import { countFactsIn, type FactFilter } from '../../store/tables/facts.ts';
import { countGrants, doorsOf } from '../../store/tables/grants.ts';
import { weightsOf } from '../../store/tables/teams.ts';
import { renewedAt } from '../../store/tables/uses.ts';
import { docsOutOfTime, validityOf, zoneOf } from '../../store/tables/validity.ts';
import { VersionedCache } from '../../store/versioned-cache.ts';
import { peersNamed } from '../text/query.ts';
import { searchTermsOf } from '../text/word-parts.ts';
import { type Candidate, type Corpus, estimate, MOST_UNINDEXED } from './corpus.ts';
import { EVIDENCE_MARKS, evidenceTermsOf } from './entries.ts';
import type { Factor } from './rank.ts';
import { isTagged, narrowing } from './tags.ts';

/** Which of the messages behind a fact the requester may read, and so which may help to find it. */
export type ReadableEvidence = 'all' | 'by subject' | 'none';

export interface SearchedFacts extends FactFilter {
  evidence?: ReadableEvidence | undefined;
  /** A search with a limit needs the size only to weigh words, and after a change a count reads every fact again. */
  size?: 'estimated' | undefined;
}

const MARKS: Record<ReadableEvidence, string[]> = {
  all: Object.values(EVIDENCE_MARKS),
  'by subject': [EVIDENCE_MARKS.bySubject],
  none: [],
};

const MOST_SAMPLES = 1_000;
const MOST_ANALYSED = 5_000;
const LONGEST_ANALYSED = 250;
const MOST_KEPT = 200;
const MOST_COUNTED = 2_000;
/** The index lacks the turns around a fact's evidence, so they find it only among this few, which are all ranked. */
const MOST_RANKED_WHOLE = 300;
const HALF_LIFE_MS = 30 * DAY_MS;

/** A conversation keeps finding the same facts. */
const analysed = new Map<string, string>();

function ownTermsOf({ content }: Fact): string {
  const terms = analysed.get(content) ?? searchTermsOf(content).join(' ');
  if (analysed.size >= MOST_ANALYSED) analysed.clear();
  if (content.length <= LONGEST_ANALYSED) analysed.set(content, terms);
  return terms;
}

function fieldsOf(
  row: Fact,
  readable: ReadableEvidence,
  termsBehind: () => index.EvidenceTerms,
): Candidate<Fact>['fields'] {
  const own = ownTermsOf(row);
  if (readable === 'none') return { own };
  const { by_subject, by_others, question, nearby } = termsBehind();
  return readable === 'all'
    ? { own, evidence: `${by_subject} ${by_others}`, question, nearby }
    : { own, evidence: by_subject };
}

/** The reader's recall profile, and the fading of an episodic note. They order results and hide none. */
function factorsOf(
  store: Store,
  { id, kind, created_at }: Fact,
  weights: Map<string, number> | undefined,
  asOf: string,
): Factor[] {
  const weight = weights?.get(kind);
  const factors: Factor[] = weight === undefined ? [] : [{ source: 'profile', what: kind, times: weight }];
  if (kind !== EPISODIC || validityOf(store, id).pinned) return factors;
  const since = renewedAt(store, id) ?? String(created_at);
  const age = Math.max(0, parseTimestamp(asOf).getTime() - parseTimestamp(since).getTime()) || 0;
  return [
    ...factors,
    {
      source: 'fading',
      what: dayOf(zoneOf(store), since) ?? since,
      times: Math.max(0.5 ** (age / HALF_LIFE_MS), Number.EPSILON),
    },
  ];
}

/** About how many facts there are to choose among. Counting a reader's exactly would read every fact. */
function sizeOf(store: Store, { reader, held, ...rest }: FactFilter): number {
  const filter: FactFilter = held?.when === 'now' ? { ...rest, status: 'active' } : rest;
  if (!reader) return countFactsIn(store, filter);
  const { subject_id, agent_id } = reader;
  const own =
    subject_id === null
      ? 0
      : countFactsIn(store, { ...filter, subject_peer_id: subject_id, observer_peer_id: agent_id });
  return own + countGrants(store, doorsOf(reader));
}

function candidateOf(
  store: Store,
  row: Fact,
  { reader, evidence = 'all' }: SearchedFacts,
  termsBehind = () => evidenceTermsOf(store, row),
): Candidate<Fact> {
  const isShared = reader !== undefined && row.observer_peer_id !== reader.agent_id;
  const fields = fieldsOf(row, isShared ? 'none' : evidence, termsBehind);
  return { row, peerId: row.subject_peer_id, createdAt: String(row.created_at), fields };
}

/** Indexing is no change to memory, so what reads the index is keyed on this too. */
const backlogOf = cached('any write', index.countUnindexedFacts);

/** Whether a search of facts is `partial`. */
export function hasLongBacklog(store: Store): boolean {
  return backlogOf(store) > MOST_UNINDEXED;
}

const unindexedIn = cached('memory changes', (store, searched: SearchedFacts, _backlog: number) =>
  index.unindexedFacts(store, searched, MOST_UNINDEXED).map((fact) => candidateOf(store, fact, searched)),
);

function candidatesOf(store: Store, docs: number[], searched: SearchedFacts): Candidate<Fact>[] {
  return index
    .factsOfDocs(store, docs, searched)
    .map(({ fact, terms }) => candidateOf(store, fact, searched, () => terms));
}

const everyCandidate = cached('memory changes', (store, searched: SearchedFacts, _backlog: number) =>
  candidatesOf(store, index.factDocsWhere(store, narrowing(searched)([]), searched, -1), searched),
);

const spanOf = cached('memory changes', (store, match: index.Match, _backlog: number) =>
  index.spanOfFactDocs(store, match),
);

/** A conversation keeps coming back to the same words, and so does a queue of proposals. */
const wayInto = cached('memory changes', (_store, filter: FactFilter) => ({
  narrowed: narrowing(filter),
  samples: new VersionedCache(MOST_SAMPLES),
}));

/** Reads on past the facts that have ended, so that they take no place of one that holds. */
function without(excluded: ReadonlySet<number>, read: (limit: number) => number[], limit: number): number[] {
  if (excluded.size === 0) return read(limit);
  for (let asked = limit; ; asked *= 2) {
    const docs = read(asked);
    const kept = docs.filter((doc) => !excluded.has(doc));
    if (limit < 0 || docs.length < asked || kept.length >= limit) return limit < 0 ? kept : kept.slice(0, limit);
  }
}

export function factCorpus(store: Store, searched: SearchedFacts, asOf: string, bySurroundings = false): Corpus<Fact> {
  const { evidence = 'all', size: counting, ...filter } = searched;
  const { reader, held } = filter;
  const { narrowed, samples } = wayInto(store, filter);
  const backlog = backlogOf(store);
  const weights = reader && weightsOf(store, reader.agent_id);
  const weighed = (candidate: Candidate<Fact>): Candidate<Fact> => ({
    ...candidate,
    factors: factorsOf(store, candidate.row, weights, asOf),
  });
  const outOfTime = held?.when === 'now' ? docsOutOfTime(store, held, backlog) : new Set<number>();
  const read = (match: index.Match, limit: number): number[] =>
    without(outOfTime, (most) => index.factDocsMatching(store, narrowed(match), most), limit);
  const docsMatching: Corpus<Fact>['docsMatching'] = (match, limit, created) => {
    if (created || !isTagged(filter)) return index.factDocsWhere(store, narrowed(match), { ...filter, created }, limit);
    if (limit < 0 || limit > MOST_KEPT) return read(match, limit);
    return samples.at(backlog).get([limit, match], () => read(match, limit));
  };
  const span = (): [number, number] => spanOf(store, narrowed([]), backlog);
  const newest = counting ? samples.at(backlog).get([], () => read([], MOST_COUNTED)) : [];
  const size = newest.length < MOST_COUNTED ? sizeOf(store, filter) : estimate({ span }, newest, MOST_COUNTED);
  return {
    size,
    ...(bySurroundings &&
      size <= MOST_RANKED_WHOLE && { whole: everyCandidate(store, searched, backlog).map(weighed) }),
    docsMatching,
    present: () => ({ zone: zoneOf(store), now: asOf }),
    span,
    evidenceMarks: MARKS[evidence],
    admitter() {
      const inFilter = narrowed([]).length > 0 || !isTagged(filter) ? new Set(docsMatching([], -1)) : null;
      return (docs) => docs.filter((doc) => inFilter?.has(doc) ?? true);
    },
    load: (docs) => candidatesOf(store, docs, searched).map(weighed),
    unindexed: backlog > MOST_UNINDEXED ? null : unindexedIn(store, searched, backlog).map(weighed),
    byRawWords: (words, limit) =>
      factsByRawWords(store, words, filter, limit).map((fact) => weighed(candidateOf(store, fact, searched))),
    peersNamed: (words) => ((reader?.subject_id ?? filter.subject_peer_id) ? [] : peersNamed(store, words)),
  };
}
