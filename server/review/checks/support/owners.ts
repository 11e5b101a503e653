import { quoted } from '../../../../shared/text/text.ts';
import { FIRST_PERSON, KIN, setOf, THIRD_PERSON } from '../language/lexicon.ts';
import { isIn, personOf } from '../language/terms.ts';
import { type Clause, typed, type Word } from '../language/words.ts';
import { isNegative } from './negation.ts';
import { type Doubt, type Reading } from './reading.ts';

const ME = setOf('me my mine myself us our ours');
const THEIRS = setOf('his her hers himself herself');
const THEM = new Set([...THIRD_PERSON, ...THEIRS, 'him']);
const SPEAKER_ALONE = setOf('i im ive me my');
const THIRD_PERSON_VERBS = setOf('is has was got does had just');
/** Someone after one of these is not who the clause is about, or is nobody in particular. */
const NOT_BEFORE_AN_OWNER = setOf('for with to from of at about on by than like as a an any every this');
const IMPERSONAL = setOf('it its thats there theres were');
const NOT_A_NAME = setOf('plus it that this there what which who everything nothing something everyone mine one');

/** Who a clause is about: the speaker, or someone else with the words that name them. */
interface Owner {
  isSpeaker: boolean;
  word: Word;
}

const firstEcho = (reading: Reading, { words }: Clause): Word | undefined =>
  words.find((word) => reading.echoedBy([word]).length > 0);

/** In text without capitals, a bare word that opens a clause and then acts is most likely a name. */
function isActingName(reading: Reading, word: Word): boolean {
  if (!word.term || NOT_A_NAME.has(word.text) || word.previous?.text === 'my' || isIn([reading.fact], word))
    return false;
  const { next, previous } = word;
  const owns = word.isPossessive || (/[^s]s$/.test(word.text) && /^(?:on|got|been|\w+ing)$/.test(next?.text ?? ''));
  const acts =
    owns ||
    THIRD_PERSON_VERBS.has(next?.text ?? '') ||
    (/^\p{Lu}/u.test(word.raw) &&
      next === firstEcho(reading, word.clause) &&
      word.clause.sentence.words.some(({ text }) => THEM.has(text))) ||
    (/s$/.test(next?.text ?? '') && reading.echoedBy(next ? [next] : []).length > 0);
  const opens = word.clause.words[0] === word || previous?.text === 'but';
  return acts && (word.isName || (opens && !reading.fact.words.some(({ isPossessive }) => isPossessive)));
}

function isKnownPerson({ people, isSubject }: Reading, word: Word): boolean {
  return !isSubject(word) && (people.has(word.text) || people.has(word.text.replace(/s$/, '')));
}

function ownerAt(reading: Reading, word: Word): Owner | undefined {
  const { isPasted } = word.clause;
  if (FIRST_PERSON.has(word.text)) return { isSpeaker: !isPasted, word };
  if (isPasted && /^your?$/.test(word.text)) return { isSpeaker: true, word };
  if (THIRD_PERSON.has(word.text) || THEIRS.has(word.text)) return { isSpeaker: false, word };
  const lead = word.previous && ME.has(word.previous.text) ? word.previous.previous : word.previous;
  const isObject = lead?.clause === word.clause && NOT_BEFORE_AN_OWNER.has(lead.text);
  return !isObject && (personOf(word) || isKnownPerson(reading, word) || isActingName(reading, word))
    ? { isSpeaker: false, word }
    : undefined;
}

/** Whoever said or diagnosed a thing need not be who it is about. */
const isReporter = ({ next }: Word): boolean =>
  /^(?:said|says|told|thinks|confirmed|diagnosed)$/.test(next?.text ?? '');

/** The last one to be named in its sentence before the clause echoes the claim. */
function ownerOf(reading: Reading, clause: Clause): Owner | undefined {
  const echo = firstEcho(reading, clause);
  // "Passed her exam" and "burned my hand" have no subject, but say whose it is.
  const possessive = clause.words.find(({ text }) => THEIRS.has(text) || text === 'my' || text === 'me');
  if (possessive && echo === clause.words[0]) return { isSpeaker: ME.has(possessive.text), word: possessive };
  const [opener] = clause.words;
  if (/^whos?$/.test(opener?.text ?? '') && /^\p{Lu}/u.test(opener?.previous?.raw ?? '') && opener?.previous)
    return { isSpeaker: false, word: opener.previous };
  const hasOwnSubject = clause.words.some(
    (word) => word.text === 'the' && word.start < (echo?.start ?? 0) && !word.previous?.term,
  );
  for (let word = echo?.previous; word; word = word.previous) {
    if (word.clause !== clause && hasOwnSubject) return undefined;
    if (IMPERSONAL.has(word.text) && word === word.clause.words[0]) return undefined;
    const owner = isReporter(word) ? undefined : ownerAt(reading, word);
    if (owner) return owner;
    if (ME.has(word.text) && word.clause === clause && !word.next?.isName) return { isSpeaker: true, word };
  }
  const ownsClaim = possessive?.next !== undefined && reading.echoedBy([possessive.next]).length > 0;
  return ownsClaim && THEIRS.has(possessive.text) ? { isSpeaker: false, word: possessive } : undefined;
}

