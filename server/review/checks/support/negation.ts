import { quoted } from '../../../../shared/text/text.ts';
import { anyOf, ENDED, FIRST_PERSON, NEGATORS, setOf } from '../language/lexicon.ts';
import { isUntelling } from '../language/terms.ts';
import { type Clause, clausesOf, phraseOf, typed, type Word, wordsMatching } from '../language/words.ts';
import { type Doubt, type Reading } from './reading.ts';

/** They carry a "no" inside them, so a message may put them either way. */
const NEGATIVE_IN_SENSE = anyOf(`
  avoid\\w*, dislikes?, hates?, refus\\w+, declin\\w+, reject\\w+, den(?:y|ies|ied), lacks?, lost, fail\\w*, struggl\\w+, unable, only
  allerg\\w+, intoleran\\w+, difficult\\w*, trouble, afraid, fear\\w*, scared, deaf, blind, vegan, vegetarian, sober, free, ban\\w*, forbid\\w*
  hard, limits?, prefers?, requires?, must, insists?, instead, rather, against, skips?, off, left, disabled?, removed?, less, alone, negative, poor\\w*, bad\\w*`);
const GIVEN_UP = anyOf('no longer, (?:gave|given) up, stopped, quit, cancell?ed, (?:got|gotten) rid, (?:i|we) used to');
const REFUSAL = anyOf(
  'turned (?:\\w+ )?down, rejected, denied, declined, refused, ruled out, clear of, negative for, fell through, called off, failed, zero, (?:decided|resolved|voted|opted) against, ruled (?:\\w+ )?out',
);
/** "I can't wait" and "not only" deny nothing. */
const NO_DENIAL = anyOf(`
  that (?:isnt|arent|is not), (?:cant|cannot|couldnt) (?:wait|believe|stop|help|live|get enough|be happier), not (?:only|just|sure|until), (?:dont|do not) (?:forget|know|judge|worry|think|want)
  never (?:miss\\w*|without|mind|fails?|forget), no (?:idea|matter|doubt|(?:more|less|later) than), nothing (?:but|like|beats), without (?:fail|them|you|it|him|her), (?:if|or|why) not`);
/** What follows one of these is what someone thought, asked or offered. */
const HEARSAY = anyOf(`
  (?:says|said|saying|telling(?: \\w+){0,4}) (?:that )?(?:i|im|ive|we), figures, claims?, rumou?rs?, assum\\w+, figured, thought, thinks?, warned, worried, asked (?:if|whether), offered, recommend\\w+, expected, convinced
  (?:was|were) (?:going to|gonna|supposed to), tells? you, tried, suspect\\w+, (?:was|were) (?:so |quite )?sure`);
const EXPECTED = anyOf(
  'assum\\w+, figure[sd], feared, expected, (?:i|we|everyone|they) thought, (?:was|were) (?:so |quite )?(?:sure|convinced|going to|gonna|supposed to|all set), threatened',
);
/** How many clauses later a bare "we don't" may come. */
const LATER_CLAUSES = 3;
const SAYS_NO = setOf('no nope nah naw never not none');
const ASSERTS = /^(?:i|im|we|am|is|are|have|has|do|does|can|still)$/;
const SAYS_YES = setOf('yes yep yeah yup aye sure');
const DENIES = new Set([...NEGATORS, ...SAYS_NO]);
const BARE_DENIAL = anyOf('^(?:but |and )?(?:this |that )?(?:i|we|im|it|its|hes|shes|didnt|nope|nah)');
/** How many words after a "not" it is taken to govern. */
const REACH = 5;

/** The words by which a clause denies the part of the claim that it echoes. */
function denialIn(reading: Reading, { words }: Clause): Word[] | undefined {
  if (NO_DENIAL.test(phraseOf(words)) || words.some(({ text }) => text === 'if' || text === 'unless')) return undefined;
  const negator = words.find(({ text }) => NEGATORS.has(text) && text !== 'without');
  const cue = negator ? [negator] : (wordsMatching(REFUSAL, words) ?? wordsMatching(GIVEN_UP, words));
  const last = cue?.at(-1);
  if (!cue || !last || reading.echoedBy([last]).length > 0) return undefined;
  const [before, after] = [words.slice(0, words.indexOf(last)), words.slice(words.indexOf(last) + 1)];
  const governed = reading.echoedBy(after.slice(0, REACH));
  const isAboutTheClaim = after.length === 1 || reading.echoedBy(after).length >= reading.echoedBy(before).length;
  const echoed = reading.echoedBy(words).length;
  const isEnough = echoed >= 3 || echoed * 2 >= reading.claim.length;
  return governed.length > 0 && isAboutTheClaim && isEnough ? words : undefined;
}

/** The message has the fact's verb only right after a "not", wherever the rest of the claim stands. */
function deniedVerb({ claim, own, echoedBy, fact }: Reading): Word[] | undefined {
  const [verb] = claim;
  if (!verb || verb.previous?.isPossessive || !verb.previous || fact.words[0]?.isPossessive) return undefined;
  const echoes = own.flatMap(({ words }) => words.filter((word) => echoedBy([word]).includes(verb)));
  const isDenied = ({ clause, start }: Word): boolean => {
    const lead = clause.words.filter((word) => word.start < start).slice(-3);
    return lead.some(({ text }) => NEGATORS.has(text) && text !== 'without') && !NO_DENIAL.test(phraseOf(clause.words));
  };
  return echoes.every(isDenied) ? echoes[0]?.clause.words : undefined;
}

