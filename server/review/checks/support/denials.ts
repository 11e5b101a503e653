import { anyOf, ENDED, NEGATORS, setOf } from '../language/lexicon.ts';
import { isUntelling } from '../language/terms.ts';
import { type Clause, clausesOf, hasAny, type Passage, phraseOf, type Word, wordsMatching } from '../language/words.ts';
import type { Reading } from './reading.ts';

// The ways in which a message says no to a claim. Each gives the words that do it.

export const SAYS_NO = setOf('no nope nah naw never not none negative dont');
export const SAYS_YES = setOf('yes yep yeah yup aye sure');
const DENIES = new Set([...NEGATORS, ...SAYS_NO]);

/** "Don't commit without testing" asks for tests. */
const CONDITIONS = setOf('if unless until without');

const GIVEN_UP = anyOf('no longer, (?:gave|given) up, stopped, quit, cancell?ed, (?:got|gotten) rid, (?:i|we) used to');
const REFUSAL = anyOf(`
  turned (?:\\w+ )?down, rejected, denied, declined, refused, fell through, called off, failed, zero
  (?:decided|resolved|voted|opted) against, ruled (?:\\w+ )?out, clear of, negative for`);
/** These have a "not" in them, and deny nothing. */
const IDIOMS = anyOf(`
  (?:cant|cannot|couldnt) (?:wait|believe|stop|help|live|get enough|be happier)
  (?:dont|do not) (?:forget|know|judge|worry|think|want), not (?:only|just|sure|until), (?:if|or|why) not
  never (?:miss\\w*|without|mind|fails?|forget), no (?:idea|matter|doubt|(?:more|less|later) than)
  nothing (?:but|like|beats), without (?:fail|them|you|it|him|her), that (?:isnt|arent|is not)`);
/** What follows was only expected. */
const EXPECTED = anyOf(`
  assum\\w+, figure[sd], feared, expected, threatened, (?:i|we|everyone|they) thought
  (?:was|were) (?:so |quite )?(?:sure|convinced|going to|gonna|supposed to|all set)`);
/** Or was said, asked or offered by someone. */
const HEARSAY = anyOf(`
  (?:says|said|saying|telling(?: \\w+){0,4}) (?:that )?(?:i|im|ive|we), claims?, rumou?rs?, tells? you
  thought, thinks?, warned, worried, suspect\\w+, asked (?:if|whether), offered, recommend\\w+, tried`);
const OPENS_A_BARE_DENIAL = anyOf('^(?:but |and )?(?:this |that )?(?:i|we|im|it|its|hes|shes|didnt|nope|nah)');

/** How many words after a "not" it is taken to govern. */
const REACH = 5;
/** How many clauses later a bare "we don't" may come. */
const LATER_CLAUSES = 3;

export const isNegator = ({ text }: Word): boolean => NEGATORS.has(text) && !/^(?:without|nobody|nothing)$/.test(text);

export function isNegative(words: readonly Word[]): boolean {
  return hasAny(words, NEGATORS) || [ENDED, REFUSAL].some((pattern) => pattern.test(phraseOf(words)));
}

/** A value after a "not" is no rival to the fact's. */
export function isDenied([first]: readonly Word[]): boolean {
  return first?.clause.words.some((word) => word.start < first.start && word.text !== 'no' && isNegator(word)) ?? false;
}

const withClauseBefore = ({ words }: Clause): Word[] => [...(words[0]?.previous?.clause.words ?? []), ...words];

/** "I don't live in Leeds, I'm in Oslo" denies another place than the fact's, which it names in another clause. */
function deniesAnother({ claim, own, echoedBy, echoes }: Reading, words: Word[]): boolean {
  const names = claim.filter(({ isName }) => isName);
  const [here, anywhere] = [echoedBy(words), echoedBy(own.flatMap((passage) => passage.words))];
  return (
    words.some((word) => word.isName && !echoes(word)) &&
    names.length > 0 &&
    names.every((name) => !here.includes(name) && anywhere.includes(name))
  );
}

