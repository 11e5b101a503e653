import type { Mark } from '../../../../shared/schemas/proposals.ts';
import { sameLines } from '../../../../shared/text/text.ts';
import { isChoice } from '../language/choices.ts';
import { ENDED, KIN, setOf } from '../language/lexicon.ts';
import { namesOf, personOf } from '../language/terms.ts';
import { markOf, type Passage, passageOf, type Word } from '../language/words.ts';
import { type Contrast, contrastOf, type Side, valuesOf } from './contrast.ts';
import { type Cues, cuesOf } from './cues.ts';

/** A new fact beside a stored one. */
export interface Pairing {
  content: string;
  stored: string;
  subject: string;
  /** The subject's own words behind the new fact. */
  said: string;
  /** By meaning: 0 for two facts that share only their subject, and 1 for the same one. */
  closeness: number | undefined;
}

export interface Relation {
  code: 'repeats_fact' | 'outdates_fact';
  check: 'rules' | 'meaning';
  /** Orders the relations of one new fact. */
  strength: number;
  /** What is new in an update. */
  marks: Mark[];
}

const COMPARES = setOf('not over than to instead rather before after');

const SAME_WORDS = 0.8;
const SAME_FRAME = 0.65;
/** In words of a topic. */
const SAYS_MUCH = 5;

/** A sign, and what it adds to two facts' closeness in meaning. */
type Points = Partial<Record<keyof Cues, number>>;

/** Words and names in common draw two vectors together whatever is said, so a repeat must be closer for them. */
const REPEAT = {
  needs: 0.41,
  points: {
    overlap: -0.2,
    elaborates: -0.15,
    sharesOnlyAName: -0.2,
    addsValue: -0.15,
    dropsValue: -0.05,
    bothNegative: -0.12,
    statesChange: -0.05,
    tellsOfChange: -0.05,
    tellsOfNoChange: 0.1,
    tellsOfAddition: -0.1,
  },
};
const UPDATE = {
  needs: 0.83,
  points: {
    statesChange: 0.3,
    tellsOfChange: 0.2,
    namesTheOld: 0.15,
    sharesASlot: 0.37,
    overlap: 0.1,
    bothNegative: -0.2,
    elaborates: -0.15,
    tellsOfNoChange: -0.1,
    tellsOfAddition: -0.2,
    sharesOnlyAName: -0.05,
  },
};
/** Below this, no cue makes an update of a fact on another topic. */
const LEAST_CLOSENESS = 0.2;

/** "3 May 2026" and "Ford Transit" are one each. */
function runsOfValues(side: Side): number {
  const words = valuesOf(side).flat();
  return words.filter(
    ({ previous }) =>
      !words.some((word) => word === previous || (previous?.text === 'of' && word === previous.previous)),
  ).length;
}

/** "Her son is nine" has nothing to do with "her daughter is seven", nor "her wife is vegan" with "is vegan". */
function areAboutOthers({ fresh, stored, overlap }: Contrast): boolean {
  const namesAnother = (one: Side, other: Side): boolean =>
    one.ownPeople.some(({ start }) => start < (one.topic[0]?.start ?? Infinity)) &&
    (other.ownPeople.length > 0 || (!other.sharesAName && other.ownNames.length === 0));
  const isNamed = ({ ownNames }: Side): boolean => ownNames.some(({ previous }) => KIN.has(personOf(previous) ?? ''));
  return (
    (isNamed(fresh) && isNamed(stored)) ||
    (overlap >= SAME_FRAME && (namesAnother(fresh, stored) || namesAnother(stored, fresh)))
  );
}

/** "Ada owes Bob" has all the words of "Bob owes Ada". */
function swapsRoles(fact: Passage, other: Passage, subject: ReadonlySet<string>): boolean {
  const [ours = [], theirs = []] = [fact, other].map(({ words }) => words.map(({ text }) => text));
  const [one = '', another = ''] = [ours[0], theirs[0]];
  const swapped = ours.map((word) => (word === one ? another : word === another ? one : word));
  return subject.has(one) !== subject.has(another) && sameLines(swapped, theirs) && ours.includes(another);
}

/** "Tea over coffee" has all the words of "coffee over tea". */
function isReversal(fact: Passage, other: Passage): boolean {
  const sidesOf = ({ words }: Passage): (string | null | undefined)[] => {
    const pivot = words.findIndex(({ text }) => COMPARES.has(text));
    const isTopic = ({ term, text }: Word): boolean => term !== null && !COMPARES.has(text);
    return pivot < 0 ? [] : [words.slice(0, pivot).findLast(isTopic)?.term, words.slice(pivot).find(isTopic)?.term];
  };
  const [[left, right], [otherLeft, otherRight]] = [sidesOf(fact), sidesOf(other)];
  return Boolean(left && right) && left !== right && left === otherRight && right === otherLeft;
}

