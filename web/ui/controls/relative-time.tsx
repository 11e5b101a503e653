import { type ReactElement, useSyncExternalStore } from 'react';
import { DAY_MS, parseTimestamp } from '../../../shared/time.ts';
import { createCell } from '../cell.ts';
import { UserText } from './user-text.tsx';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

const clock = createCell(Date.now());
setInterval(() => clock.set(Date.now()), MINUTE_MS / 2);

const exact = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'long' });
const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

function ago(date: Date, now: number): string {
  const elapsed = now - date.getTime();
  if (elapsed < -HOUR_MS || elapsed >= 14 * DAY_MS) return day.format(date);
  if (elapsed < MINUTE_MS) return 'just now';
  if (elapsed < HOUR_MS) return `${Math.floor(elapsed / MINUTE_MS)}m ago`;
  if (elapsed < DAY_MS) return `${Math.floor(elapsed / HOUR_MS)}h ago`;
  return `${Math.floor(elapsed / DAY_MS)}d ago`;
}

function until(date: Date, now: number): string {
  return `in ${Math.max(1, Math.floor((date.getTime() - now) / MINUTE_MS))}m`;
}

interface RelativeTimeProps {
  timestamp: string;
  /** Always shows the day instead of an age. */
  asDate?: boolean;
  /** It is minutes away, and is counted down to. */
  ahead?: boolean;
}

/** A stored time in the local zone, with the exact one on hover. */
export function RelativeTime({ timestamp, asDate, ahead }: RelativeTimeProps): ReactElement {
  const now = useSyncExternalStore(clock.subscribe, clock.get);
  const date = parseTimestamp(timestamp);
  if (Number.isNaN(date.getTime())) return <UserText text={timestamp} />;
  return (
    <time dateTime={date.toISOString()} title={exact.format(date)}>
      {asDate ? day.format(date) : (ahead ? until : ago)(date, now)}
    </time>
  );
}
