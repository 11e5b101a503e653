import { endOf, eveOf, isDay, startOf } from '../../../shared/dates.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import {
  describeDate,
  describeValidity,
  SIDES,
  VALIDITY_FIELDS,
  type ValidityEdit,
  validityIn,
} from '../../../shared/schemas/validity.ts';
import { quoted } from '../../../shared/text/text.ts';
import { parseTimestamp, toTimestamp } from '../../../shared/time.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { getMessages } from '../../store/tables/messages.ts';
import { isToCome, validityOf, zoneOf } from '../../store/tables/validity.ts';
import { invalid } from '../validation.ts';

// What every kind of change needs that gives a fact dates or a pin.

export function endsBefore(store: Store, end: string | null | undefined, start: string | null | undefined): boolean {
  if (!end || !start) return false;
  const gap = endOf(zoneOf(store), end) - startOf(zoneOf(store), start);
  return isDay(end) ? gap <= 0 : gap < 0;
}

/** Why a fact may not have these dates, or take the place of `replaced`. Only a stated start can be too late. */
export function datingProblems(
  store: Store,
  { valid_from, valid_until, content }: ValidityEdit & { content?: string },
  replaced?: Pick<Fact, 'id' | 'content'>,
): string[] {
  if (valid_from && valid_until && endsBefore(store, valid_until, valid_from))
    return [
      `valid_until (${describeDate(valid_until)}) is before valid_from (${describeDate(valid_from)}); correct one of them`,
    ];
  // In the same words it only gives that fact new dates.
  const earlier = replaced && replaced.content !== content && validityOf(store, replaced.id).valid_from;
  if (!earlier || !endsBefore(store, valid_from ?? store.now(), earlier)) return [];
  return [
    `valid_from (${valid_from ? describeDate(valid_from) : 'by default now'}) would end ${quoted(replaced.content)} before its start (${describeDate(earlier)}); give that date or a later one, or retract that fact if it is wrong`,
  ];
}

export function requireSoundDates(...dating: Parameters<typeof datingProblems>): void {
  const problems = datingProblems(...dating);
  if (problems.length > 0) throw invalid('Nothing was saved', problems);
}

/** The part of an edit that the store does not say yet, or `null`. */
export function newsIn(store: Store, factId: string, edit: ValidityEdit): ValidityEdit | null {
  const given = VALIDITY_FIELDS.filter((field) => edit[field] !== undefined);
  const stored = given.length > 0 ? validityOf(store, factId) : undefined;
  const news = given.filter((field) => edit[field] !== stored?.[field]);
  return news.length > 0 ? Object.fromEntries(news.map((field) => [field, edit[field]])) : null;
}

export function setValidity(journal: Journal, fact_id: string, edit: ValidityEdit): void {
  const news = newsIn(journal.store, fact_id, edit) ?? {};
  for (const side of SIDES) {
    const date = news[side];
    if (date === null) journal.remove('desk_fact_dates', [fact_id, side]);
    else if (date !== undefined) journal.upsert('desk_fact_dates', { fact_id, side, date });
  }
  if (news.pinned === true) journal.insert('desk_pins', { fact_id });
  if (news.pinned === false) journal.remove('desk_pins', [fact_id]);
}

/** When a fact that is stored now starts. */
export function startOfNew(store: Store, fact: ValidityEdit & { evidence_message_ids: number[] }): string {
  if (fact.valid_from) return fact.valid_from;
  const said = getMessages(store, fact.evidence_message_ids).map(({ created_at }) =>
    parseTimestamp(String(created_at)),
  );
  const [earliest] = [store.now(), ...said.filter((time) => time.toJSON()).map(toTimestamp)].sort();
  return earliest ?? store.now();
}

/** Ends a fact where its successor starts, or at `ownEnd` if that is sooner. It stays active until then. */
export function giveWay(
  journal: Journal,
  old: Pick<Fact, 'id' | 'status'>,
  successorStart: string,
  ownEnd = validityOf(journal.store, old.id).valid_until,
): void {
  const { store } = journal;
  const [now, zone, eve] = [store.now(), zoneOf(store), eveOf(successorStart)];
  const { valid_from } = validityOf(store, old.id);
  const neverHolds = valid_from !== null && endOf(zone, eve) <= startOf(zone, valid_from);
  if (old.status !== 'active' || neverHolds || !isToCome(store, successorStart))
    journal.update('facts', [old.id], { status: 'superseded', updated_at: now });
  if (old.status !== 'active') return;
  const end = neverHolds ? toTimestamp(new Date(startOf(zone, valid_from))) : eve;
  // Being superseded is an end in itself.
  const isOwnEnd = successorStart === now || (ownEnd !== null && endOf(zone, ownEnd) <= endOf(zone, end));
  setValidity(journal, old.id, { valid_until: isOwnEnd ? ownEnd : end });
}

/** The change with a person's edit of its dates and pin. */
export function redated<C extends ValidityEdit>(change: C, edit: ValidityEdit): C {
  return { ...change, ...validityIn(edit) };
}

/** What a change says, by which a repeat is known. Stores hold these, so an undated fact's is its text alone. */
export function datedGist(text: string, validity: ValidityEdit): string {
  const described = describeValidity(validity);
  return described ? `${text} (${described})` : text;
}
