import { quoted } from '../../../../shared/text/text.ts';
import { anyOf, FIRST_PERSON, setOf } from '../language/lexicon.ts';
import { type Clause, clausesOf, hasAny, phraseOf, typed, type Word } from '../language/words.ts';
import {
  answered,
  denialIn,
  deniedVerb,
  isNegative,
  isNegator,
  laterDenial,
  mistakenBelief,
  SAYS_NO,
  SAYS_YES,
} from './denials.ts';
import { type Doubt, markedWith, type Reading } from './reading.ts';

/** They have a "no" in their sense, so a message may put them either way. */
const NEGATIVE_IN_SENSE = anyOf(`
  avoid\\w*, dislikes?, hates?, refus\\w+, declin\\w+, reject\\w+, den(?:y|ies|ied), lacks?, lost, fail\\w*, un(?:able|available|willing|comfortable|happy)
  struggl\\w+, difficult\\w*, trouble, hard, poor\\w*, bad\\w*, afraid, fear\\w*, scared, negative
  allerg\\w+, intoleran\\w+, deaf, blind, vegan, vegetarian, sober, free, alone, only, less, limits?
  ban\\w*, forbid\\w*, prefers?, \\w+blind, must, insists?, instead, rather, against, skips?, off, left, disabled?, removed?`);
const ASSERTS = setOf('i im we am is are have has do does can still');
const CONTRASTS = new Set([...FIRST_PERSON, 'but']);

/** The message says it plainly, and nowhere takes it back. */
function affirms({ fact, claim, echoes, echoedBy }: Reading, anchor: Clause, negator: Word): boolean {
  const { sentence } = anchor;
  const denied = claim.filter(({ start }) => start > negator.start);
  if (2 * echoedBy(anchor.words).filter((word) => denied.includes(word)).length < denied.length) return false;
  if (sentence.endsInQuestionMark || NEGATIVE_IN_SENSE.test(phraseOf(sentence.words))) return false;
  // "I play on Mondays" may be how it used to be, so only a "still" contradicts a "no longer".
  const hasEnded = phraseOf(fact.words).includes('no longer');
  const asserts = ({ text, next }: Word): boolean =>
    (hasEnded ? text === 'still' : ASSERTS.has(text)) && (echoes(next) || echoes(next?.next));
  const bearsOnIt = ({ words, sentence: own }: Clause): boolean =>
    hasEnded || words.some(echoes) || (own === sentence && hasAny(words, CONTRASTS));
  return (
    anchor.words.some(asserts) &&
    !clausesOf(sentence.passage).some((clause) => isNegative(clause.words) && bearsOnIt(clause))
  );
}

/** The fact denies what the message says. */
function flippedToNo(reading: Reading): Doubt | undefined {
  const negator = reading.fact.words.find(isNegator);
  if (!negator) return undefined;
  const isQualified = reading.own.some(({ words }) => isNegative(words) || words.some(({ text }) => text === 'but'));
  const said =
    reading.anchors.slice(0, 1).find((anchor) => affirms(reading, anchor, negator))?.words ??
    (isQualified || negator.next?.text === 'longer' ? undefined : answered(reading, SAYS_YES));
  return (
    said && {
      message: `The fact says ${quoted(negator.raw)}, but the message says ${quoted(typed(said))}.`,
      marked: [[negator], said],
    }
  );
}

/** The message denies what the fact says, or the other way round. */
export function negationDoubt(reading: Reading): Doubt | undefined {
  const { fact, anchors } = reading;
  const isPositive = !isNegative(fact.words) && !NEGATIVE_IN_SENSE.test(phraseOf(fact.words));
  const denial = [
    ...(isPositive
      ? [answered(reading, SAYS_NO), ...anchors.map((anchor) => denialIn(reading, anchor)), deniedVerb(reading)]
      : []),
    ...anchors.map((anchor) => laterDenial(reading, anchor)),
    ...(anchors.length === 1 ? anchors.map(mistakenBelief) : []),
  ].find((words) => words !== undefined);
  if (!denial) return flippedToNo(reading);
  return {
    message: `The message seems to say the opposite: ${quoted(typed(denial))}.`,
    marked: markedWith(reading, denial),
  };
}
