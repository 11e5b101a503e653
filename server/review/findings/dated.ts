import { dayOf } from '../../../shared/dates.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { quoted } from '../../../shared/text/text.ts';
import { DAY_MS, parseTimestamp } from '../../../shared/time.ts';
import { relativeDatesIn } from '../../recall/text/relative-date.ts';
import { arrivalOf } from '../../store/ledger/unreviewed.ts';
import type { Store } from '../../store/store.ts';
import { hasPassed, validityOf, zoneOf } from '../../store/tables/validity.ts';
import {
  isInTitle,
  isStanding,
  lastDayOfPlan,
  tellsOfThePast,
  withDatesWritten,
} from '../checks/language/written-dates.ts';
import { daySaid, relativeDateFlags } from '../checks/relative-dates.ts';
import { statementOf } from '../checks/statements.ts';
import { endsBefore } from '../ops/dating.ts';
import { rewording } from '../ops/facts.ts';
import { validityChange } from '../ops/validity.ts';
import { type Diagnosis, fix, inOwnWords } from './fault.ts';

// Facts that the passing of time makes wrong.

/** How a relative date that cannot be written out is tied to its day. */
const ANCHOR = /\((?:said on|noted by) \d{4}-\d\d-\d\d\)/;

/** Ends a fact on a day or, if it cannot have held by then, now. Nothing for one that has not started. */
export function ending(store: Store, fact: Fact, day = store.now()): ReturnType<typeof validityChange>[] {
  const { valid_from } = validityOf(store, fact.id);
  const valid_until = [day, store.now()].find((end) => !endsBefore(store, end, valid_from));
  return valid_until ? [validityChange(store, fact, { valid_until })] : [];
}

/** A file of notes does not say when each was written, so its facts have the time of their import. */
function isOfUnknownDay(store: Store, fact: Fact): boolean {
  const arrival = fact.evidence_message_ids.length === 0 ? arrivalOf(store, fact.id) : undefined;
  const msOf = (time: string): number => parseTimestamp(time).getTime();
  return arrival?.kind === 'import' && msOf(arrival.created_at) - msOf(String(fact.created_at)) < DAY_MS / 24;
}

/** The last day of a plan that names its date and has no end. */
export function lastDayOf(store: Store, fact: Fact): string | null {
  const storedOn = dayOf(zoneOf(store), String(fact.created_at));
  if (!storedOn || fact.content.length > LIMITS.lineCharacters || !lastDayOfPlan(fact.content, storedOn)) return null;
  if (validityOf(store, fact.id).valid_until) return null;
  return lastDayOfPlan(fact.content.replace(ANCHOR, ''), daySaid(store, statementOf(store, fact), '') ?? storedOn);
}

function passedPlan(store: Store, fact: Fact): Diagnosis | null {
  const lastDay = lastDayOf(store, fact);
  if (!lastDay || !hasPassed(store, lastDay)) return null;
  return {
    message: `It is a plan for ${lastDay}, which has passed.`,
    fixes: [fix('end', `End it on ${lastDay}`, ...ending(store, fact, lastDay))],
    editing: inOwnWords(fact),
  };
}

export function diagnoseDated(store: Store, fact: Fact): Diagnosis | null {
  const [phrase] = ANCHOR.test(fact.content)
    ? []
    : relativeDatesIn(fact.content).filter((one) => !isInTitle(fact.content, one));
  if (!phrase) return passedPlan(store, fact);
  const statement = statementOf(store, fact);
  const saidOn = daySaid(store, statement, phrase.text) ?? '';
  const [flag] = relativeDateFlags(store, { texts: [], statement });
  const isUndated = !saidOn || isOfUnknownDay(store, fact);
  const { suggestion, suggested_until: until } = (!isUndated && flag) || {};
  const editing = inOwnWords(fact, suggestion);
  const end = fix('end', 'End it now', ...ending(store, fact));
  const isHabit = isStanding(fact.content);
  const advice = isHabit ? ' If it means whichever day it is read on, dismiss this.' : '';
  const message = `${flag?.message.replace(' and will go out of date', '')}${advice}`;
  if (suggestion) {
    const ends = until ? ending(store, fact, until) : [];
    const label = until ? `Write the date, and end it on ${until}` : 'Write the date';
    const isHeard = statement.evidence?.some(({ content }) =>
      String(content).toLowerCase().includes(phrase.text.toLowerCase()),
    );
    return {
      message,
      isSafe: isHeard && !isHabit && (until !== undefined || tellsOfThePast(fact.content)),
      fixes: [fix('write_date', label, rewording(fact, suggestion), ...ends), end],
      editing,
    };
  }
  const anchored = `${fact.content} (${isUndated ? 'noted by' : 'said on'} ${saidOn})`;
  const canAnchor = saidOn && anchored.length <= LIMITS.lineCharacters;
  const anchor = canAnchor
    ? [fix('add_day', `Add the day ${isUndated ? 'of its import' : 'on which it was said'}`, rewording(fact, anchored))]
    : [];
  // An event that was still to come, some time ago, is most likely over.
  const isEvent = canAnchor && withDatesWritten(fact.content, saidOn)?.until;
  return {
    message: isUndated ? `${quoted(phrase.text)} is a relative date, and nothing shows when it was said.` : message,
    fixes: isEvent && isUndated ? [end, ...anchor] : [...anchor, end],
    editing,
  };
}
