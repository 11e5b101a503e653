import { isChoice } from '../language/choices.ts';
import { anyOf, setOf } from '../language/lexicon.ts';
import { isAlike, isIn, personOf } from '../language/terms.ts';
import { type Passage, phraseOf, typed, type Word } from '../language/words.ts';
import { isDenied } from './denials.ts';
import { betterPlaced } from './nearness.ts';
import { type Doubt, type Reading, reworded } from './reading.ts';

/** A run of capitalised words. */
interface Name {
  words: Word[];
}

const MOST_NAMES = 12;
const NOT_NAMES = setOf('dr mr mrs ms st prof professor christmas easter thanksgiving halloween');
const PLACES_A_NAME = setOf('in from to at with on named called dr st');
/** A name after one of these is the old one, and the fact may well have the new. */
const PAST = anyOf('used to, left, old, instead of, switched from, moved from, off');

function namesIn({ words }: Passage, { isSubject }: Reading): Name[] {
  const names: Name[] = [];
  for (const word of words) {
    if (!word.isName || !word.term || isSubject(word) || isChoice(word) || NOT_NAMES.has(word.text) || personOf(word))
      continue;
    const last = names.at(-1);
    if (last && last.words.at(-1) === word.previous && word.previous?.clause === word.clause) last.words.push(word);
    else names.push({ words: [word] });
  }
  return names;
}

/** In text without capitals, a name shows by its place: after the word that the fact has before its own. */
function inPlaceOf(reading: Reading, { words: [first] }: Name): Name[] {
  const lead = first?.previous?.text ?? '';
  if (!PLACES_A_NAME.has(lead)) return [];
  const uncased = reading.cited.filter(({ words }) => !words.some(({ isName }) => isName));
  return uncased.flatMap(({ words }) =>
    words
      .filter((word) => word.term && word.previous?.text === lead && !/\d/.test(word.text) && !isChoice(word))
      .map((word) => ({ words: [word] })),
  );
}

/** "AWS", "k8s" and "Italy" begin as "Amazon Web Services", "Kubernetes" and "Italian" do. */
function mayBeShortened({ words: name }: Name, passages: readonly Passage[]): boolean {
  const [whole, initials] = [name.map(({ text }) => text).join(''), name.map(({ text }) => text[0]).join('')];
  const isShortFor = (text: string): boolean =>
    text === initials ||
    text.slice(0, 4) === whole.slice(0, 4) ||
    (text[0] === whole[0] && Array.from(text.replace(/\d/g, '')).every((letter) => whole.includes(letter)));
  const isAcronym = name.every(({ raw }) => raw === raw.toUpperCase());
  return isAcronym || passages.some(({ words }) => words.some(({ text, term }) => term !== null && isShortFor(text)));
}

function swapped({ fact }: Reading, stated: Name, said: Name): Doubt {
  const theirs = typed(said.words);
  return {
    message: `The message says ${theirs}, not ${typed(stated.words)}.`,
    marked: [stated.words, said.words],
    suggestion: said.words[0]?.isName ? reworded(fact, stated.words, theirs) : undefined,
  };
}

/** Whether a name in the message could be meant in place of the fact's. */
function mayBeRival({ fact }: Reading, { words }: Name): boolean {
  const isUnfit = (word: Word): boolean => isIn([fact], word) || word.isPossessive || /^\p{Lu}{2}$/u.test(word.raw);
  return !words.some(isUnfit) && !isDenied(words) && !PAST.test(phraseOf(words[0]?.clause.words ?? []));
}

function doubtOn(reading: Reading, name: Name, said: readonly Name[]): Doubt | undefined {
  const { cited, earlier, known, otherPerson } = reading;
  const rivals = [...said, ...inPlaceOf(reading, name)]
    .slice(0, MOST_NAMES)
    .filter((rival) => mayBeRival(reading, rival));
  const twins = cited
    .flatMap(({ words }) => words.filter((word) => name.words.some((one) => isAlike(one, word))))
    .map((word) => ({ words: [word] }));
  if (twins.length > 0) {
    // Whom the fact is about is for another rule to judge.
    const rival = name.words.some((word) => otherPerson.includes(word))
      ? undefined
      : betterPlaced(reading, name.words, twins, rivals);
    return rival && swapped(reading, name, rival);
  }
  if (name.words.some((word) => isIn([...earlier, ...known], word)) || mayBeShortened(name, [...cited, ...earlier]))
    return undefined;
  const inItsPlace = rivals.filter(({ words }) => words[0]?.previous?.text === name.words[0]?.previous?.text);
  const rival = betterPlaced(reading, name.words, [], inItsPlace);
  if (rival) return swapped(reading, name, rival);
  // Elsewhere it may be what anyone knows, as in "Munich, Germany" or "for Python packages".
  const lead = name.words[0]?.previous;
  const isTheNews = PLACES_A_NAME.has(lead?.text ?? '') || lead?.text === 'uses' || personOf(lead) !== undefined;
  return isTheNews ? { message: `The message does not name ${typed(name.words)}.`, marked: [name.words] } : undefined;
}

/** A name that the evidence lacks, or gives to something else. */
export function nameDoubt(reading: Reading): Doubt | undefined {
  const said = reading.own.flatMap((passage) => namesIn(passage, reading));
  return namesIn(reading.fact, reading)
    .slice(0, MOST_NAMES)
    .map((name) => doubtOn(reading, name, said))
    .find((doubt) => doubt !== undefined);
}