/** One may have done a thing many times, but would hardly tell of two of them in the very same words. */
function isOnlyRenumbered({ fresh, stored, overlap }: Contrast, { takesMany, tellsOfAddition }: Cues): boolean {
  const isAllElseEqual = [fresh, stored].every(
    ({ ownTopic, ownNames, ownNumbers }) => ownTopic.length + ownNames.length === 0 && ownNumbers.length > 0,
  );
  if (!isAllElseEqual || fresh.isNegative !== stored.isNegative || tellsOfAddition) return false;
  // "Visited Rome in 2019" and "in 2021" say too little for that.
  const isDated = fresh.ownNumbers.some(({ dimension }) => dimension === 'date' || dimension === 'year');
  if (overlap === 0 || (takesMany && isDated && fresh.topic.length < SAYS_MUCH)) return false;
  return runsOfValues(fresh) === 1 || fresh.topic.length >= SAYS_MUCH;
}

/** The same words, or the same words around another value. */
function byWords(contrast: Contrast, cues: Cues): Relation['code'] | undefined {
  const { fresh, stored, overlap } = contrast;
  if (fresh.ownPeople.length + stored.ownPeople.length > 0) return undefined;
  if (!cues.addsValue && fresh.ownTopic.every(({ text }) => ENDED.test(text))) {
    const saysNoMore = overlap >= SAME_WORDS || (stored.topic.length === 0 && fresh.sharesAName);
    if (fresh.isNegative === stored.isNegative) return saysNoMore ? 'repeats_fact' : undefined;
    return saysNoMore || overlap >= SAME_FRAME ? 'outdates_fact' : undefined;
  }
  if (isOnlyRenumbered(contrast, cues)) return 'outdates_fact';
  // "No longer uses Redis" says nothing of "uses Kafka".
  if (fresh.isNegative || stored.isNegative) return undefined;
  if (cues.tellsOfAddition || (cues.takesMany && !cues.statesChange)) return undefined;
  // With two values changed, such as a price and a length, it is more likely about another thing.
  const isOneValue = cues.statesChange || Math.max(runsOfValues(fresh), runsOfValues(stored)) === 1;
  const swapsNumber = fresh.ownNumbers.some((one) =>
    stored.ownNumbers.some(({ unit, dimension }) => unit === one.unit || (dimension && dimension === one.dimension)),
  );
  // Other languages have capitals on more than names, and nothing here knows which of their verbs take many.
  const swapsName =
    cues.isEnglish && fresh.ownNames.some((one) => stored.ownNames.some((other) => isChoice(one) === isChoice(other)));
  const swapsWord = fresh.ownTopic.length > 0 && stored.ownTopic.length > 0;
  const isSwap = cues.takesOne
    ? swapsNumber || swapsName || (swapsWord && overlap >= 0.5)
    : (swapsNumber || swapsName) && isOneValue && overlap >= (cues.isEnglish && !swapsWord ? SAME_FRAME : SAME_WORDS);
  return isSwap ? 'outdates_fact' : undefined;
}

/** A margin of 0 or more is a relation. */
function byMeaning(cues: Cues, closeness: number): { code: Relation['code']; margin: number } {
  const marginOf = ({ needs, points }: { needs: number; points: Points }): number =>
    Object.entries(points).reduce(
      (sum, [cue, each]) => sum + each * Number(cues[cue as keyof Cues]),
      closeness - needs,
    );
  const [repeat, update] = [
    cues.elaborates && (cues.overlap === 0 || cues.addsValue) ? -1 : marginOf(REPEAT),
    closeness < LEAST_CLOSENESS ? -1 : marginOf(UPDATE),
  ];
  // A correction that is taken for a repeat has to wait, so any sign of one decides.
  const isUpdate = update > repeat || (cues.addsValue && cues.dropsValue) || cues.statesChange || cues.isDenial;
  return { code: isUpdate ? 'outdates_fact' : 'repeats_fact', margin: Math.max(repeat, update) };
}

/** Whether a new fact says a stored one again, or takes its place. */
export function relationOf({ content, stored, subject, said, closeness }: Pairing): Relation | undefined {
  const [fact, other] = [passageOf(content), passageOf(stored)];
  const names = namesOf(subject);
  const contrast = contrastOf(fact, other, names);
  if (areAboutOthers(contrast) || swapsRoles(fact, other, names)) return undefined;
  const cues = cuesOf(fact, other, passageOf(said), contrast);
  const marks = valuesOf(contrast.fresh).flatMap(markOf);
  const code = isReversal(fact, other) ? 'outdates_fact' : byWords(contrast, cues);
  if (code) return { code, check: 'rules', strength: 1 + contrast.overlap + (closeness ?? 0), marks };
  const likely = closeness === undefined ? undefined : byMeaning(cues, closeness);
  return likely && likely.margin >= 0
    ? { code: likely.code, check: 'meaning', strength: likely.margin, marks }
    : undefined;
}
