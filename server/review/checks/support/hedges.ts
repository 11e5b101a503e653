import { quoted } from '../../../../shared/text/text.ts';
import { anyOf } from '../language/lexicon.ts';
import { isIn } from '../language/terms.ts';
import { type Clause, phraseOf, typed, type Word, wordsMatching } from '../language/words.ts';
import type { Doubt, Reading } from './reading.ts';

/** A fact with one of these is as unsure as its source. */
const UNSURE = anyOf(`
  consider\\w*, think\\w*, might, maybe, may (?:be|have|\\D\\w+), could, would, wants?, wanted, wish\\w*, hop(?:es?|ing), dream\\w*, if, whether
  interested, curious, tempted, undecided, possibl\\w+, potential\\w*, offered, perhaps, explor\\w+, evaluat\\w+, weighing, jok\\w+, asked, wonder\\w*, some ?day, aspir\\w+, goal`);

/** They unsettle what follows them in their clause. */
const HEDGE = anyOf(`
  might, maybe, perhaps, possibly, (?:i|we) may, wish, (?:thinking|thought|days i think) (?:about|of), would be (?:cool|nice|fun|great|lovely|amazing), considering, toy(?:ing)? with, tempted, wondering, debating
  (?:id|wed|would) (?:\\w+ )?(?:love|kill), dream(?:ing|t|ed)? (?:of|about), fantasi[sz]\\w+, daydream\\w*, half a mind, at this rate
  suppose, supposing, imagine, (?:lets|just) say, if (?:i|we) (?:ever|were|got|had|went|did|won|could|\\w+ed), what if, (?:would|be) (?:\\w+ ){0,2}if (?:i|we), should (?:i|we), (?:i|we) should (?:just|probably)
  could be, one day, some ?day, down the (?:line|road), ^say we, were (?:i|we) to, if it were, if (?:it|that|all) goes, one more (?:\\w+ ){0,6}and, if one more, i swear`);

const CONDITION = anyOf('if (?:i|we|it) (?:ever|were|won|had|could|goes), one more, at this rate');

/** They unsettle the whole message, wherever they stand. */
const DISCLAIMER = anyOf(`
  hypothetical\\w*, daydream\\w*, (?:just|only) (?:curious|wondering|dreaming|musing|an? (?:idea|thought|dream|fantasy)|thinking|browsing|venting)
  pipe ?dream, back and forth, sleep on it, just for fun, out of curiosity, thought experiment, idle thought, not a plan, i jest, may well not, big if, (?:we|i) (?:will|would) see, well see, think about it, decided nothing, istg, thinking (?:out loud|aloud), sake of argument, (?:im|just|only|mostly|half|am) (?:joking|kidding), jk, kidding, lottery
  undecided, no decisions?, on the fence, up in the air
  never (?:going to|gonna) happen, in my dreams, can dream, in another life, half tempted, (?:not|never) (?:actually|really|seriously) (?:going|gonna|do\\w*)`);

/** These are said of settled things too, so they count only against a fact about what is to come. */
const LOOKS_AHEAD = anyOf('(?:is|are) (?:\\w+ing), will, plans?, intends?, decided');
const LIGHT_TALK = anyOf(
  'pros (?:and )?cons, ^thats it, havent (?:\\w+ ){0,3}(?:answered|replied|raised|asked|called|told), (?:havent|hasnt|not|nothing|nothings|nobody|no one) (?:\\w+ ){0,2}decided, seriously though, back in the real world, were i, lol, lmao, ha, haha\\w*, might not, (?:may|might) never, (?<=^|i |we |but )(?:probably|prob) (?:wont|never|not), idk, who knows, not sure yet, one day, some ?day, one of these days, at this rate, (?<!(?:what|how|where|when|which|do|can|should) )(?:i|we) (?:could|might|may), maybe (?:i|we|when|next)',
);

const SETTLED = anyOf(
  '(?<!(?:not|nothing|nothings|havent) (?:\\w+ )?)(?:decided|booked), arranged, signed, paid, confirmed, made up my mind, definitely, official\\w*',
);

function hedgeOver(reading: Reading, clause: Clause): Word[] | undefined {
  const before = clause.words[0]?.previous?.clause;
  // "If I won, I would move" and "one more bug and I quit" hang on the clause before.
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
