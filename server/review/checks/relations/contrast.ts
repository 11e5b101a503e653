import { OTHER_STOP_WORDS } from '../../../recall/text/word-lists.ts';
import { isChoice } from '../language/choices.ts';
import { ENDED, NEGATORS, setOf } from '../language/lexicon.ts';
import { type Quantity, quantitiesIn } from '../language/quantities.ts';
import { personOf } from '../language/terms.ts';
import { type Passage, phraseOf, type Word } from '../language/words.ts';

/** One of two facts. What is its `own`, the other lacks. */
export interface Side {
  /** Its words, without people, names and numbers. */
  topic: Word[];
  ownTopic: Word[];
  ownNames: Word[];
  ownNumbers: Quantity[];
  ownPeople: Word[];
  sharesAName: boolean;
  isNegative: boolean;
}

/** How a new fact differs from a stored one in its words. */
export interface Contrast {
  fresh: Side;
  stored: Side;
  /** How much of their topics they share, from 0 to 1. */
  overlap: number;
}

const FILLERS = setOf('now new currently still always longer anymore named called per every really');
/** Search leaves these out, but "before meals" is not "after meals". */
const SMALL_BUT_TELLING = setOf('before after over under off more most only until');

const keyOf = ({ term, text }: Word): string | null => term ?? (SMALL_BUT_TELLING.has(text) ? text : null);

function sideOf(ours: Passage, theirs: Passage, subject: ReadonlySet<string>): Side {
  const [numbers, otherNumbers] = [quantitiesIn(ours), quantitiesIn(theirs)];
  const counted = new Set(numbers.flatMap(({ words }) => words));
  const otherKeys = new Set(theirs.words.map(keyOf));
  const isOwn = (word: Word): boolean => !otherKeys.has(keyOf(word));
  const isLeftOut = ({ text }: Word): boolean =>
    [subject, OTHER_STOP_WORDS, FILLERS, NEGATORS].some((set) => set.has(text));
  const words = ours.words.filter((word) => keyOf(word) !== null && !counted.has(word) && !isLeftOut(word));
  const people = words.filter((word) => personOf(word));
  const names = words.filter(
    (word) =>
      (word.isName || isChoice(word) || (!word.previous && !word.isPossessive && word.next?.isName)) && !personOf(word),
  );
  const topic = words.filter((word) => !people.includes(word) && !names.includes(word));
  const isSameNumber = (a: Quantity, b: Quantity): boolean =>
    a.value === b.value &&
    ([a, b].some(({ words: [first] }) => !/\d[.:]/.test(first?.raw ?? '')) || a.words[0]?.raw === b.words[0]?.raw);
  return {
    topic,
    ownTopic: topic.filter(isOwn),
    ownNames: names.filter(isOwn),
    ownNumbers: numbers.filter((one) => !otherNumbers.some((other) => isSameNumber(one, other))),
    ownPeople: people.filter(isOwn),
    sharesAName: ![...people, ...names].every(isOwn),
    isNegative: ours.words.some(({ text }) => NEGATORS.has(text)) || ENDED.test(phraseOf(ours.words)),
  };
}

export function contrastOf(fact: Passage, other: Passage, subject: ReadonlySet<string>): Contrast {
  const [fresh, stored] = [sideOf(fact, other, subject), sideOf(other, fact, subject)];
  const all = fresh.topic.length + stored.topic.length;
  return { fresh, stored, overlap: all === 0 ? 0 : 1 - (fresh.ownTopic.length + stored.ownTopic.length) / all };
}

export function valuesOf({ ownNames, ownNumbers }: Side): Word[][] {
  return [...ownNames.map((word) => [word]), ...ownNumbers.map(({ words }) => words)];
}
