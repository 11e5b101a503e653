import { dayOf, endOf, startOf } from '../../../shared/dates.ts';
import type { Period, Phase, Validity, ValidityEdit } from '../../../shared/schemas/validity.ts';
import { parseTimestamp, toTimestamp } from '../../../shared/time.ts';
import { cached } from '../cached.ts';
import type { Conditions } from '../query.ts';
import type { Store } from '../store.ts';
import { getSetting } from './settings.ts';

// When facts hold. Dates are stored as they were given, so a day follows the person into another zone.

/** A time in both the forms that a stored date is compared with. */
export interface Moment {
  instant: string;
  day: string;
}

/** Which facts a read wants: those that hold now, those that held at a moment, or all that ever do. */
export type Held = ({ when: 'now' | 'then' } & Moment) | { when: 'ever' };

const LAST_INSTANT = Date.parse('9999-12-31T00:00:00Z');

/** A damaged date counts as none, until `doctor` drops it. */
const IS_SOUND = `coalesce(date IN (date(date), datetime(date)) AND date GLOB '[0-9]*', FALSE)`;

export function zoneOf(store: Store): string {
  return getSetting(store, 'time.zone');
}

/** The present. Its instant is the last start or end that has come, so it can key a cache until the next one. */
export function heldNow(store: Store, now = store.now()): Moment & { when: 'now' } {
  const [instant] = store.column<string | null>(
    `SELECT max(date) FROM desk_fact_dates WHERE date <= ? AND ${IS_SOUND}`,
    now,
  );
  return { when: 'now', instant: instant ?? '', day: dayOf(zoneOf(store), now) ?? '' };
}

/** A day stands for its last second. */
export function heldOn(store: Store, date: string): Moment & { when: 'then' } {
  const zone = zoneOf(store);
  const ms = Math.min(Math.max(startOf(zone, date), endOf(zone, date) - 1_000), LAST_INSTANT);
  return { when: 'then', instant: toTimestamp(new Date(ms)), day: dayOf(zone, date) ?? '' };
}

const stated = (side: string): string =>
  `(SELECT date FROM desk_fact_dates WHERE fact_id = facts.id AND side = '${side}' AND ${IS_SOUND})`;

const FIRST_CITED = `(SELECT min(datetime(messages.created_at))
  FROM json_each(iif(json_valid(evidence_json), evidence_json, '[]')) AS cited CROSS JOIN messages ON messages.id = cited.value)`;

/** A fact that was learned after its end held at least on its last day. */
export const START = `coalesce(${stated('valid_from')}, min(coalesce(datetime(facts.created_at), ''),
  coalesce(${FIRST_CITED}, '~'), coalesce(${stated('valid_until')}, '~')))`;

const SUPERSEDED_AT = `iif(status = 'superseded', datetime(facts.updated_at), NULL)`;

/** For sorting. A fact with no end comes last. */
export const END = `min(coalesce(${stated('valid_until')}, '~'), coalesce(${SUPERSEDED_AT}, '~'))`;

export const IS_PINNED = 'facts.id IN (SELECT fact_id FROM desk_pins)';

const HAS_COME = `date <= iif(length(date) = 10, ? ->> 'day', ? ->> 'instant')`;
const HAS_PASSED = `iif(length(date) = 10, date < ? ->> 'day', date <= ? ->> 'instant')`;
const OUT_OF_TIME = `iif(side = 'valid_from', NOT ${HAS_COME}, ${HAS_PASSED})`;

const dated = (test: string): string =>
  `EXISTS (SELECT 1 FROM desk_fact_dates WHERE fact_id = facts.id AND ${test} AND ${IS_SOUND})`;

const HAS_ENDED = `(status = 'superseded' OR ${dated(`side = 'valid_until' AND ${HAS_PASSED}`)})`;
const IS_UPCOMING = dated(`side = 'valid_from' AND NOT ${HAS_COME}`);
const PHASES: Record<Phase, string> = {
  holds: `NOT ${HAS_ENDED} AND NOT ${IS_UPCOMING}`,
  ended: HAS_ENDED,
  upcoming: `NOT ${HAS_ENDED} AND ${IS_UPCOMING}`,
};

/** A candidate that was superseded was never believed. */
export const WAS_ACTIVE = `status = 'active' OR status = 'superseded' AND 'candidate' IS NOT (
  SELECT before_json ->> 'status' FROM desk_edits WHERE table_name = 'facts' AND key_json = json_array(facts.id)
    AND before_json ->> 'status' != 'superseded' ORDER BY seq DESC LIMIT 1)`;

const HAS_BEGUN = `(SELECT ${HAS_COME} FROM (SELECT ${START} AS date))`;

function begunBy(moment: Moment | undefined): Conditions {
  return { [HAS_BEGUN]: moment && JSON.stringify(moment) };
}

export function heldConditions(held: Held | undefined): Conditions {
  if (!held) return {};
  if (held.when === 'ever') return { [WAS_ACTIVE]: null };
  const inTime = { [`NOT ${dated(OUT_OF_TIME)}`]: JSON.stringify(held) };
  if (held.when === 'now') return { [`+status = 'active'`]: null, ...inTime };
  const between = `${HAS_BEGUN} AND coalesce(${SUPERSEDED_AT} > ? ->> 'instant', TRUE)`;
  return { [WAS_ACTIVE]: null, [between]: JSON.stringify(held), ...inTime };
}

