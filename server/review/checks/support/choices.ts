import { WEEKDAYS } from '../../../recall/text/relative-date.ts';
import { CHOICES, choiceOf } from '../language/choices.ts';
import { anyOf, MONTHS, setOf } from '../language/lexicon.ts';
import { quantitiesIn } from '../language/quantities.ts';
import { phraseOf, type Word } from '../language/words.ts';
import { isDenied } from './denials.ts';
import { type Doubt, type Reading, reworded } from './reading.ts';

/** A fact may name a day that lies in a range, or that was counted from another. */
const SPANS_DAYS = anyOf(
  'weekdays?, weekends?, through, thru, until, except, tomorrow, yesterday, today, tonight, next day, day (?:after|before)',
);
const SPANS_MONTHS = anyOf('today, tomorrow, yesterday, ago, next, last, this, since, weeks?, months?, \\w+day');

/** Short for a day or a month, and words in their own right. */
const ALSO_WORDS = setOf('sat sun wed mar sep');

function replaced({ fact }: Reading, stated: Word, said: Word): Doubt {
  const cased = stated.isName ? said.raw.charAt(0).toUpperCase() + said.text.slice(1) : said.text;
  return {
    message: `The message says ${said.raw}, not ${stated.raw}.`,
    marked: [[stated], [said]],
    suggestion: reworded(fact, [stated], cased),
  };
}

/** The fact has one day, month, side or colour, and the message has only another. */
export function choiceDoubt(reading: Reading): Doubt | undefined {
  const { fact, cited, earlier } = reading;
  const phrase = cited.map(({ words }) => phraseOf(words)).join(' ');
  for (const choices of CHOICES) {
    const picksOf = (words: Word[]): (string | undefined)[] => words.map((word) => choiceOf(word, choices));
    const ours = picksOf(fact.words);
    if (!ours.some(Boolean)) continue;
    const theirs = picksOf([...cited, ...earlier].flatMap(({ words }) => words));
    const stated = fact.words.find((_, index) => ours[index] && !theirs.includes(ours[index]));
    if (!stated || (choices === WEEKDAYS && SPANS_DAYS.test(phrase))) continue;
    const said = cited
      .flatMap(({ words }) => words)
      .find(
        (word) =>
          !ALSO_WORDS.has(word.text) &&
          !isDenied([word]) &&
          choiceOf(word, choices) &&
          !ours.includes(choiceOf(word, choices)) &&
          reading.echoedBy(word.clause.words).length > 0,
      );
    const isSameDay = (word: Word): boolean =>
      cited
        .flatMap(quantitiesIn)
        .some(({ unit, value }) => unit === word.text && quantitiesIn(fact).some((one) => one.value === value));
    if (said && (choices !== MONTHS || !SPANS_MONTHS.test(phrase) || isSameDay(said)))
      return replaced(reading, stated, said);
  }
  return undefined;
}
