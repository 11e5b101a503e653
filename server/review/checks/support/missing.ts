import { quoted } from '../../../../shared/text/text.ts';
import { isChoice } from '../language/choices.ts';
import { setOf } from '../language/lexicon.ts';
import { isIn } from '../language/terms.ts';
import { isPlainQuestion } from './asked.ts';
import { type Doubt, type Reading } from './reading.ts';

/** How a fact words an order, which the person gave in other words. */
const FRAMING = setOf('agent assistant prefers expects enjoys finds replies responses answers');
/** An honest paraphrase may share no word with its source, so it takes this many. */
const FEWEST_MISSING = 3;
/** But a message that only asks something has nothing to paraphrase. */
const FEWEST_BESIDE_A_QUESTION = 2;
const MOST_QUOTED = 4;

/** Nearly all of the fact is nowhere in the evidence. */
export function missingDoubt({ claim, own, cited, earlier, known }: Reading): Doubt | undefined {
  const telling = claim.filter(
    (word) =>
      claim.find(({ term }) => term === word.term) === word &&
      /^\p{L}+$/u.test(word.text) &&
      !isChoice(word) &&
      !FRAMING.has(word.text) &&
      !(word.isName && isIn(known, word)),
  );
  const missing = telling.filter((word) => !isIn([...cited, ...earlier], word));
  const onlyAsks = own.length > 0 && own.every(({ sentences }) => sentences.every(isPlainQuestion));
  const shared =
    telling.length -
    missing.length +
    claim.filter((word) => !telling.includes(word) && /^\d/.test(word.text) && isIn(cited, word)).length;
  if (missing.length < (onlyAsks ? FEWEST_BESIDE_A_QUESTION + shared : FEWEST_MISSING + 4 * shared)) return undefined;
  const named = missing.slice(0, MOST_QUOTED).map(({ raw }) => quoted(raw));
  return {
    message: `Most of this is not in the message, which has no ${named.slice(0, -1).join(', ')} or ${named.at(-1)}.`,
    marked: missing.map((word) => [word]),
  };
}
