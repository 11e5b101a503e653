import { resolve } from 'node:path';
import { MemdeskError, messageOf } from '../../../../shared/errors.ts';
import { publicAddressSchema } from '../../../../shared/public-address.ts';
import { noteReminded } from '../../../agent/reminder.ts';
import type { Job } from '../../../jobs/job.ts';
import type { Store } from '../../../store/store.ts';
import { getMemo, setMemo } from '../../../store/tables/memos.ts';
import { getSetting } from '../../../store/tables/settings.ts';
import { ownersChat } from './chat.ts';
import { reminderText } from './message.ts';
import { allowForClock, isDue, noteAttempt } from './schedule.ts';
import { type Route, routeTo, send } from './send.ts';

/** The dashboard's `--public-url`, so that a bridge sends the same link. */
const FLAG = 'public address by flag';
const TIMING = { firstMs: 5_000, pauseMs: 0, idleMs: 15_000, longestWaitMs: 60 * 60_000 };

const isOn = (store: Store): boolean => getSetting(store, 'reminder.enabled');

export function routeOf(store: Store): Route | MemdeskError {
  const chat = ownersChat(store);
  return chat instanceof MemdeskError ? chat : routeTo(chat);
}

function addressOf(store: Store): string {
  return publicAddressSchema.safeParse(getMemo(store, FLAG)).data ?? getSetting(store, 'dashboard.url');
}

/** False if another process holds the lock. */
function noteFlag(store: Store, flag: string | undefined): boolean {
  const isNoted = (): boolean => (getMemo(store, FLAG) ?? undefined) === flag;
  if (!isNoted()) store.writeIfFree(() => setMemo(store, FLAG, flag ?? null));
  return isNoted();
}

/** What stands in the way is shown in Settings, and does not use up the day. */
async function remind(store: Store, mayTake: (route: Route) => boolean, mostMs?: number): Promise<void> {
  allowForClock(store);
  if (!isDue(store)) return;
  const route = routeOf(store);
  if (route instanceof MemdeskError || !mayTake(route)) return;
  const text = reminderText(store, addressOf(store));
  if (!text) return;
  const at = store.now();
  // Asked again under the lock, so that of two processes only one sends.
  const isOurs = store.writeIfFree(() => {
    if (!isOn(store) || !isDue(store)) return false;
    noteAttempt(store, { at });
    return true;
  });
  if (!isOurs) return;
  const failure = await send(route, text, mostMs).catch(
    (error: unknown) => `Hermes did not start: ${messageOf(error)}`,
  );
  await store.writeWhenFree(() => {
    noteAttempt(store, { at, failure });
    // The agent need not say it again today.
    if (!failure) noteReminded(store);
  });
  if (failure) throw new MemdeskError('unavailable', `${failure} Settings shows how to try it by hand.`);
}

export function remindingFromDashboard(flag: string | undefined, mostMs?: number): Job {
  let isFlagNoted = false;
  return {
    ...TIMING,
    async step(store) {
      if (!isOn(store)) return false;
      isFlagNoted ||= noteFlag(store, flag);
      if (isFlagNoted) await remind(store, () => true, mostMs);
      return false;
    },
  };
}

/** For someone who runs no dashboard. A bridge has its own profile's keys in its environment, so it serves no other. */
export function remindingFromBridge(home: string): Job {
  return {
    ...TIMING,
    async step(store) {
      if (isOn(store)) await remind(store, ({ chat }) => resolve(chat.home) === home);
      return false;
    },
  };
}
