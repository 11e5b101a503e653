import type { Fact } from '../../../shared/schemas/rows.ts';
import { isAscii } from '../../../shared/text/plain-form.ts';
import type { Passage } from '../../store/indexes/passages.ts';
import type { Store } from '../../store/store.ts';
import { nameOf } from '../../store/tables/peers.ts';
import { getSetting } from '../../store/tables/settings.ts';
import { find } from '../find.ts';
import type { Meaning } from '../meaning/meaning.ts';
import type { Scope } from '../scope.ts';
import { frequencyIn, hasTerm, type WeighedWord } from '../search/rank.ts';
import { type Found, type Hit, NOTHING_FOUND } from '../search/search.ts';
import { termOf, termsOf } from '../text/analyse.ts';
import { shortenedQuery } from '../text/query.ts';
import { unspacedTopicsIn } from '../text/unspaced-words.ts';
import { EVERYDAY_WORDS } from '../text/word-lists.ts';
import { PART } from '../text/word-parts.ts';

/** Small talk is no question: "good morning" is not about anything good, or about mornings. */
const PLEASANTRIES = new RegExp(
  [
    String.raw`\b(?:good (?:morning|afternoon|evening|night)|^morning|hello|hi|hey|thanks|thank you|please|(?:good)?bye)\b`,
    String.raw`\b(?:(?:that|this|it) (?:works|worked|helps|helped)|makes sense|love (?:it|that|this)|help me|may i|sorry)\b`,
    String.raw`\b(?:(?:good|great|nice) (?:job|work)|have a (?:good|great|nice|lovely) \w+)\b`,
    String.raw`\b(?:guten (?:morgen|tag|abend)|gute nacht|bonne nuit|buen[oa]s (?:d[ií]as|tardes|noches)|bom dia|boa noite)\b`,
    'доброе утро|добрый (?:день|вечер)|早上好|晚上好|你好|谢谢|ありがとう|ขอบคุณ|ครับ|ค่ะ',
  ].join('|'),
  'gi',
);

/** Beside a good match, one with less than this share of its score is noise. */
const SHARE_OF_BEST = 0.28;
const NEARLY_AS_GOOD = 0.8;
/** Fifty facts may have one word of a turn that is about something else. */
const MOST_IN_PASSING = 5;

/** A turn with no more of substance than this many characters is about them, wherever they stand. */
const MOST_LONE_CHARACTERS = 3;

const EVERYDAY_TERMS = new Set(EVERYDAY_WORDS.map(termOf));
const isEveryday = ({ term }: WeighedWord): boolean => EVERYDAY_TERMS.has(term) || /^\d\d?$/.test(term);

const QUESTION = /[?？؟]|^\W*(?:wh\w+|how|do|does)\b/i;
const FIRST_PERSON = /\b(?:i|my|we|our)\b/i;
/** "How do I" asks how anyone would. */
const ASKS_FOR_HELP = /\b(?:how (?:do|to)|(?:can|could|should) (?:i|we|you))\b/i;

const PASSAGES_CONSIDERED = 12;
const PASSAGE_SHARE_OF_BEST = 0.6;
/** A passage needs half of a turn's telling words, within these bounds. */
const PASSAGE_WORDS = { fewest: 2, most: 4 };

const withoutSmallTalk = (turn: string): string => shortenedQuery(turn).replace(PLEASANTRIES, ' ');

/** A claimed match still sets the bar for the others, so the context withholds it only afterwards. */
const withClaimed = (scope: Scope): Scope => ({ ...scope, withheld: null });

/** The beginning of a short word, or two letters after what may be a prefix, is a guess, which is not enough for a prompt. */
function wordsHeld(terms: string, words: WeighedWord[]): WeighedWord[] {
  return words.filter(({ term, root, bases, pieces }) => {
    const isShort = term.length <= 4 && isAscii(term);
    const sure = { term, root: isShort ? null : root, bases: bases.filter(({ length }) => length > 2) };
    return frequencyIn(terms, sure) > 0 && pieces.every((piece) => hasTerm(terms, piece));
  });
}

/** A Chinese word of one character is also in many longer words that have nothing to do with it. */
function withoutStrays(terms: string, text: string, telling: WeighedWord[]): string {
  const characters = telling.filter(({ word }) => word.length === 1 && /^\p{sc=Han}$/u.test(word));
  const isAllAsked = characters.length === telling.length && characters.length <= MOST_LONE_CHARACTERS;
  if (characters.length === 0 || isAllAsked) return terms;
  const words = unspacedTopicsIn(shortenedQuery(text));
  const isStray = (term: string): boolean => !words.includes(term) && characters.some((one) => one.term === term);
  return terms
    .split(' ')
    .filter((term) => !isStray(term))
    .join(' ');
}

/** As "book" is in "MacBook". */
function isOnlyInIdentifier(terms: string, word: WeighedWord): boolean {
  if (!terms.includes(PART + word.term) || !isAscii(word.term)) return false;
  const wholes = terms.split(' ').filter((term) => !term.startsWith(PART));
  return wordsHeld(wholes.join(' '), [word]).length === 0;
}

export interface Relevant extends Found<Fact> {
  /** Hits that a search would list, but that do not earn a place in a prompt. */
  weak: Hit<Fact>[];
  /** The limit cut it off among matches that are nearly as good as the best. */
  isCutShort: boolean;
  /** The turn is about its hits, and does not only name something of theirs in passing. */
  isTopic: boolean;
}

