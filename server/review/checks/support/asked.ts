import { AUXILIARIES, anyOf, setOf } from '../language/lexicon.ts';
import { phraseOf, type Sentence } from '../language/words.ts';
import { type Doubt, markedWith, type Reading } from './reading.ts';

const ASKS = setOf('how what whats which where why');
/** A question takes these for granted: "Where can I fly my drone?" */
const PRESUMES = anyOf('my, our, (?:can|could|would|will) (?:you|u)');
const ABOUT_ASKING = anyOf('ask\\w*, interest\\w*, wants?, curious, looking, research\\w*, consider\\w*, plan\\w*');
/** Longer ones tend to be dictated, and to tell something on the way. */
const MOST_WORDS = 16;

export function isPlainQuestion({ words, clauses, endsInQuestionMark, passage }: Sentence): boolean {
  const opener = words[0]?.text ?? '';
  const opensAsOne =
    (ASKS.has(opener) && (endsInQuestionMark || !passage.source.includes('.'))) ||
    (AUXILIARIES.has(opener) && endsInQuestionMark);
  return opensAsOne && clauses.length === 1 && words.length <= MOST_WORDS && !PRESUMES.test(phraseOf(words));
}

/** Asking about a thing is not having it. */
export function askedDoubt(reading: Reading): Doubt | undefined {
  const { own, earlier, fact } = reading;
  const echoing = [...own, ...earlier]
    .flatMap(({ sentences }) => sentences)
    .filter(({ words }) => reading.echoedBy(words).length > 0);
  const [first] = echoing;
  const tellsMore = own.some(({ sentences }) =>
    sentences.some((one) => !isPlainQuestion(one) && /\b(?:my|ive|im|i am|i have)\b/.test(phraseOf(one.words))),
  );
  if (tellsMore) return undefined;
  if (
    !first ||
    !own.includes(first.passage) ||
    !echoing.every(isPlainQuestion) ||
    ABOUT_ASKING.test(phraseOf(fact.words))
  )
    return undefined;
  return {
    message: 'The message only asks about this.',
    marked: markedWith(reading, first.words),
  };
}
