import { isEnglish } from '../language/is-english.ts';
import { anyOf, setOf } from '../language/lexicon.ts';
import { isIn } from '../language/terms.ts';
import { type Passage, phraseOf } from '../language/words.ts';
import { type Contrast, valuesOf } from './contrast.ts';
import { shareASlot } from './slots.ts';

const CHANGE = `
  now, no longer, any ?more, instead, new, moved, switched, changed, replaced
  (?:given|gave) up, stopped, quit, retired, sold`;
const STATES_A_CHANGE = anyOf(`${CHANGE}
  left, finished, completed, ended, cancell?ed, paid off, became, become, promoted, passed, taken over`);
const TELLS_OF_A_CHANGE = anyOf(`${CHANGE}
  swapped, took over, (?:up|down) to, upgraded, migrated, for good, these days, used to, old, as of`);
const TELLS_OF_NO_CHANGE = anyOf('as (?:ever|usual|you know|i said), remember, reminder, still, always, never');
const TELLS_OF_AN_ADDITION = anyOf(`
  as well, also, too, on top of, apart from, alongside, besides, in addition, another, second`);
/** One may like, speak or have visited any number of things, so a second is no correction of the first. */
const TAKES_MANY = anyOf(`
  likes?, loves?, enjoys?, dislikes?, hates?, hopes?, plans?, wants?, interested, fan, member, friends?, allergic
  speaks?, knows?, learn\\w+, plays?, reads?, watch\\w+, owns?, has an?, has been
  visited, met, went, attended, ran, saw, bought, had, travell?ed, won, took, set
  (?:son|daughter|brother|sister|child|colleague|cat|dog) (?:is )?(?:named|called)`);
/** And these take one at a time, even if it is not a name. */
export const TAKES_ONE = anyOf(
  'favou?rite (?:\\w+ ){1,3}?(?:is|are), lives (?:in|at|on), works (?:as|at|for), is based in',
);
/** A stored fact with no more than these says only who someone is. */
const ONLY_RELATES = setOf('married older younger elder eldest youngest little big');

/** The signs of a repeat or an update, in two facts and in the message behind the newer. */
export interface Cues {
  overlap: number;
  addsValue: boolean;
  dropsValue: boolean;
  /** One is negative, on a topic that they share. */
  isDenial: boolean;
  sharesOnlyAName: boolean;
  /** It has every word of the stored fact, and more. */
  elaborates: boolean;
  /** Both are about one person's home, job or way to work. */
  sharesASlot: boolean;
  bothNegative: boolean;
  statesChange: boolean;
  tellsOfChange: boolean;
  tellsOfNoChange: boolean;
  tellsOfAddition: boolean;
  /** The person named what the stored fact has and the new one lacks. */
  namesTheOld: boolean;
  takesMany: boolean;
  takesOne: boolean;
  isEnglish: boolean;
}

export function cuesOf(fact: Passage, other: Passage, said: Passage, { fresh, stored, overlap }: Contrast): Cues {
  const [ours, theirs, told] = [phraseOf(fact.words), phraseOf(other.words), phraseOf(said.words)];
  const isInBoth = (pattern: RegExp): boolean => pattern.exec(ours)?.[0] === pattern.exec(theirs)?.[0];
  return {
    overlap,
    addsValue: valuesOf(fresh).length > 0,
    dropsValue: valuesOf(stored).length > 0,
    isDenial: fresh.isNegative !== stored.isNegative && overlap >= 0.5,
    sharesOnlyAName: fresh.sharesAName && overlap === 0,
    elaborates:
      stored.ownTopic.every(({ text }) => ONLY_RELATES.has(text)) &&
      valuesOf(stored).length === 0 &&
      fresh.ownTopic.length + valuesOf(fresh).length > 0,
    sharesASlot: fresh.ownPeople.length + stored.ownPeople.length === 0 && shareASlot(fact.source, other.source),
    bothNegative: fresh.isNegative && stored.isNegative,
    statesChange: STATES_A_CHANGE.test(ours) && !isInBoth(STATES_A_CHANGE),
    tellsOfChange: TELLS_OF_A_CHANGE.test(told),
    tellsOfNoChange: TELLS_OF_NO_CHANGE.test(told),
    tellsOfAddition: TELLS_OF_AN_ADDITION.test(told) || /\balso\b/.test(ours),
    namesTheOld: stored.ownNames.some((word) => isIn([said], word)),
    takesMany: TAKES_MANY.test(ours),
    takesOne: TAKES_ONE.test(ours) && isInBoth(TAKES_ONE),
    isEnglish: isEnglish(fact.source),
  };
}
