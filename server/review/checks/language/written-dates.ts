import { addDays } from '../../../../shared/dates.ts';
import { capitalised } from '../../../../shared/text/text.ts';
import { calendarDateIn } from '../../../recall/text/named-date.ts';
import { type RelativeDate, relativeDatesIn, type Span } from '../../../recall/text/relative-date.ts';
import { anyOf, MONTHS } from './lexicon.ts';

// A fact's relative dates, written out. The result is taken with one key, so in any doubt there is none.

/** After these a date needs no preposition of its own. */
const PREPOSITION =
  /\b(?:since|until|till|through|by|from|before|after|for|of|on|in|during|about|between|starting|beginning|due)\s$/;
const HEDGE = /\b(?:about|around|roughly|approximately|some)\s$/;
/** "A week from tomorrow" and "over two years ago" are other days than the phrase's own. */
const SHIFTED =
  /\b(?:(?:day|week|fortnight|month|year)s? (?:from |after |before |ago |on )?|(?:over|under|than|almost|nearly|least|most) )$/;
/** "Tomorrow's exam" and "a next week thing" would need a new sentence. */
const MODIFIES = /^(?:['’]s?(?!\w)|-| (?:week|fortnight)\b)/;
const IS_NOUN = { opening: /^ (?:is|was|will be)\b/, anywhere: /^ (?:off|free)\b/ };
const SENTENCE_START = /(?:^|[.!?:]\s+)$/;
const QUOTATION = /"[^"]*"|“[^”]*”|`[^`]*`/g;

const PAST = anyOf(`
  was, were, had, did, went, flew, ran, met, saw, took, got, gave, came, left, made, spent, wrote, read, built, lost, won
  began, bought, sold, drove, ate, (?<!\\b(?:is|are|be|gets?|getting) )\\w{2,}[^e\\W]ed`);
const NEGATED = /\b(?:not|never|no|cannot)\b|n['’]t\b/;
const HABIT = anyOf('every, each, always, usually, often, daily, weekly, monthly, can, could');
const WISH = anyOf(
  'likes, loves, prefers, enjoys, hates, wants, expects, asks, never, should, must, whenever, when, if',
);
/** What is over once its day is. */
const EVENT = anyOf(`
  fl(?:y|ies|ying|ight), travel(?:s|l?ing)?, trip, visit(?:s|ing)?, attend(?:s|ing)?, meet(?:s|ing)?, see(?:s|ing), host(?:s|ing)
  (?:goes|going|go|drives|driving|heads|heading) (?:to|on|out|\\w+ing), present(?:s|ing|ation), stay(?:s|ing), appointment, interview
  exam, test, viva, check-?up, scan, party, concert, gig, match, race, marathon, conference, workshop, class, lesson, talk, call
  dinner, lunch, breakfast, holiday, vacation, (?:is|be) (?:away|off|out|busy|free|in|at|on leave), (?:work|working|works) from home`);
/** What leaves something true behind it. */
const LASTING = anyOf(`
  start\\w*, begin\\w*, mov(?:e|es|ing), relocat\\w+, join\\w*, quit\\w*, retir\\w+, marr\\w+, wedding, turn(?:s|ing)?, becom\\w+
  graduat\\w+, adopt\\w*, switch\\w*, leav(?:es|ing), birthday, anniversary, surgery, operation, expir\\w+, runs? out, due, for good, to live`);
const COMING = anyOf('will, going to, plans?, planning, is \\w+ing, ends?, opens?, arriv\\w+, returns?');
const INTENDED = anyOf(
  'will, going to, plans? (?:to|on|an?), planning, intends?, hopes? to, wants? to, scheduled, booked, upcoming',
);
const OPEN_ENDED = /\b(?:since|from|after|starting|beginning|as of)\s(?:the |on |in )?$/;
/** An end would take the rest of the fact with it. */
const SAYS_MORE = /[;,.!?] +\S|\b(?:and \p{Ll}|(?:but|because|so|who|which|as|since|while|where)\b)/u;

/** Such as "2026-03-11", "the week of 2026-03-16" or "April 2026". */
export function nameOfSpan({ unit, first, isRough }: Span): string {
  if (unit === 'day') return first;
  if (unit === 'year') return first.slice(0, 4);
  if (unit !== 'month') return isRough ? addDays(first, 3) : `the ${unit} of ${first}`;
  return `${capitalised(MONTHS[Number(first.slice(5, 7)) - 1] ?? '')} ${first.slice(0, 4)}`;
}

/** As in "Edge of Tomorrow". */
export function isInTitle(fact: string, { text, index }: Pick<RelativeDate, 'text' | 'index'>): boolean {
  return /^\p{Lu}/u.test(text) && !SENTENCE_START.test(fact.slice(0, index));
}

/** A habit or a wish may mean whichever day it is read, as in "always give the weather for today". */
export function isStanding(fact: string): boolean {
  return [HABIT, WISH].some((cue) => cue.test(fact.toLowerCase()));
}

/** What the phrase means in this fact, unless that is in doubt. */
export function sureSpanOf(fact: string, { text, index, spanFrom }: RelativeDate, saidOn: string): Span | null {
  const span = spanFrom(saidOn);
  const [before, words] = [fact.slice(0, index), fact.toLowerCase()];
  if (!span || span.isAmbiguous || SHIFTED.test(before.toLowerCase())) return null;
  const isQuoted = [...fact.matchAll(QUOTATION)].some(
    (quote) => quote.index < index && index < quote.index + quote[0].length,
  );
  if (isInTitle(fact, { text, index }) || isQuoted) return null;
  // "In two weeks" may be how long something takes, or has not happened.
  if (/^in\b/i.test(text) && !/time$|now$/i.test(text)) {
    const isAhead = [EVENT, LASTING, COMING].some((cue) => cue.test(words));
    return isAhead && ![PAST, NEGATED, HABIT].some((cue) => cue.test(words)) ? span : null;
  }
  // On a Monday, "went hiking this weekend" is the one before.
  return /^this (?!coming)/i.test(text) && span.first > saidOn && PAST.test(words) ? null : span;
}

/** The fact up to the end of the phrase, which is written out. */
function writtenAfter(before: string, span: Span, after: string): string {
  const name = span.part ? `the ${span.part} of ${span.first}` : nameOfSpan(span);
  const isOpening = SENTENCE_START.test(before);
  const isDay = span.unit === 'day' || span.unit === 'weekend';
  const lead = span.isRough ? before.replace(HEDGE, '') : isDay ? before.replace(/\b(?:earlier|later) $/, '') : before;
  const isNoun = IS_NOUN.anywhere.test(after) || (isOpening && IS_NOUN.opening.test(after));
  const isBare = isNoun || PREPOSITION.test(lead.toLowerCase()) || HEDGE.test(lead);
  const written = span.isRough ? `around ${name}` : isBare ? name : `${isDay ? 'on' : 'in'} ${name}`;
  return lead + (isOpening ? capitalised(written) : written);
}

function isOverWith(fact: string, { index }: RelativeDate): boolean {
  const [before, words] = [fact.slice(0, index).toLowerCase(), fact.toLowerCase()];
  if (SAYS_MORE.test(fact) || NEGATED.test(words)) return false;
  if (/\b(?:until|till|through) $/.test(before)) return true;
  if (/\b(?:from|after|by|before) $/.test(before)) return false;
  return EVENT.test(words) && ![LASTING, PAST, HABIT].some((cue) => cue.test(words));
}

/** The fact with every relative date written out, and its last day if it is a present or coming event. */
export function withDatesWritten(fact: string, saidOn: string): { wording: string; until?: string } | null {
  const phrases = relativeDatesIn(fact);
  let [wording, read, lastDay] = ['', 0, ''];
  for (const phrase of phrases) {
    const span = sureSpanOf(fact, phrase, saidOn);
    const end = phrase.index + phrase.text.length;
    if (!span || MODIFIES.test(fact.slice(end))) return null;
    wording = writtenAfter(wording + fact.slice(read, phrase.index), span, fact.slice(end));
    [read, lastDay] = [end, span.last > lastDay ? span.last : lastDay];
  }
  const final = phrases.at(-1);
  if (!final) return null;
  return {
    wording: wording + fact.slice(read),
    ...(lastDay >= saidOn && isOverWith(fact, final) && { until: lastDay }),
  };
}

/** The last day of a plan that names its date. Without a year, that is the next such date after it was said. */
export function lastDayOfPlan(fact: string, saidOn: string): string | null {
  const words = fact.toLowerCase();
  const isIntended = INTENDED.test(words);
  const end = /\b(?:until|till)\s+(?:the end of\s+)?(.+)/i.exec(fact)?.[1] ?? '';
  const endDate = calendarDateIn(end)?.text;
  // It names its own end, whatever else it says.
  const isBounded = endDate !== undefined && end.startsWith(endDate);
  if (!isBounded && (!(isIntended || EVENT.test(words)) || [HABIT, NEGATED].some((cue) => cue.test(words))))
    return null;
  if (!isIntended && [PAST, LASTING].some((cue) => cue.test(words))) return null;
  const days: string[] = [];
  let [rest, isOpenEnded] = [fact, false];
  for (let date = calendarDateIn(rest); date; date = calendarDateIn(rest)) {
    const { text, year, month, day } = date;
    const dayIn = (inYear: number): string =>
      new Date(day ? Date.UTC(inYear, month - 1, Number(day)) : Date.UTC(inYear, month, 0)).toISOString().slice(0, 10);
    const first = dayIn(Number(year ?? saidOn.slice(0, 4)));
    days.push(year || first >= saidOn ? first : dayIn(Number(saidOn.slice(0, 4)) + 1));
    isOpenEnded = OPEN_ENDED.test(rest.slice(0, rest.indexOf(text)).toLowerCase());
    rest = rest.replace(text, '');
  }
  // "Is in Lagos from 3 May" has no last day, and "from 3 May to 9 May" has.
  return isOpenEnded && !isIntended ? null : (days.sort().at(-1) ?? null);
}

export function tellsOfThePast(fact: string): boolean {
  return PAST.test(fact.toLowerCase());
}
