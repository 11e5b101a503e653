import type { Mark } from '../../../../shared/schemas/proposals.ts';
import { plainForm } from '../../../../shared/text/plain-form.ts';
import { termOf } from '../../../recall/text/analyse.ts';
import { STOP_WORDS } from '../../../recall/text/word-lists.ts';
import { AUXILIARIES, CLAUSE_OPENERS, LEADS_ON, SAME_AS, SUBJECT_PRONOUNS } from './lexicon.ts';

export interface Word {
  /** As it was typed. */
  raw: string;
  /** Without case, accents, apostrophes or a possessive ending. */
  text: string;
  /** What it is compared by, or `null` if it says nothing of a topic. */
  term: string | null;
  isPossessive: boolean;
  /** It has a capital that the start of a sentence does not explain. */
  isName: boolean;
  start: number;
  end: number;
  clause: Clause;
  /** Its neighbours in the sentence. */
  previous: Word | undefined;
  next: Word | undefined;
}

export interface Clause {
  words: Word[];
  /** It lies in a long quotation, such as a pasted email. */
  isPasted: boolean;
  sentence: Sentence;
}

export interface Sentence {
  words: Word[];
  clauses: Clause[];
  endsInQuestionMark: boolean;
  passage: Passage;
}

/** A fact or a message, in parts. */
export interface Passage {
  /** `null` for a fact. */
  messageId: number | null;
  source: string;
  words: Word[];
  sentences: Sentence[];
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTER = String.raw`(?![${UNSPACED}])[\p{L}\p{M}]`;
/** "20mg" is two words, and "B12" is one. */
const WORD = new RegExp(
  String.raw`\d{1,20}(?:[.,:]\d{1,20}){0,4}|[%$£€°]|[${UNSPACED}]|${LETTER}(?:${LETTER}|\d|['’](?=\p{L})){0,63}(?:\+\+|#)?`,
  'gu',
);
const ENDS_SENTENCE = /[.!?…]["”')]*\s|[\n。！？]|\p{Extended_Pictographic}/u;
const ENDS_CLAUSE = /[,;:()—–]|\s-\s/;
const ABBREVIATIONS = new Set(['dr', 'mr', 'mrs', 'ms', 'st', 'prof', 'vs', 'approx']);
const QUOTATION = /["“][^"“”]{1,5000}["”]|^From: [^]*/gm;
const SHORTEST_PASTED = 60;
/** In words. The rules go over a sentence many times, and a log or a table has no full stops. */
const LONGEST_SENTENCE = 150;
/** It joins two clauses, and not two things. */
const AFTER_AND = /^ (?:\w+ )??(?:(?:wo|do|does|did|ca|is|has)n['’]?t|is|was|has|had|then|now|never)\b/i;
/** "It's" and "he's" are not possessives. */
const NEVER_POSSESSIVE = /^(?:it|he|she|that|what|there|who|let|here)['’]s$/;

/** Dictated and hurried text has no commas, so a new subject opens a clause too. */
function opensClause(text: string, before: Word, rest: string): boolean {
  if (before.clause.words.every((word) => CLAUSE_OPENERS.has(word.text) || word.text === 'and')) return false;
  if (CLAUSE_OPENERS.has(text) || (text === 'and' && AFTER_AND.test(rest))) return true;
  return SUBJECT_PRONOUNS.has(text) && !LEADS_ON.has(before.text) && !AUXILIARIES.has(before.text);
}

export function passageOf(source: string, messageId: number | null = null): Passage {
  const passage: Passage = { messageId, source, words: [], sentences: [] };
  const pasted = [...source.matchAll(QUOTATION)]
    .filter(([all]) => all.length >= SHORTEST_PASTED)
    .map(({ index, 0: all }) => ({ from: index, to: index + all.length }));
  for (const { 0: raw, index: start } of source.matchAll(WORD)) {
    const last = passage.words.at(-1);
    const gap = source.slice(last?.end ?? 0, start);
    const isAbbreviated = last !== undefined && gap === '. ' && (last.raw.length === 1 || ABBREVIATIONS.has(last.text));
    const isOverlong = last?.clause.sentence.words.length === LONGEST_SENTENCE;
    const previous = (ENDS_SENTENCE.test(gap) && !isAbbreviated) || isOverlong ? undefined : last;
    const plain = plainForm(raw);
    const isPossessive = /['’]s$/.test(plain) && !NEVER_POSSESSIVE.test(plain);
    const text = (isPossessive ? plain.slice(0, -2) : plain).replace(/['’]/g, '');

    const sentence = previous?.clause.sentence ?? {
      words: [],
      clauses: [],
      endsInQuestionMark: false,
      passage,
    };
    const end = start + raw.length;
    const goesOn = previous && !ENDS_CLAUSE.test(gap) && !opensClause(text, previous, source.slice(end, end + 24));
    const clause = goesOn
      ? previous.clause
      : { words: [], isPasted: pasted.some(({ from, to }) => from <= start && start < to), sentence };
    const isName = previous !== undefined && /\p{Lu}/u.test(raw) && !/^I(?:['’]|$)/.test(raw);
    // As in "vitamin A".
    const isLetter = isName && raw.length === 1;
    const word: Word = {
      raw,
      text,
      term: isLetter || (!STOP_WORDS.has(text) && /[\p{L}\d]/u.test(text)) ? termOf(SAME_AS.get(text) ?? text) : null,
      isPossessive,
      isName,
      start,
      end,
      clause,
      previous,
      next: undefined,
    };
    if (previous) previous.next = word;
    else passage.sentences.push(sentence);
    if (!goesOn) sentence.clauses.push(clause);
    sentence.endsInQuestionMark = /^["”')]*[?？]/.test(source.slice(end, end + 3));
    for (const { words } of [clause, sentence, passage]) words.push(word);
  }
  return passage;
}

export function clausesOf({ sentences }: Passage): Clause[] {
  return sentences.flatMap(({ clauses }) => clauses);
}

/** The words in their plain form, for a pattern to read. */
export function phraseOf(words: readonly Word[]): string {
  return words.map(({ text }) => text).join(' ');
}

/** The words that a pattern finds in that phrase. */
export function wordsMatching(pattern: RegExp, words: readonly Word[]): Word[] | undefined {
  const phrase = phraseOf(words);
  const found = pattern.exec(phrase);
  if (!found) return undefined;
  const first = phrase.slice(0, found.index).split(' ').length - 1;
  return words.slice(first, first + found[0].split(' ').length);
}

/** The text from the first of the words to the last, as it was typed. */
export function typed(words: readonly Word[]): string {
  const [first, last] = [words[0], words.at(-1)];
  return first && last ? first.clause.sentence.passage.source.slice(first.start, last.end) : '';
}

/** Where a run of words stands, for the page to mark it. */
export function markOf(words: readonly Word[]): Mark[] {
  const [first, last] = [words[0], words.at(-1)];
  return first && last
    ? [{ message_id: first.clause.sentence.passage.messageId, start: first.start, end: last.end }]
    : [];
}

export function hasAny(words: readonly Word[], wanted: ReadonlySet<string>): boolean {
  return words.some(({ text }) => wanted.has(text));
}
