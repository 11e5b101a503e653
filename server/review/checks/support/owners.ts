import { quoted } from '../../../../shared/text/text.ts';
import { FIRST_PERSON, KIN, setOf } from '../language/lexicon.ts';
import { isIn, personOf } from '../language/terms.ts';
import { type Clause, typed, type Word } from '../language/words.ts';
import { isNegative } from './denials.ts';
import { isKnownPerson, MINE, type Owner, ownerOf, THEIRS, THEM } from './owner-of.ts';
import type { Doubt, Reading } from './reading.ts';

/** "We" may include the other person. */
const SPEAKER_ALONE = setOf('i im ive me my');

/** One may need or want a thing on someone else's behalf. */
const ASKS_FOR = setOf('need want');

const isKin = (word: Word): boolean => KIN.has(personOf(word) ?? '');

/** Between its owner and the end of the claim, as in "the doctor put me on". */
function involvesSpeaker({ echoes }: Reading, { words }: Clause, owner: Word): boolean {
  const isSpeaker = (word: Word): boolean =>
    FIRST_PERSON.has(word.text) || (MINE.has(word.text) && word.start > owner.start && !personOf(word.next));
  return words.slice(0, words.findLastIndex(echoes) + 3).some(isSpeaker);
}

/** For a fact about its subject: the clause says it of someone else. */
function isAnothers(reading: Reading, subject: Word, clause: Clause, { isSpeaker, word }: Owner): boolean {
  if (isSpeaker || (!clause.isPasted && involvesSpeaker(reading, clause, word))) return false;
  if (isNegative(reading.fact.words) && !isNegative(clause.words)) return false;
  // "Her rent" is not the subject's, but in "my landlord raised the rent" it may be.
  const owns = word.clause === clause && (THEIRS.has(word.text) || (word.isPossessive && personOf(word) !== undefined));
  return owns || !subject.isPossessive;
}

/** For a fact about another person: the clause says it of the speaker, or of a third. */
function isNotTheirs(reading: Reading, clause: Clause, owner: Owner): boolean {
  const { otherPerson, people, own, fact, echoes } = reading;
  const isThem = (word: Word): boolean =>
    otherPerson.some((one) => one.term === word.term || `${one.text}s` === word.text);
  // Dictation runs on: someone who comes after the claim, with no "for" or "with", starts something new.
  const end = clause.words.findLast(echoes)?.end ?? 0;
  const involved = clause.words.filter(({ start, previous }) => start < end || !previous?.term || previous.end === end);
  if ([...involved, owner.word].some((word) => isThem(word) || (owner.isSpeaker && THEM.has(word.text)))) return false;
  if (owner.isSpeaker)
    return (
      SPEAKER_ALONE.has(owner.word.text) &&
      !ASKS_FOR.has(owner.word.next?.text ?? '') &&
      !clause.words[0]?.text.startsWith('who')
    );
  if (isKin(owner.word) && otherPerson.some(isKin)) return true;
  const areBothNamed = otherPerson.some(({ text }) => people.has(text)) && own.some(({ words }) => words.some(isThem));
  return areBothNamed && isKnownPerson(reading, owner.word) && !isIn([fact], owner.word);
}

/** It takes every clause that the fact may rest on. */
function doubtIfAll(
  reading: Reading,
  named: Word[],
  isMisplaced: (clause: Clause, owner: Owner) => boolean,
): Doubt | undefined {
  const owners = reading.anchors.map((clause) => {
    const owner = ownerOf(reading, clause);
    return owner && isMisplaced(clause, owner) ? { clause, ...owner } : undefined;
  });
  const [first] = owners;
  if (!first || owners.includes(undefined)) return undefined;
  const whom = first.isSpeaker ? reading.subject : 'someone else';
  return {
    message: `The message seems to say this of ${whom}: ${quoted(typed(first.clause.words))}.`,
    marked: [named, [first.word]],
  };
}

/** Someone else's fact. */
export function ownerDoubt(reading: Reading): Doubt | undefined {
  const { fact, isSubject, otherPerson } = reading;
  if (otherPerson.length > 0)
    return doubtIfAll(reading, otherPerson, (clause, owner) => isNotTheirs(reading, clause, owner));
  const subject = fact.words.find(({ text }) => text !== 'the');
  const namesOthers = fact.words.some((word) => personOf(word) !== undefined || isKnownPerson(reading, word));
  // Many agents leave the subject out, as in "Has asthma" and "Lives in Porto".
  const isVerb =
    /^(?:[a-z]+[^s]s|is|can|cannot)$/.test(subject?.text ?? '') &&
    !subject?.isPossessive &&
    !fact.words.some(isSubject);
  if (!subject || !(isSubject(subject) || isVerb) || namesOthers) return undefined;
  return doubtIfAll(reading, [subject], (clause, owner) => isAnothers(reading, subject, clause, owner));
}
