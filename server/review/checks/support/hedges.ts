import { quoted } from '../../../../shared/text/text.ts';
import { anyOf } from '../language/lexicon.ts';
import { isIn } from '../language/terms.ts';
import { type Clause, phraseOf, typed, type Word, wordsMatching } from '../language/words.ts';
import type { Doubt, Reading } from './reading.ts';

/** A fact with one of these is as unsure as its source. */
export const UNSURE = anyOf(`
  consider\\w*, think\\w*, wonder\\w*, explor\\w+, evaluat\\w+, weighing, interested, curious, tempted, undecided
  might, maybe, may (?:be|have|\\D\\w+), could, would, if, whether, perhaps, possibl\\w+, potential\\w*, some ?day
  wants?, wanted, wish\\w*, hop(?:es?|ing), dream\\w*, aspir\\w+, goal, jok\\w+, asked, offered`);

/** They unsettle what follows them in their clause. */
const HEDGE = anyOf(`
  (?<!you )might, maybe, perhaps, possibly, (?:i|we) may, could be, one day, some ?day, down the (?:line|road)
  (?:thinking|thought|days i think) (?:about|of), considering, toy(?:ing)? with, tempted, wondering, debating
  half a mind, should (?:i|we), (?:i|we) should (?:just|probably)
  wish(?! you), (?:id|wed|would) (?:\\w+ )?(?:love|kill), would be (?:cool|nice|fun|great|lovely|amazing)
  dream(?:ing|t|ed)? (?:of|about), fantasi[sz]\\w+, daydream\\w*
  suppose, supposing, imagine, (?:lets|just) say, ^say we, were (?:i|we) to, what if, if it were
  if (?:i|we) (?:ever|were|got|had|went|did|won|could|\\w+ed), if (?:it|that|all) goes, (?:would|be) (?:\\w+ ){0,2}if (?:i|we)
  at this rate, one more (?:\\w+ ){0,6}and, if one more, i swear`);
/** And these reach into the next clause. */
const CONDITION = anyOf('if (?:i|we|it) (?:ever|were|won|had|could|goes), one more, at this rate');

/** They unsettle all that is said around them. */
const DISCLAIMER = anyOf(`
  hypothetical\\w*, thought experiment, sake of argument, out of curiosity, just for fun, idle thought, not a plan
  (?:just|only) (?:curious|wondering|dreaming|musing|thinking|browsing|venting|an? (?:idea|thought|dream|fantasy))
  thinking (?:out loud|aloud), daydream\\w*, pipe ?dream, in my dreams, can dream, in another life, lottery
  undecided, no decisions?, decided nothing, on the fence, up in the air, back and forth, half tempted, big if
  sleep on it, think about it, (?:we|i) (?:will|would) see, well see, may well not
  (?:im|just|only|mostly|half|am) (?:joking|kidding), kidding, jk, i jest, istg
  never (?:going to|gonna) happen, (?:not|never) (?:actually|really|seriously) (?:going|gonna|do\\w*)`);

/** These are said of settled things too, so they count only against a fact about what is to come. */
const LIGHT_TALK = anyOf(`
  lol, lmao, ha, haha\\w*, seriously though, ^thats it, at this rate, one day, some ?day, one of these days
  idk, who knows, not sure yet, pros (?:and )?cons, were i, maybe (?:i|we|when|next)
  (?<!(?:what|how|where|when|which|do|can|should) )(?:i|we) (?:could|might|may)
  might not, (?:may|might) never, (?<=^|i |we |but )(?:probably|prob) (?:wont|never|not)
  havent (?:\\w+ ){0,3}(?:answered|replied|raised|asked|called|told)
  (?:havent|hasnt|not|nothing|nothings|nobody|no one) (?:\\w+ ){0,2}decided`);
const LOOKS_AHEAD = anyOf('(?:is|are) \\w+ing, will, plans?, intends?, decided');

const SETTLED = anyOf(`
  (?<!(?:not|nothing|nothings|havent) (?:\\w+ )?)(?:decided|booked), made up my mind
  arranged, signed, paid, confirmed, definitely, official\\w*`);

function hedgeOver(reading: Reading, clause: Clause): Word[] | undefined {
  const before = clause.words[0]?.previous?.clause;
  const words = before && CONDITION.test(phraseOf(before.words)) ? [...before.words, ...clause.words] : clause.words;
  const hedge = wordsMatching(HEDGE, words);
  const last = hedge?.at(-1);
  if (!last) return undefined;
  const after = reading.echoedBy(words.slice(words.indexOf(last) + 1));
  const isTrailing = /^(?:one day|some ?day|down the \w+)$/.test(phraseOf(hedge ?? []));
  return isTrailing || after.length * 2 > reading.echoedBy(words).length ? hedge : undefined;
}

/** The claim's sentences, each with the next. */
function around(anchors: readonly Clause[]): Word[] {
  return anchors.flatMap(({ sentence }) => {
    const { sentences } = sentence.passage;
    return [...sentence.words, ...(sentences[sentences.indexOf(sentence) + 1]?.words ?? [])];
  });
}

/** A wish, a maybe or a joke, stored as settled. */
export function hedgeDoubt(reading: Reading): Doubt | undefined {
  const { fact, anchors, own } = reading;
  if (UNSURE.test(phraseOf(fact.words))) return undefined;
  const all = own.flatMap(({ words }) => words);
  const looksAhead = LOOKS_AHEAD.test(phraseOf(fact.words));
  // In "a paid plan", the word is part of the claim.
  const isSettled = (words: Word[]): boolean =>
    SETTLED.test(phraseOf(words.filter((word) => word.text === 'decided' || !isIn([fact], word))));
  const hedges = anchors.map((clause) => hedgeOver(reading, clause));
  const hedge =
    hedges.find((words) => words !== undefined) ??
    wordsMatching(DISCLAIMER, looksAhead ? all : around(anchors)) ??
    (looksAhead && !isSettled(all) ? wordsMatching(LIGHT_TALK, around(anchors)) : undefined);
  if (!hedge) return undefined;
  if (anchors.some(({ words }, index) => !hedges[index] && isSettled(words))) return undefined;
  const echoed = reading.echoedBy(anchors[0]?.words ?? []);
  return {
    message: `The message says ${quoted(typed(hedge))}, so this may not be settled.`,
    marked: [...echoed.map((word) => [word]), hedge],
  };
}
