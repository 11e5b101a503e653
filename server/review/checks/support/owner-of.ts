import { FIRST_PERSON, setOf, THIRD_PERSON } from '../language/lexicon.ts';
import { isIn, personOf } from '../language/terms.ts';
import { type Clause, hasAny, type Word } from '../language/words.ts';
import type { Reading } from './reading.ts';

/** Whom a clause of the message is about, and the word that shows it. */
export interface Owner {
  isSpeaker: boolean;
  word: Word;
}

export const MINE = setOf('me my mine myself us our ours');
export const THEIRS = setOf('his her hers himself herself');
export const THEM = new Set([...THIRD_PERSON, ...THEIRS, 'him']);

const ACTS = setOf('is has was got does had just');
/** Whoever said or diagnosed a thing need not be whom it is about. */
const REPORTS = setOf('said says told thinks confirmed diagnosed');
/** Someone after one of these is not the clause's subject, or is nobody in particular. */
const BEFORE_A_BYSTANDER = setOf('for with to from of at about on by than like as a an any every this');
/** A clause that opens with one of these has a subject of its own, and it is no person. */
const IMPERSONAL = setOf('it its thats there theres were');
const NOT_A_NAME = setOf('plus everything nothing something everyone mine one dose dosage');

export function isKnownPerson({ people, isSubject }: Reading, word: Word): boolean {
  return !isSubject(word) && (people.has(word.text) || people.has(word.text.replace(/s$/, '')));
}

/** A word that acts is a name if it has a capital or, in text that has none, if it opens its clause. */
function isActingName({ fact, echoes }: Reading, word: Word): boolean {
  const { next, previous, clause } = word;
  if (!next || !word.term || NOT_A_NAME.has(word.text) || previous?.text === 'my' || isIn([fact], word)) return false;
  // "Sold the Ford, got a Kia"
  if (previous?.text === 'the' && next.clause !== clause) return false;
  const isFollowedUp = /^\p{Lu}/u.test(word.raw) && hasAny(clause.sentence.words, THEM);
  const acts =
    (word.isPossessive && (word.isName || isFollowedUp)) ||
    ACTS.has(next.text) ||
    (echoes(next) && (next.text.endsWith('s') || isFollowedUp));
  // A fact about the subject's things is told with the thing first, as in "rent is due".
  const mayBeAThing = fact.words.some(({ isPossessive }) => isPossessive);
  const opens = clause.words[0] === word || previous?.text === 'but';
  return acts && (word.isName || (opens && !mayBeAThing));
}

function ownerAt(reading: Reading, word: Word): Owner | undefined {
  const { text, clause, previous } = word;
  if (REPORTS.has(word.next?.text ?? '')) return undefined;
  if (FIRST_PERSON.has(text)) return { isSpeaker: !clause.isPasted, word };
  if (clause.isPasted && (text === 'you' || text === 'your')) return { isSpeaker: true, word };
  if (THIRD_PERSON.has(text) || THEIRS.has(text)) return { isSpeaker: false, word };
  const lead = previous && MINE.has(previous.text) ? previous.previous : previous;
  if (lead?.clause === clause && BEFORE_A_BYSTANDER.has(lead.text)) return undefined;
  const isSomeone = personOf(word) !== undefined || isKnownPerson(reading, word) || isActingName(reading, word);
  return isSomeone ? { isSpeaker: false, word } : undefined;
}

/** "My eldest boy Tom" */
function introducesAnother({ next }: Word): boolean {
  return [next, next?.next, next?.next?.next].some(
    (word, index, all) => word?.isName && all.slice(0, index).every((one) => one?.term),
  );
}

/** The last one to be named in the sentence before the clause echoes the claim. */
function namedBefore(reading: Reading, echo: Word): Owner | undefined {
  const { clause } = echo;
  const hasOwnSubject = clause.words.some(
    (word) => word.text === 'the' && word.start < echo.start && !word.previous?.term,
  );
  for (let word = echo.previous; word && (word.clause === clause || !hasOwnSubject); word = word.previous) {
    if (IMPERSONAL.has(word.text) && word === word.clause.words[0]) break;
    const owner = ownerAt(reading, word);
    if (owner) return owner;
    if (MINE.has(word.text) && word.clause === clause && !introducesAnother(word)) return { isSpeaker: true, word };
  }
  return undefined;
}

export function ownerOf(reading: Reading, { words }: Clause): Owner | undefined {
  const [opener] = words;
  const echo = words.find(reading.echoes);
  if (!opener || !echo) return undefined;
  // "Passed her exam" and "burned my hand" have no subject, but say whose it is.
  const possessive = words.find(({ text }) => THEIRS.has(text) || text === 'my' || text === 'me');
  const possessor = possessive && { isSpeaker: MINE.has(possessive.text), word: possessive };
  if (possessor && echo === opener) return possessor;
  // "The design is Yusuf's"
  const credited = words.find(
    (word) => word.isName && word.isPossessive && word.previous?.text === 'is' && !isIn([reading.fact], word),
  );
  if (credited) return { isSpeaker: false, word: credited };
  const named = opener.text.startsWith('who') ? opener.previous : undefined;
  if (named && /^\p{Lu}/u.test(named.raw)) return { isSpeaker: false, word: named };
  return (
    namedBefore(reading, echo) ??
    (possessor?.isSpeaker === false && reading.echoes(possessive?.next) ? possessor : undefined)
  );
}
