import { anyOf } from '../language/lexicon.ts';
import { isAlike } from '../language/terms.ts';
import { phraseOf, type Word } from '../language/words.ts';
import { type Reading } from './reading.ts';

/** How many words away another word still says what a value is for. */
const REACH = 4;
/** About one word of the claim right beside the rival, and none beside the fact's own value. */
const CLEAR_LEAD = 0.6;

/** More are a list or a table, in which nearness means little. */
const MOST_VALUES = 30;

/** What was wanted, tried or had before. */
const SET_ASIDE = anyOf(
  'wanted, tried, proposed, requested, floated, asked for, set on, (?:up|down) from, instead of, rather than, used to, wouldnt, was going to, last time',
);

function isSetAside({ words: [first] }: { words: Word[] }): boolean {
  return SET_ASIDE.test(phraseOf(first?.clause.words ?? []));
}

/** The words on one side of a value, up to a comma or an "and", each with how far off it is. */
function* beside(from: Word | undefined, side: 'previous' | 'next'): Generator<[Word, number]> {
  let distance = 0;
  for (let word = from?.[side]; word && word.clause === from?.clause && word.text !== 'and'; word = word[side]) {
    distance += word.term ? 1 : 0.5;
    if (distance >= REACH) return;
    yield [word, Math.max(1, distance)];
  }
}

/** How strongly the words around a value tie it to the rest of the claim. */
function pullOn(rest: readonly Word[], value: readonly Word[]): number {
  const around = [...beside(value[0], 'previous'), ...beside(value.at(-1), 'next')];
  const pullOf = (claimed: Word): number =>
    Math.max(0, ...around.map(([word, distance]) => (isAlike(claimed, word) ? distance ** -0.5 : 0)));
  return rest.reduce((sum, claimed) => sum + pullOf(claimed), 0);
}

/**
 * The message may have the fact's value, but for something else. This is the rival that sits among the fact's other
 * words, if it clearly does and no `twin` of the stated value does.
 */
export function betterPlaced<Value extends { words: Word[] }>(
  { claim }: Reading,
  stated: readonly Word[],
  twins: readonly Value[],
  rivals: readonly Value[],
): Value | undefined {
  if (twins.length + rivals.length > MOST_VALUES) return undefined;
  const rest = claim.filter((word) => !stated.includes(word));
  const [closest] = rivals.toSorted((a, b) => pullOn(rest, b.words) - pullOn(rest, a.words));
  const toBeat = 1.25 * Math.max(0, ...twins.map(({ words }) => pullOn(rest, words))) + CLEAR_LEAD;
  if (closest && pullOn(rest, closest.words) > toBeat) return closest;

  // Or the fact's value stands in a clause about something else, and the claim's own clause has another.
  const echoesAround = ({ words }: Value): number =>
    rest.filter((claimed) => words[0]?.clause.words.some((word) => isAlike(claimed, word))).length;
  if (twins.length === 0 || rest.length === 0 || twins.some((twin) => echoesAround(twin) > 0 && !isSetAside(twin)))
    return undefined;
  const needed = twins.some(isSetAside) ? 0 : Math.min(2, rest.length);
  return rivals.find((rival) => !isSetAside(rival) && echoesAround(rival) >= needed);
}