/** "I don't eat pork": a "not" that governs most of the claim. */
export function denialIn(reading: Reading, { words }: Clause): Word[] | undefined {
  const { claim, echoedBy, echoes } = reading;
  if (IDIOMS.test(phraseOf(words)) || hasAny(words, CONDITIONS) || deniesAnother(reading, words)) return undefined;
  const cue = words.find(isNegator) ?? (wordsMatching(REFUSAL, words) ?? wordsMatching(GIVEN_UP, words))?.at(-1);
  if (!cue || echoes(cue)) return undefined;
  const [before, after] = [words.slice(0, words.indexOf(cue)), words.slice(words.indexOf(cue) + 1)];
  // In "can't find my keys", the "not" is spent on another verb.
  const governed = after.slice(0, REACH).find((word) => echoes(word) || !isUntelling(word));
  const governsClaim = echoes(governed) && (after.length === 1 || echoedBy(after).length >= echoedBy(before).length);
  return governsClaim && echoedBy(words).length >= Math.min(3, claim.length / 2) ? words : undefined;
}

/** "I didn't apply": the message has the fact's verb only right after a "not". */
export function deniedVerb(reading: Reading): Word[] | undefined {
  const { claim, own, echoedBy, fact } = reading;
  const [verb] = claim;
  if (!verb?.previous || verb.previous.isPossessive || fact.words[0]?.isPossessive) return undefined;
  const uses = own.flatMap(({ words }) => words.filter((word) => echoedBy([word]).includes(verb)));
  const isDenied = ({ clause: { words }, start }: Word): boolean =>
    words
      .filter((word) => word.start < start)
      .slice(-3)
      .some(isNegator) &&
    !IDIOMS.test(phraseOf(words)) &&
    !deniesAnother(reading, words);
  return uses.every(isDenied) ? uses[0]?.clause.words : undefined;
}

/** "Everyone assumed I would go, but I stayed." */
export function mistakenBelief(anchor: Clause): Word[] | undefined {
  const { clauses } = anchor.sentence;
  const next = clauses.indexOf(anchor) + 1;
  const turn = clauses.slice(next, next + 2).find(({ words }) => /^(?:but|whereas)$/.test(words[0]?.text ?? ''));
  const lead = withClauseBefore(anchor);
  return turn && EXPECTED.test(phraseOf(lead)) ? [...lead, ...turn.words] : undefined;
}

/** "They say we ship on Fridays. We don't": a denial with no topic of its own, soon after the claim. */
export function laterDenial({ fact, echoes }: Reading, anchor: Clause): Word[] | undefined {
  const isReported = [HEARSAY, EXPECTED].some((pattern) => pattern.test(phraseOf(withClauseBefore(anchor))));
  // In "I don't smoke, never have", it only says the same again.
  if (!isReported && isNegative(fact.words)) return undefined;
  const isBare = (words: Word[]): boolean => {
    const topic = words.filter((word) => word.term && !DENIES.has(word.text));
    if (isReported) return topic.filter((word) => !isUntelling(word) && !echoes(word)).length <= 1;
    return topic.length === 0 && OPENS_A_BARE_DENIAL.test(phraseOf(words));
  };
  const denies = (words: Word[]): boolean => {
    const phrase = phraseOf(words);
    return (hasAny(words, DENIES) || REFUSAL.test(phrase)) && !IDIOMS.test(phrase) && !/nothing|anything/.test(phrase);
  };
  const clauses = clausesOf(anchor.sentence.passage);
  const next = clauses.indexOf(anchor) + 1;
  return clauses.slice(next, next + LATER_CLAUSES).find(({ words }) => denies(words) && isBare(words))?.words;
}

/** A short first sentence is all answer, as "Oh, please don't" is. */
const opening = ({ sentences: [first] }: Passage): number =>
  first && first.words.length <= 4 ? first.words.length : 2;

/** A question that holds the claim, and a reply that opens with one of these answers and adds nothing to it. */
export function answered(
  { own, claim, promptOf, echoedBy }: Reading,
  answers: ReadonlySet<string>,
): Word[] | undefined {
  const reply = own.find((passage) => {
    const question = promptOf(passage)?.sentences.findLast(({ endsInQuestionMark }) => endsInQuestionMark);
    if (answers !== SAYS_YES && SAYS_YES.has(passage.words[0]?.text ?? '')) return false;
    if (!question || isNegative(question.words) || !hasAny(passage.words.slice(0, opening(passage)), answers))
      return false;
    const asked = echoedBy(question.words);
    return (
      asked.length >= Math.max(1, claim.length / 2) && echoedBy(passage.words).every((word) => asked.includes(word))
    );
  });
  return reply?.sentences[0]?.clauses[0]?.words;
}
