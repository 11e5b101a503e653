import { quoted } from '../../../../shared/text/text.ts';
import { isChoice } from '../language/choices.ts';
import { anyOf } from '../language/lexicon.ts';
import { quantitiesIn } from '../language/quantities.ts';
import { isIn } from '../language/terms.ts';
import { phraseOf, type Word } from '../language/words.ts';
import { isPlainQuestion } from './asked.ts';
import type { Doubt, Reading } from './reading.ts';

/** A fact puts an order, such as "stop the recaps", in words of its own. */
const STATES_A_WISH = anyOf('wants?, prefers?, expects?, avoids?, agent, assistant');
/** An honest paraphrase may share no word with its source, so it takes this many, and more for each that it shares. */
const FEWEST_MISSING = 3;
const FOR_EACH_SHARED = 4;
const MOST_QUOTED = 4;

/** Nearly all of the fact is nowhere in the evidence. */
export function missingDoubt({ fact, claim, otherPerson, own, cited, earlier, known }: Reading): Doubt | undefined {
  const numbers = quantitiesIn(fact).flatMap(({ words }) => words);
  const distinct = claim.filter((word) => claim.find(({ term }) => term === word.term) === word);
  const shared = distinct.filter((word) => isIn([...cited, ...earlier], word));
  const isForOtherRules = (word: Word): boolean =>
    numbers.includes(word) || isChoice(word) || (word.isName && isIn(known, word));
  const missing = distinct.filter((word) => !shared.includes(word) && !isForOtherRules(word));
  // A message that only asks something has nothing to paraphrase.
  const onlyAsks = own.length > 0 && own.every(({ sentences }) => sentences.every(isPlainQuestion));
  const needed = onlyAsks
    ? 2 + shared.length
    : FEWEST_MISSING + FOR_EACH_SHARED * shared.length + Number(otherPerson.some((word) => isIn(cited, word)));
  if (missing.length < needed || (!onlyAsks && STATES_A_WISH.test(phraseOf(fact.words)))) return undefined;
  const named = missing.slice(0, MOST_QUOTED).map(({ raw }) => quoted(raw));
  return {
    message: `Most of this is not in the message, which has no ${named.slice(0, -1).join(', ')} or ${named.at(-1)}.`,
    marked: missing.map((word) => [word]),
  };
}
