import { isAlike, isUntelling, namesOf, personOf } from '../language/terms.ts';
import { type Clause, clausesOf, type Passage, passageOf, type Word } from '../language/words.ts';
import { otherPersonIn, peopleIn } from './whose.ts';

export interface Turn {
  id: number;
  content: string;
  /** Its speaker is the fact's subject. */
  isOwn: boolean;
}

/** A fact, and all that it may rest on. */
export interface Sources {
  content: string;
  subject: string;
  cited: Turn[];
  /** The turns that lead up to the cited ones, which may hold a name or the question that was answered. */
  earlier: Turn[];
  /** Stored facts, which a new one may build on. */
  known: string[];
  /** Names that memory knows to be people's, in their plain form. */
  people: string[];
  /** The day in the person's zone, or `null` if its time is damaged. */
  saidOn: string | null;
}

/** Why a fact may not follow from its evidence. */
export interface Doubt {
  message: string;
  /** Runs of words, in the fact and in the cited messages. */
  marked: Word[][];
  suggestion?: string | undefined;
}

/** A fact laid against its evidence. Every rule reads this. */
export interface Reading {
  fact: Passage;
  subject: string;
  isSubject: (word: Word | undefined) => boolean;
  /** The words that name whom the fact is about, if that is not its subject. */
  otherPerson: Word[];
  people: ReadonlySet<string>;
  /** What the fact says of whoever it is about. */
  claim: Word[];
  /** The cited words of its subject. */
  own: Passage[];
  cited: Passage[];
  earlier: Passage[];
  known: Passage[];
  saidOn: string | null;
  /** The turn before one of `own`, if someone else spoke it. */
  promptOf: (passage: Passage) => Passage | undefined;
  /** The words of the claim that these words echo. */
  echoedBy: (words: readonly Word[]) => Word[];
  echoes: (word: Word | undefined) => boolean;
  /** The subject's clauses that echo the most of the claim. */
  anchors: Clause[];
}

const MOST_ANCHORS = 8;

export function readingOf({ content, subject, cited, earlier, known, people: remembered, saidOn }: Sources): Reading {
  const fact = passageOf(content);
  const names = namesOf(subject);
  const isSubject = (word: Word | undefined): boolean => word !== undefined && names.has(word.text);
  const turns = [...earlier, ...cited]
    .sort((a, b) => a.id - b.id)
    .map((turn) => ({ ...turn, isCited: cited.includes(turn), passage: passageOf(turn.content, turn.id) }));
  const passages = (wanted: (turn: (typeof turns)[number]) => boolean): Passage[] =>
    turns.filter(wanted).map(({ passage }) => passage);

  const stored = known.map((text) => passageOf(text));
  const people = new Set([...remembered, ...peopleIn([fact, ...stored, ...passages(() => true)])]);
  const otherPerson = otherPersonIn(fact, isSubject, people);
  const claim = fact.words.filter(
    (word) => !isUntelling(word) && !isSubject(word) && !personOf(word) && !otherPerson.includes(word),
  );
  const echoedBy = (words: readonly Word[]): Word[] => claim.filter((one) => words.some((word) => isAlike(one, word)));
  const own = passages(({ isCited, isOwn }) => isCited && isOwn);
  const scored = own.flatMap(clausesOf).map((clause) => ({ clause, score: echoedBy(clause.words).length }));
  const best = scored.reduce((most, { score }) => Math.max(most, score), 1);
  return {
    fact,
    subject,
    isSubject,
    otherPerson,
    people,
    claim,
    own,
    cited: passages(({ isCited }) => isCited),
    earlier: passages(({ isCited }) => !isCited),
    known: stored,
    saidOn,
    promptOf(passage) {
      const before = turns[turns.findIndex((turn) => turn.passage === passage) - 1];
      return before?.isOwn === false ? before.passage : undefined;
    },
    echoedBy,
    echoes: (word) => word !== undefined && echoedBy([word]).length > 0,
    anchors: scored
      .filter(({ score }) => score === best)
      .slice(0, MOST_ANCHORS)
      .map(({ clause }) => clause),
  };
}

/** The fact with some of its words put another way. */
export function reworded({ source }: Passage, words: readonly Word[], text: string): string {
  return source.slice(0, words[0]?.start) + text + source.slice(words.at(-1)?.end);
}

/** The words of the claim that a run of the message's words echoes, and that run. */
export function markedWith({ echoedBy }: Reading, words: Word[]): Word[][] {
  return [...echoedBy(words).map((word) => [word]), words];
}