export interface DateFilter {
  phase?: { is: Phase; at: Moment } | undefined;
  unendedAt?: Moment | undefined;
  /** It had not begun by the first, and had by the second. */
  begunAfter?: Moment | undefined;
  begunBy?: Moment | undefined;
}

export function dateConditions({ phase, unendedAt, begunAfter, begunBy: by }: DateFilter): Conditions {
  const notYet = Object.entries(begunBy(begunAfter)).map(([test, moment]) => [`NOT ${test}`, moment] as const);
  return {
    ...(phase && { [PHASES[phase.is]]: JSON.stringify(phase.at) }),
    ...(unendedAt && { [`NOT ${HAS_ENDED}`]: JSON.stringify(unendedAt) }),
    ...Object.fromEntries(notYet),
    ...begunBy(by),
  };
}

/** The index's numbers for the active facts that have ended or not begun. The index itself knows no time. */
export const docsOutOfTime = cached('memory changes', (store, moment: Moment, _backlog: number): Set<number> => {
  const sql = `SELECT doc FROM desk_fact_dates CROSS JOIN facts ON id = desk_fact_dates.fact_id
    CROSS JOIN desk_fact_docs ON desk_fact_docs.fact_id = id WHERE status = 'active' AND ${IS_SOUND} AND ${OUT_OF_TIME.replaceAll('?', '@moment')}`;
  return new Set(store.column<number>(sql, { moment: JSON.stringify(moment) }));
});

/** Only what has been said, with no defaults. */
export function validityOf(store: Store, factId: string): Validity {
  const row = store.get<Omit<Validity, 'pinned'> & { pinned: number }>(
    `SELECT ${stated('valid_from')} AS valid_from, ${stated('valid_until')} AS valid_until, ${IS_PINNED} AS pinned
     FROM (SELECT ? AS id) AS facts`,
    factId,
  );
  return { valid_from: null, valid_until: null, ...row, pinned: Boolean(row?.pinned) };
}

/** The stated dates of every fact that has one, by its id, for a pass over the whole store. */
export const datesByFact = cached('memory changes', (store): Map<string, ValidityEdit> => {
  const dates = new Map<string, ValidityEdit>();
  const rows = store.all<{ fact_id: string; side: string; date: string }>(
    `SELECT * FROM desk_fact_dates WHERE ${IS_SOUND}`,
  );
  for (const { fact_id, side, date } of rows) dates.set(fact_id, { ...dates.get(fact_id), [side]: date });
  return dates;
});

export function damagedDates(store: Store): { fact_id: string; side: string }[] {
  return store.all(
    `SELECT fact_id, side FROM desk_fact_dates WHERE NOT ${IS_SOUND} AND fact_id IN (SELECT id FROM facts)`,
  );
}

export function hasPassed(store: Store, end: string | null | undefined): boolean {
  return Boolean(end && endOf(zoneOf(store), end) <= parseTimestamp(store.now()).getTime());
}

export function isToCome(store: Store, start: string | null | undefined): boolean {
  return Boolean(start && startOf(zoneOf(store), start) > parseTimestamp(store.now()).getTime());
}

/** A row stays active past its end, until maintenance supersedes it. This is the fact as it will be then. */
export function asItStands<Row extends { id: string; status: string }>(store: Store, fact: Row): Row {
  const hasEnded = fact.status === 'active' && hasPassed(store, validityOf(store, fact.id).valid_until);
  return hasEnded ? { ...fact, status: 'superseded' } : fact;
}

interface PeriodRow {
  id: string;
  start: string;
  created_at: string;
  stated_start: string | null;
  stated_end: string | null;
  superseded_at: string | null;
  pinned: number;
}

const PERIODS = `SELECT facts.id, ${START} AS start, facts.created_at, ${stated('valid_from')} AS stated_start,
    ${stated('valid_until')} AS stated_end, ${SUPERSEDED_AT} AS superseded_at, ${IS_PINNED} AS pinned
  FROM json_each(?) AS asked CROSS JOIN facts ON facts.id = asked.value`;

function toPeriod(store: Store, zone: string, { start = '', ...row }: Partial<PeriodRow> = {}): Period {
  const ends = [row.stated_end, row.superseded_at].flatMap((end) => end ?? []);
  const [end = null] = ends.sort((a, b) => endOf(zone, a) - endOf(zone, b));
  const firstDay = dayOf(zone, start);
  // It was learned after its end, so nobody knows when it began.
  const isStartUnknown =
    !row.stated_start && start === row.stated_end && firstDay !== dayOf(zone, String(row.created_at));
  const begun = isToCome(store, row.stated_start) ? 'upcoming' : 'holds';
  return {
    valid_from: start,
    valid_until: end,
    first_day: isStartUnknown ? null : firstDay,
    last_day: end && dayOf(zone, end),
    phase: row.superseded_at || hasPassed(store, end) ? 'ended' : begun,
    pinned: Boolean(row.pinned),
  };
}

export function periodOf(store: Store, factId: string, zone = zoneOf(store)): Period {
  return toPeriod(store, zone, store.get<PeriodRow>(PERIODS, JSON.stringify([factId])));
}

export function periodsOf(store: Store, factIds: readonly string[], zone: string): Map<string, Period> {
  const rows = factIds.length > 0 ? store.all<PeriodRow>(PERIODS, JSON.stringify(factIds)) : [];
  return new Map(rows.map((row) => [row.id, toPeriod(store, zone, row)]));
}
