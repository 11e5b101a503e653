import type { ContextLine } from '../../shared/schemas/context.ts';
import { plural } from '../../shared/text/text.ts';
import { DAY_MS, isWithin, parseTimestamp } from '../../shared/time.ts';
import type { Requester } from '../recall/visibility.ts';
import { waitingProposals } from '../review/proposals/queue.ts';
import type { Store } from '../store/store.ts';
import { getMemo, setMemo } from '../store/tables/memos.ts';
import { getSetting } from '../store/tables/settings.ts';

const REMIND_AFTER_DAYS = 3;
const REMINDED_AT = 'reminded at';

/** Counts only: a proposal's text has not been approved, so it must not reach a prompt. */
export function reminderLines(store: Store, { audience }: Requester): ContextLine[] {
  if (audience.kind !== 'owner') return [];
  const now = parseTimestamp(store.now()).getTime();
  if (isWithin(DAY_MS, parseTimestamp(getMemo<string>(store, REMINDED_AT) ?? '').getTime(), now)) return [];
  const waiting = waitingProposals(store);
  const days = Math.floor((now - parseTimestamp(waiting[0]?.created_at ?? store.now()).getTime()) / DAY_MS);
  if (days < REMIND_AFTER_DAYS) return [];
  const where = getSetting(store, 'dashboard.url') || "Memdesk's dashboard";
  const text = `Tell the user once, in a sentence: ${plural(waiting.length, 'memory proposal')} waiting for review, the oldest for ${plural(days, 'day')}. The queue is at ${where}.`;
  return [{ text: '' }, { text: '## Reminder' }, { text }];
}

/** For the start of a session, where a host can show it to the person. */
export function waitingNotice(store: Store, program: string): string | undefined {
  const { length } = waitingProposals(store);
  if (length === 0) return undefined;
  return `Memdesk: ${plural(length, 'memory proposal is', 'memory proposals are')} waiting for review. Running \`${program}\` opens the queue.`;
}

export function noteReminded(store: Store): void {
  setMemo(store, REMINDED_AT, store.now());
}