export const NOTHING_RELEVANT: Relevant = { ...NOTHING_FOUND, weak: [], isCutShort: false, isTopic: false };

/** The facts that a turn is about. A prompt is not a result page: where nothing matches well, it gets nothing. */
export function relevantFacts(
  store: Store,
  scope: Scope,
  subjectId: string | undefined,
  turn: string,
  limit: number,
  meaning?: Meaning,
): Relevant {
  const text = withoutSmallTalk(turn);
  if (text.trim() === '') return NOTHING_RELEVANT;
  const found = find(store, withClaimed(scope), {
    in: 'facts',
    about: subjectId,
    text,
    limit,
    effort: 'quick',
    evidence: 'and surroundings',
    meaning,
  });
  const name = subjectId === undefined ? found.query.peers.map(({ term }) => term) : termsOf(nameOf(store, subjectId));
  const leastSimilarity = meaning ? getSetting(store, 'embeddings.min_similarity') : 1;
  // Most of a pair's facts have the subject's name, so it counts only when it is all that was asked.
  const isOneWord = found.query.words.length === 1 && text === turn;
  const topic = found.query.words.filter(({ term }) => isOneWord || !name.includes(term));
  const { date } = found.query;
  const isQuestion = QUESTION.test(text);
  const hasTopic = isQuestion || topic.some(({ isLight }) => !isLight);

  const telling = topic.filter(({ isLight }) => !isLight);

  /** One everyday word in common is chance, and "Keep going" is not about what someone keeps. */
  const hasEnoughOf = (terms: string): boolean => {
    const held = wordsHeld(terms, telling);
    const isMost = held.length * 2 > telling.length && (isQuestion || isOneWord || held.length > 1);
    const inner = topic.filter((word) => isOnlyInIdentifier(terms, word));
    const isChance = (word: WeighedWord): boolean => isEveryday(word) || (inner.length === 1 && inner.includes(word));
    return isMost || !held.every(isChance);
  };
  const isAbout = ({ row, fields, meaning: near }: Hit<Fact>): boolean => {
    if (hasTopic && near && near.similarity >= leastSimilarity) return true;
    if (hasEnoughOf(withoutStrays(fields.own, row.content, telling))) return true;
    const held = wordsHeld(fields.own, topic);
    return isQuestion && held.length > 0 && held.length === topic.length && !found.query.isAbridged;
  };
  // Someone who asks about their own life wants the answer, which may have none of the question's words.
  const isPersonal =
    isQuestion && (topic.length < found.query.words.length || (FIRST_PERSON.test(text) && !ASKS_FOR_HELP.test(text)));
  const isAnswered = ({ fields }: Hit<Fact>): boolean => hasEnoughOf(`${fields.own} ${fields.evidence ?? ''}`);
  const hasMoreThanName = ({ fields, createdAt }: Hit<Fact>): boolean =>
    wordsHeld(Object.values(fields).join(' '), topic).length > 0 || Boolean(date?.nearness(createdAt));
  const isOpen = isPersonal && (date !== null || found.hits.some(isAnswered));
  const about = found.hits.filter((hit) => (isOpen && hasMoreThanName(hit)) || isAbout(hit));
  // A recall profile only orders results, so it has no say in which are good enough.
  const matchOf = ({ score, factors = [] }: Hit<Fact>): number =>
    score / (factors.find(({ source }) => source === 'profile')?.times ?? 1);
  const best = Math.max(...about.map(matchOf));
  const isCentral = ({ fields, meaning: near }: Hit<Fact>): boolean => {
    const held = wordsHeld(fields.own, telling).length;
    return held > 1 || held * 2 >= telling.length || (near?.similarity ?? 0) >= leastSimilarity;
  };
  const good = about.filter((hit) => matchOf(hit) >= best * SHARE_OF_BEST);
  const hits = new Set(good.filter((hit, rank) => isOpen || rank < MOST_IN_PASSING || isCentral(hit)));
  const isTopic = good.some((hit) => isOpen || isCentral(hit));
  const last = found.hits.at(-1);
  const isCutShort = hits.size === limit && last !== undefined && matchOf(last) >= best * NEARLY_AS_GOOD;
  return { ...found, hits: [...hits], weak: found.hits.filter((hit) => !hits.has(hit)), isCutShort, isTopic };
}

/** The same for a repository. It has something on almost any word, so one word in common is rarely enough. */
export function relevantPassages(store: Store, scope: Scope, turn: string): Passage[] {
  const text = withoutSmallTalk(turn);
  const { hits, query } = find(store, withClaimed(scope), {
    in: 'passages',
    text,
    limit: PASSAGES_CONSIDERED,
    effort: 'quick',
  });
  const topic = query.words.filter(({ isLight }) => !isLight);
  const isAboutOneWord = topic.length === 1 && (QUESTION.test(text) || !/\s/.test(turn.trim()));
  const half = Math.min(Math.max(Math.ceil(topic.length / 2), PASSAGE_WORDS.fewest), PASSAGE_WORDS.most);
  const about = hits.filter(
    ({ fields }) => wordsHeld(`${fields.own} ${fields.evidence}`, topic).length >= (isAboutOneWord ? 1 : half),
  );
  return about.filter(({ score }) => score >= (about[0]?.score ?? 0) * PASSAGE_SHARE_OF_BEST).map(({ row }) => row);
}