/** Between its owner and the end of the claim, as in "the doctor put me on". */
function involvesSpeaker(reading: Reading, { words }: Clause, owner: Word): boolean {
  const end = words.findLastIndex((word) => reading.echoedBy([word]).length > 0) + 3;
  return words
    .slice(0, end)
    .some(
      (word) => FIRST_PERSON.has(word.text) || (ME.has(word.text) && word.start > owner.start && !personOf(word.next)),
    );
}

/** The fact is about its subject, and the message says it of someone else. */
function takenFromAnother(reading: Reading, subject: Word): Doubt | undefined {
  const { fact, anchors } = reading;
  const others = anchors.map((clause) => {
    const owner = ownerOf(reading, clause);
    const isShared = owner && involvesSpeaker(reading, clause, owner.word) && !clause.isPasted;
    // "Her rent" is not the subject's, but "my landlord raised the rent" may be.
    const owns =
      owner?.word.clause === clause &&
      (THEIRS.has(owner.word.text) || (owner.word.isPossessive && personOf(owner.word)));
    const isApart = (subject.isPossessive && !owns) || (isNegative(fact.words) && !isNegative(clause.words));
    return owner && !owner.isSpeaker && !isShared && !isApart ? { clause, owner } : undefined;
  });
  const [first] = others;
  if (!first || others.includes(undefined) || fact.words.some((word) => personOf(word) || isKnownPerson(reading, word)))
    return undefined;
  return {
    message: `The message seems to say this of someone else: ${quoted(typed(first.clause.words))}.`,
    marked: [[subject], [first.owner.word]],
  };
}

/** The fact is about another person, and the message says it of the speaker or of a third. */
function givenToAnother(reading: Reading, named: Word[]): Doubt | undefined {
  const isThem = (word: Word): boolean => named.some((one) => one.term === word.term || `${one.text}s` === word.text);
  const isSaid = reading.own.some(({ words }) => words.some(isThem));
  const others = reading.anchors.map((clause) => {
    const owner = ownerOf(reading, clause);
    // Dictation runs on, and someone who comes after the claim with no "for" or "with" starts something new.
    const end = clause.words.findLast((word) => reading.echoedBy([word]).length > 0)?.end ?? 0;
    const involved = clause.words.filter(
      ({ start, previous }) => start < end || !previous?.term || previous.end === end,
    );
    const mayBeThem = (word: Word): boolean => isThem(word) || (owner?.isSpeaker === true && THEM.has(word.text));
    if (!owner || /^whos?$/.test(clause.words[0]?.text ?? '') || [...involved, owner.word].some(mayBeThem))
      return undefined;
    const isOtherKin = KIN.has(personOf(owner.word) ?? '') && named.some((word) => KIN.has(personOf(word) ?? ''));
    const isOtherName =
      isSaid &&
      named.some(({ text }) => reading.people.has(text)) &&
      isKnownPerson(reading, owner.word) &&
      !isIn([reading.fact], owner.word);
    return (owner.isSpeaker && SPEAKER_ALONE.has(owner.word.text)) || isOtherKin || isOtherName
      ? { clause, owner }
      : undefined;
  });
  const [first] = others;
  if (!first || others.includes(undefined)) return undefined;
  const whom = first.owner.isSpeaker ? reading.subject : 'someone else';
  return {
    message: `The message seems to say this of ${whom}: ${quoted(typed(first.clause.words))}.`,
    marked: [named, [first.owner.word]],
  };
}

/** Someone else's fact. */
export function ownerDoubt(reading: Reading): Doubt | undefined {
  const { fact, isSubject, otherPerson } = reading;
  if (otherPerson.length > 0) return givenToAnother(reading, otherPerson);
  const first = fact.words.find(({ text }) => text !== 'the');
  return first && isSubject(first) ? takenFromAnother(reading, first) : undefined;
}
