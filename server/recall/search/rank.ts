import type { Reason } from '../../../shared/schemas/ranking.ts';
import type { NamedDate } from '../text/named-date.ts';
import type { NamedPeer, QueryWord } from '../text/query.ts';
import { PART } from '../text/word-parts.ts';

// BM25 over several fields, with a few boosts. Nothing here reads the store.

/** How much a word counts in each field, beside the row's own text. */
const FIELDS = {
  own: { weight: 1, signal: 'words', says: 'Has' },
  // A fact and the message it came from say one thing in two wordings.
  evidence: { weight: 0.5, signal: 'evidence', says: 'Its evidence has' },
  citing: { weight: 0.5, signal: 'cited_by', says: 'A fact that cites it has' },
  // An answer seldom repeats the words of its question.
  question: { weight: 0.6, signal: 'neighbours', says: 'It answers a question with' },
  nearby: { weight: 0.3, signal: 'neighbours', says: 'The turns around it have' },
} as const;
export type Field = keyof typeof FIELDS;

const SATURATION = 1;
/** Low, because memories are short and a longer one is rarely less to the point. */
const LENGTH_PENALTY = 0.1;
const TYPICAL_LENGTH = 80;
export const PART_OF_A_WORD = 0.5;
const SEVERAL_PARTS = 0.8;
const LIGHT_WORD = 0.5;
const NAMED_PEER_BOOST = 0.6;
/** A name counts once: in that peer's own rows, the boost stands in for the word. */
const OWN_NAME = 0.05;
const MENTIONED_NAME = 0.5;
const DATE_POINTS = { month: 3, day: 8 };

export interface WeighedWord extends QueryWord {
  weight: number;
}

export interface Query {
  words: WeighedWord[];
  /** The text has more words than these. */
  isAbridged: boolean;
  peers: NamedPeer[];
  date: NamedDate | null;
}

/** Multiplies a row's score, whatever the query. */
export interface Factor {
  source: 'profile' | 'fading';
  what: string;
  times: number;
}

export interface Rankable {
  /** The speaker or the subject. */
  peerId: string;
  createdAt: string;
  /** Each field's terms, with a space between them. */
  fields: { own: string } & Partial<Record<Field, string>>;
  factors?: Factor[];
  meaning?: { similarity: number; points: number };
}

export function weightOf({ isLight, isInner, pieces }: QueryWord, rowsWithIt: number, rows: number): number {
  const rarity = Math.log(1 + (Math.max(rows, rowsWithIt) - rowsWithIt + 0.5) / (rowsWithIt + 0.5));
  // All the words of an identifier together weigh less than it does.
  return (isLight ? rarity * LIGHT_WORD : rarity) / (isInner ? pieces.length + 1 : 1);
}

const frequencyOfTerm = (terms: string, term: string): number => frequencyIn(terms, { term, root: null, bases: [] });

export function timesWhole(terms: string, term: string): number {
  return Math.floor(frequencyOfTerm(terms, term));
}

/** As a word, or inside one. */
export function hasTerm(terms: string, term: string): boolean {
  return frequencyOfTerm(terms, term) > 0;
}

/** How often the terms hold the word. Its other forms, and words that have it inside, never add up to a whole one. */
export function frequencyIn(
  terms: string,
  { term, root, bases }: Pick<WeighedWord, 'term' | 'root' | 'bases'>,
): number {
  const start = root ?? term;
  let [whole, others] = [0, 0];
  for (let at = terms.indexOf(start); at >= 0; at = terms.indexOf(start, at + start.length)) {
    const before = terms[at - 1] ?? ' ';
    if (before !== ' ' && before !== PART) continue;
    const isSame = terms.startsWith(term, at) && (terms[at + term.length] ?? ' ') === ' ';
    if (isSame && before === ' ') whole += 1;
    else if (isSame || (root !== null && before === ' ')) others += 1;
  }
  if (others > 0) return whole + (others === 1 ? PART_OF_A_WORD : SEVERAL_PARTS);
  if (whole > 0 || bases.length === 0) return whole;
  return bases.some((base) => hasTerm(terms, base)) ? PART_OF_A_WORD : 0;
}

type Credit = (
  source: Field | 'part' | 'peer' | 'date' | 'meaning' | Factor['source'],
  points: number,
  what: string,
) => void;

const FIELD_NAMES = Object.keys(FIELDS) as Field[];

/** The row's score. `credit` is told where each part of it comes from. */
export function score(
  { peerId, createdAt, fields, factors = [], meaning }: Rankable,
  { words, peers, date }: Query,
  credit?: Credit,
): number {
  const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * fields.own.length) / TYPICAL_LENGTH);
  const peer = peers.find(({ id }) => id === peerId);
  const filled = FIELD_NAMES.filter((field) => fields[field]);
  const inField = (field: Field, word: WeighedWord): number =>
    FIELDS[field].weight * frequencyIn(fields[field] ?? '', word);
  let total = 0;
  for (const word of words) {
    let frequency = 0;
    for (const field of filled) frequency += inField(field, word);
    if (frequency === 0) continue;
    const isName = words.length > peers.length && peers.some(({ term }) => term === word.term);
    const share = isName ? (peer?.term === word.term ? OWN_NAME : MENTIONED_NAME) : 1;
    const points = (share * word.weight * frequency * (SATURATION + 1)) / (frequency + damping);
    total += points;
    for (const field of credit ? filled.filter((one) => inField(one, word)) : []) {
      const isPart = field === 'own' && timesWhole(fields.own, word.term) === 0;
      credit?.(isPart ? 'part' : field, (points * inField(field, word)) / frequency, word.word);
    }
  }
  const nearness = date?.nearness(createdAt);
  if (date && nearness) {
    total += DATE_POINTS[nearness];
    credit?.('date', DATE_POINTS[nearness], date.text);
  }
  if (meaning && meaning.points > 0) {
    total += meaning.points;
    credit?.('meaning', meaning.points, meaning.similarity.toFixed(2));
  }
  const boost = peer ? [{ source: 'peer' as const, what: peer.name, times: 1 + NAMED_PEER_BOOST }] : [];
  for (const { source, what, times } of [...boost, ...factors]) {
    credit?.(source, total * (times - 1), what);
    total *= times;
  }
  return total;
}

const SOURCES = {
  ...FIELDS,
  part: { signal: 'word_parts', says: 'Has a word like' },
  peer: { signal: 'named_peer', says: 'By or about' },
  date: { signal: 'named_date', says: 'Dated around' },
  meaning: { signal: 'meaning', says: 'Its meaning has a similarity of' },
  profile: { signal: 'profile', says: "The agent's recall profile weighs" },
  fading: { signal: 'fading', says: 'An episodic note, fading since' },
} as const;

/** The score in words, weightiest first. */
export function reasonsFor(row: Rankable, query: Query): Reason[] {
  const reasons = new Map<string, Reason>();
  score(row, query, (source, points, what) => {
    const { signal, says } = SOURCES[source];
    const earlier = reasons.get(source);
    const shown = source === 'meaning' ? what : `“${what}”`;
    const text = earlier ? `${earlier.text}, ${shown}` : `${says} ${shown}`;
    reasons.set(source, { signal, text, points: (earlier?.points ?? 0) + points });
  });
  return [...reasons.values()].sort((a, b) => b.points - a.points);
}
