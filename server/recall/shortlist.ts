import type { Match } from '../store/term-index.ts';
import type { Candidate, Corpus, Searchable } from './corpus.ts';
import { dateTag, peerTag } from './entries.ts';
import type { QueryWord } from './query.ts';
import { frequencyIn, type Query, type WeighedWord, weightOf } from './rank.ts';

// The part of a search that reads the index. What it reads is bounded, however large the store.

/** A word's newest rows are read up to here. Past it the word is common, and its count is estimated. */
const SAMPLE = 400;
/** For all the words of a pasted page together. */
const MOST_SAMPLED = 6_000;
const MOST_WORDS_USED = 12;
/** With fewer rows than this, other forms of a word are looked for too. */
const FEW = 20;
const EVIDENCE_SHARE = 0.5;

export interface SampledWord extends WeighedWord {
  /** Any of these finds it in the index. */
  forms: string[];
  docs: number[];
  isCommon: boolean;
}

/** A word that no row holds may be half typed, so its beginning will do. Otherwise only the ending may differ. */
function rootOf(term: string, isHeld: boolean): string | null {
  if (!/^\p{LC}+$/u.test(term)) return null;
  const shortest = /^[a-z]+$/.test(term) ? 5 : 4;
  if (term.length >= shortest) return term.slice(0, Math.max(shortest, term.length - 2));
  return isHeld || term.length < 4 ? null : term;
}

/** The most telling words that some row may hold, rarest first. */
export function weigh<Row extends Searchable>(
  corpus: Corpus<Row>,
  words: QueryWord[],
  unindexed: Candidate<Row>[],
): SampledWord[] {
  const size = Math.min(SAMPLE, Math.ceil(MOST_SAMPLED / words.length));
  const isPasted = words.length > MOST_WORDS_USED;
  const sampled = words.flatMap((word) => {
    const exact = corpus.docsMatching([[word.term]], size);
    const recent = unindexed.filter(
      ({ fields }) => frequencyIn(fields.own, { term: word.term, root: null }) > 0,
    ).length;
    const root = rootOf(word.term, exact.length + recent > 0);
    if (isPasted && exact.length + recent === 0) return [];
    const forms = root !== null && exact.length < FEW && !isPasted ? [`${root}*`] : [word.term];
    const docs = forms[0] === word.term ? exact : corpus.docsMatching([forms], size);
    const rows = recent + estimate(corpus, exact.length + recent > 0 ? exact : docs, size);
    return [{ ...word, root, forms, docs, isCommon: docs.length === size, weight: weightOf(word, rows, corpus.size) }];
  });
  return sampled.sort((a, b) => b.weight - a.weight).slice(0, MOST_WORDS_USED);
}

/** How many rows hold a word, judged by how far back its sample reaches. */
function estimate<Row extends Searchable>(corpus: Corpus<Row>, sample: number[], size: number): number {
  if (sample.length < size) return sample.length;
  const [oldest, newest] = corpus.span();
  return (size * (newest - oldest + 1)) / (newest - (sample.at(-1) ?? 0) + 1);
}

/** The rows that hold the most of the query's weight: overall, and among those of each peer or date that it names. */
export function shortlist<Row extends Searchable>(
  corpus: Corpus<Row>,
  query: Omit<Query, 'words'> & { words: SampledWord[] },
  size: number,
): number[] {
  const { words, peers, date } = query;
  const topic = words.filter((word) => !peers.some(({ term }) => term === word.term));
  const among = (tags: string[]): number[] => {
    const docs = heaviest(corpus, topic, [tags], size);
    return docs.length < size ? [...docs, ...corpus.docsMatching([tags], size - docs.length)] : docs;
  };
  const ofPeers = peers.length > 0 ? among(peers.map(({ id }) => peerTag(id))) : [];
  const ofDate = date ? among((date.days.length > 0 ? date.days : [date.month]).map(dateTag)) : [];
  return [...new Set([...heaviest(corpus, words, [], size), ...ofPeers, ...ofDate])];
}

function heaviest<Row extends Searchable>(
  corpus: Corpus<Row>,
  words: SampledWord[],
  within: Match,
  size: number,
): number[] {
  const totals = new Map<number, number>();
  const read = (...match: Match): number[] => corpus.docsMatching([...match, ...within], Math.max(SAMPLE, size));
  for (const [rank, { term, forms, docs, isCommon, weight }] of words.entries()) {
    const holders = new Set(within.length > 0 || (isCommon && size > docs.length) ? read(forms) : docs);
    if (rank > 0 && isCommon && holders.size >= docs.length) {
      // A common word's older rows matter only if they have a rarer word too.
      const rarer = words.slice(0, Math.min(rank, 3)).flatMap((word) => word.forms);
      for (const doc of read(forms, rarer)) holders.add(doc);
    }
    for (const doc of holders) totals.set(doc, (totals.get(doc) ?? 0) + weight);
    if (corpus.evidenceMarks.length === 0) continue;
    for (const doc of read(corpus.evidenceMarks.map((mark) => mark + term))) {
      if (!holders.has(doc)) totals.set(doc, (totals.get(doc) ?? 0) + weight * EVIDENCE_SHARE);
    }
  }
  return highest(totals, size);
}

/** The newest win a tie. Only the totals are sorted, as numbers, which is many times quicker than sorting pairs. */
function highest(totals: Map<number, number>, size: number): number[] {
  if (totals.size <= size) return [...totals.keys()];
  const cut = Float64Array.from(totals.values()).sort().at(-size) ?? 0;
  const above: number[] = [];
  const tied: number[] = [];
  totals.forEach((total, doc) => {
    if (total >= cut) (total > cut ? above : tied).push(doc);
  });
  return [
    ...above,
    ...Float64Array.from(tied)
      .sort()
      .slice(above.length - size),
  ];
}
