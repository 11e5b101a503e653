import { anyOf } from '../language/lexicon.ts';
import { quantitiesIn } from '../language/quantities.ts';
import { phraseOf, wordsMatching } from '../language/words.ts';
import { UNSURE } from './hedges.ts';
import { type Doubt, markedWith, type Reading } from './reading.ts';

const UNDER_WAY = anyOf('(?:is|are) \\w+ing');
/** How people say that a thing is happening, or will. */
const COMMITS = anyOf(`
  (?:im|am|are|is|were|hes|shes|its|theyre|been|be) (?:\\w+ )?(?!being|telling|thinking|asking|saying)\\w+ing
  (?:i|we|he|she|it|they) (?:will|shall), ill, gonna, going to, plan\\w*, intend\\w*, start\\w*, due, ^(?:yes|yep|yeah)
  (?<!(?:not|dont|havent|from|is|nothing) )(?:decid\\w+|settled|booked), signed, paid, confirmed, accepted, enrolled`);
const WAVERS = anyOf(`
  might, maybe, probably, could(?! you), would(?! you), if, whether, imagine
  havent, yet, neither, nowhere near, far from, nothing is`);

/** The fact says that something is under way, and the message wavers and nowhere says so. */
export function uncommittedDoubt(reading: Reading): Doubt | undefined {
  const {
    fact,
    own,
    anchors: [anchor],
  } = reading;
  const [ours, all] = [phraseOf(fact.words), own.flatMap(({ words }) => words)];
  if (!anchor || !UNDER_WAY.test(ours) || UNSURE.test(ours)) return undefined;
  const hasDate = quantitiesIn(fact).some(({ dimension }) => dimension === 'date');
  const isCommitted = own.some(({ sentences }) => sentences.some(({ words }) => COMMITS.test(phraseOf(words))));
  if (hasDate || isCommitted || !wordsMatching(WAVERS, all)) return undefined;
  return { message: 'The message does not say that this is settled.', marked: markedWith(reading, anchor.words) };
}