/** "Everyone figured I would, but": the claim is only what was expected. */
function mistakenBelief(anchor: Clause): Word[] | undefined {
  const { clauses } = anchor.sentence;
  const place = clauses.indexOf(anchor);
  const lead = clauses.slice(Math.max(0, place - 1), place + 1).flatMap(({ words }) => words);
  const turn = clauses
    .slice(place + 1, place + 3)
    .find(({ words }) => words[0]?.text === 'but' || words[0]?.text === 'whereas');
  return turn && EXPECTED.test(phraseOf(lead)) ? [...lead, ...turn.words] : undefined;
}

/** A denial with no topic of its own, such as "we don't, and never have", soon after the claim. */
function laterDenial(reading: Reading, anchor: Clause): Word[] | undefined {
  const clauses = clausesOf(anchor.sentence.passage);
  const from = clauses.indexOf(anchor) + 1;
  const lead = [...(anchor.words[0]?.previous?.clause.words ?? []), ...anchor.words];
  const isHearsay = HEARSAY.test(phraseOf(lead));
  if (!isHearsay && isNegative(reading.fact.words)) return undefined;
  return clauses.slice(from, from + LATER_CLAUSES).find(({ words }) => {
    const phrase = phraseOf(words);
    const denies = words.some(({ text }) => DENIES.has(text)) || REFUSAL.test(phrase);
    const ownTopic = words.filter(
      (word) => word.term && !DENIES.has(word.text) && !isUntelling(word) && reading.echoedBy([word]).length === 0,
    );
    const isBare = isHearsay
      ? ownTopic.length <= 1
      : words.every(({ text, term }) => !term || DENIES.has(text) || (text === 'get' && /didnt|any$/.test(phrase))) &&
        BARE_DENIAL.test(phrase);
    return denies && isBare && !/nothing|anything/.test(phrase) && !NO_DENIAL.test(phrase);
  })?.words;
}

/** A question that holds the claim, and a reply that opens with one of these words and adds nothing to it. */
function answered(reading: Reading, answers: ReadonlySet<string>): Word[] | undefined {
  return reading.own.find((reply) => {
    const question = reading.promptOf(reply)?.sentences.findLast(({ endsInQuestionMark }) => endsInQuestionMark);
    const asked = reading.echoedBy(question?.words ?? []);
    const isAnswer = reply.words.slice(0, 2).some(({ text }) => answers.has(text));
    const isPlain = question !== undefined && !isNegative(question.words);
    const addsNothing = reading.echoedBy(reply.words).every((word) => asked.includes(word));
    return isAnswer && isPlain && addsNothing && asked.length > 0 && asked.length * 2 >= reading.claim.length;
  })?.sentences[0]?.clauses[0]?.words;
}

export const isNegative = (words: readonly Word[]): boolean =>
  words.some(({ text }) => NEGATORS.has(text)) || [ENDED, REFUSAL].some((pattern) => pattern.test(phraseOf(words)));

/** The fact denies what the message plainly says. */
function flippedToNo(reading: Reading): Doubt | undefined {
  const negator = reading.fact.words.find(({ text }) => NEGATORS.has(text) && text !== 'without');
  const [anchor] = reading.anchors;
  if (!negator || !anchor) return undefined;
  const denied = reading.claim.filter(({ start }) => start > negator.start);
  const echoed = reading.echoedBy(anchor.words).filter((word) => denied.includes(word));
  const { words } = anchor.sentence;
  // "I play on Mondays" may be how it used to be, so "no longer" is contradicted only by a "still".
  const asserts = negator.next?.text === 'longer' ? /^still$/ : ASSERTS;
  if (asserts !== ASSERTS && isNegative(anchor.sentence.passage.words)) return undefined;
  const isAsserted = anchor.words.some(
    (word) =>
      asserts.test(word.text) &&
      reading.echoedBy([word.next, word.next?.next].flatMap((next) => next ?? [])).length > 0,
  );
  const deniesLater = clausesOf(anchor.sentence.passage).some(
    (clause) =>
      isNegative(clause.words) &&
      (clause.sentence !== anchor.sentence
        ? reading.echoedBy(clause.words).length > 0
        : clause === anchor || clause.words.some(({ text }) => FIRST_PERSON.has(text) || text === 'but')),
  );
  if (
    !isAsserted ||
    deniesLater ||
    echoed.length * 2 < denied.length ||
    anchor.sentence.endsInQuestionMark ||
    NEGATIVE_IN_SENSE.test(phraseOf(words))
  )
    return undefined;
  return {
    message: `The fact says ${quoted(negator.raw)}, but the message says ${quoted(typed(anchor.words))}.`,
    marked: [[negator], anchor.words],
  };
}

/** The message denies what the fact says, or the other way round. */
export function negationDoubt(reading: Reading): Doubt | undefined {
  const { fact, anchors } = reading;
  const isPositive = !isNegative(fact.words) && !NEGATIVE_IN_SENSE.test(phraseOf(fact.words));
  const isDenial = fact.words.some(({ text }) => text === 'not' || text === 'cannot');
  const denials = [
    isDenial &&
    !reading.own.some(
      ({ sentences: [first] }) => isNegative(first?.words ?? []) || first?.words.some(({ text }) => text === 'but'),
    )
      ? answered(reading, SAYS_YES)
      : undefined,
    ...(isPositive
      ? [answered(reading, SAYS_NO), ...anchors.map((clause) => denialIn(reading, clause)), deniedVerb(reading)]
      : []),
    ...anchors.map((clause) => laterDenial(reading, clause)),
    ...(anchors.length === 1 ? anchors.map(mistakenBelief) : []),
  ];
  const denial = denials.find((words) => words !== undefined);
  if (!denial) return flippedToNo(reading);
  const echoed = reading.echoedBy(denial);
  return {
    message: `The message seems to say the opposite: ${quoted(typed(denial))}.`,
    marked: [...echoed.map((word) => [word]), denial],
  };
}
