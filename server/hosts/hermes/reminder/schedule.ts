import { hourOf } from '../../../../shared/dates.ts';
import { REMINDER_HOURS } from '../../../../shared/routes/remote.ts';
import { DAY_MS, isAhead, parseTimestamp } from '../../../../shared/time.ts';
import type { Store } from '../../../store/store.ts';
import { getMemo, setMemo } from '../../../store/tables/memos.ts';
import { zoneOf } from '../../../store/tables/validity.ts';

/** It is stored before Hermes is started, since a send that fails or is cut off may still have arrived. */
export interface Attempt {
  at: string;
  /** Missing until Hermes has answered, and `null` if the message went. */
  failure?: string | null;
  /** When the clock was first seen to be behind `at`. */
  set_back_at?: string;
}

const ATTEMPT = 'last reminder through Hermes';

const msOf = (timestamp: string): number => parseTimestamp(timestamp).getTime();

export function lastAttempt(store: Store): Attempt | undefined {
  return getMemo<Attempt>(store, ATTEMPT);
}

export function noteAttempt(store: Store, attempt: Attempt): void {
  setMemo(store, ATTEMPT, attempt);
}

/** A clock that was set back hides how long ago the last one was, so a whole day is waited from now. */
export function allowForClock(store: Store): void {
  const now = store.now();
  const isUnnoticed = (last: Attempt | undefined): last is Attempt =>
    last !== undefined && isAhead(msOf(last.at), msOf(now)) && isAhead(msOf(last.set_back_at ?? last.at), msOf(now));
  if (!isUnnoticed(lastAttempt(store))) return;
  store.writeIfFree(() => {
    const last = lastAttempt(store);
    if (isUnnoticed(last)) noteAttempt(store, { ...last, set_back_at: now });
  });
}

/** A full 24 hours apart, so that a change of zone brings no second one. */
export function isDue(store: Store): boolean {
  const now = msOf(store.now());
  const hour = hourOf(zoneOf(store), now);
  if (hour < REMINDER_HOURS.from || hour >= REMINDER_HOURS.until) return false;
  const last = lastAttempt(store);
  if (!last) return true;
  const isRecent = Math.abs(now - msOf(last.at)) < DAY_MS || now - msOf(last.set_back_at ?? last.at) < DAY_MS;
  return !isRecent;
}
