import type { Match } from '../../store/indexes/term-index.ts';
import { isUnspaced } from '../text/analyse.ts';
import type { QueryWord } from '../text/query.ts';
import { PART } from '../text/word-parts.ts';
import { type Candidate, type Corpus, estimate, type Searchable } from './corpus.ts';
import { frequencyIn, PART_OF_A_WORD, type Query, timesWhole, type WeighedWord, weightOf } from './rank.ts';
import { dateTag, peerTag } from './tags.ts';

// The part of a search that reads the index. What it reads is bounded, however large the store.

/** For all the words of a pasted page together. */
const MOST_SAMPLED = 6_000;
const MOST_WORDS_USED = 12;
/** With fewer rows than this, other forms of a word are looked for too. */
const FEW = 20;
const EVIDENCE_SHARE = 0.5;

/** How much of the index a search reads. */
export interface Effort {
  /** How many of a word's newest rows are read. Past that the word is common, and its count is estimated. */
  sample: number;
  /** How many of the common words have their older rows read too, where those have another word. */
  crossed: number;
  /** Evidence and the parts of words are read for a word that fewer rows than this have in their own text. */
  evidenceBelow: number;
  /** Ranking may reorder the shortlist, so that is longer than the limit by this. */
  spare: number;
}

export interface SampledWord extends WeighedWord {
  /** Any of these finds it in the index. */
  forms: string[];
  docs: number[];
  /** Those that have the word itself, if `forms` finds more. */
  exact: Set<number> | undefined;
  isCommon: boolean;
}

/** The terms under which the index holds a word inside other words, or those inside it. */
function partsOf({ term, bases }: QueryWord): string[] {
  return isUnspaced(term) ? [] : [...bases, ...[term, ...bases].map((one) => PART + one)];
}

/** The most telling words that some row may hold, rarest first. */
export function weigh<Row extends Searchable>(
  corpus: Corpus<Row>,
  words: QueryWord[],
  unindexed: Candidate<Row>[],
  { sample, evidenceBelow }: Effort,
): SampledWord[] {
  const size = Math.min(sample, Math.ceil(MOST_SAMPLED / (words.length || 1)));
  const isPasted = words.length > MOST_WORDS_USED;
  const read = words.map((word) => {
    const exact = corpus.docsMatching([[word.term]], size);
    return { word, exact, parts: exact.length < Math.min(size, Math.max(evidenceBelow, FEW)) ? partsOf(word) : [] };
  });
  // Plain English has no parts, and one look for all of them spares a look for each.
  const everyPart = read.flatMap(({ parts }) => parts);
  const hasParts = everyPart.length > 0 && corpus.docsMatching([everyPart], 1).length > 0;
  const sampled = read.flatMap(({ word, exact, parts }): SampledWord[] => {
    const recent = unindexed.filter(({ fields }) => timesWhole(fields.own, word.term) > 0).length;
    const isHeld = exact.length + recent > 0;
    // A short word that no row holds may be half typed, so its beginning will do.
    const root = word.root ?? (!isHeld && /^[a-z]{4}$/.test(word.term) ? word.term : null);
    const forms = [
      root !== null && exact.length < FEW && !isPasted ? `${root}*` : word.term,
      ...(hasParts ? parts : []),
    ];
    const docs = forms.join() === word.term ? exact : corpus.docsMatching([forms], size);
    const isUnindexed = (): boolean =>
      unindexed.some(({ fields }) => frequencyIn(fields.own, { ...word, root: null }) > 0);
    if (isPasted && docs.length === 0 && !isUnindexed()) return [];
    const weight = weightOf(word, recent + estimate(corpus, isHeld ? exact : docs, size), corpus.size);
    const own = docs.length > exact.length ? new Set(exact) : undefined;
    return [{ ...word, root, forms, docs, exact: own, isCommon: docs.length === size, weight }];
  });
  return sampled.sort((a, b) => b.weight - a.weight).slice(0, MOST_WORDS_USED);
}

/** The rows that hold the most of the query's weight: overall, and among those of each peer or date that it names. */
export function shortlist<Row extends Searchable>(
  corpus: Corpus<Row>,
  query: Omit<Query, 'words'> & { words: SampledWord[] },
  size: number,
  effort: Effort,
): number[] {
  const { words, peers, date } = query;
  const topic = words.filter((word) => !peers.some(({ term }) => term === word.term));
  const among = (tags: string[], rows = corpus): number[] => {
    const docs = heaviest(rows, topic, [tags], size, effort);
    return docs.length < size ? [...docs, ...rows.docsMatching([tags], size - docs.length)] : docs;
  };
  const ofPeers = peers.length > 0 ? among(peers.map(({ id }) => peerTag(id))) : [];
  const docsMatching = (match: Match, limit: number): number[] => corpus.docsMatching(match, limit, date?.between);
  const ofDate = date?.inUtc.flatMap((dates) => among(dates.map(dateTag), { ...corpus, docsMatching })) ?? [];
  return [...new Set([...heaviest(corpus, words, [], size, effort), ...ofPeers, ...ofDate])];
}

function heaviest<Row extends Searchable>(
  corpus: Corpus<Row>,
  words: SampledWord[],
  within: Match,
  size: number,
  effort: Effort,
): number[] {
  const limit = Math.max(effort.sample, size);
  const read = (...match: Match): number[] => corpus.docsMatching([...match, ...within], limit);
  const lists = words.map((word) => {
    const isSampled = within.length === 0 && (!word.isCommon || word.docs.length >= size);
    const docs = isSampled ? word.docs : read(word.forms);
    return {
      ...word,
      holders: new Set(word.exact && within.length === 0 ? [...docs, ...word.exact] : docs),
      isCut: isSampled ? word.isCommon : docs.length === limit,
    };
  });

  // A common word's older rows matter only if they have another of the words too.
  const rare = lists.filter(({ isCut, holders }) => !isCut && holders.size > 0).flatMap(({ forms }) => forms);
  const common = lists.filter(({ isCut }) => isCut).slice(0, effort.crossed);
  const [rarest] = common;
  for (const word of common) {
    if (rare.length > 0) for (const doc of read(word.forms, rare)) word.holders.add(doc);
    if (!rarest || word === rarest) continue;
    for (const doc of read(word.forms, rarest.forms)) for (const { holders } of [word, rarest]) holders.add(doc);
  }

  const totals = new Map<number, number>();
  const credit = (doc: number, weight: number): unknown => totals.set(doc, (totals.get(doc) ?? 0) + weight);
  for (const { term, holders, exact, weight } of lists) {
    for (const doc of holders) credit(doc, exact?.size && !exact.has(doc) ? weight * PART_OF_A_WORD : weight);
    const marked = holders.size < effort.evidenceBelow ? corpus.evidenceMarks.map((mark) => mark + term) : [];
    for (const doc of marked.length > 0 ? read(marked) : [])
      if (!holders.has(doc)) credit(doc, weight * EVIDENCE_SHARE);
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
