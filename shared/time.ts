export const DAY_MS = 24 * 60 * 60 * 1000;

/** The store's format, which is SQLite's `datetime('now')`: UTC with no zone or fraction. */
export function toTimestamp(date: Date): string {
  return date.toISOString().slice(0, 19).replace('T', ' ');
}

/** Reads a stored time. One with no zone is UTC. The result is an invalid date for damaged text. */
export function parseTimestamp(timestamp: string): Date {
  const hasTimeButNoZone = /\d:\d\d(\.\d+)?$/.test(timestamp) && !/[+-]\d\d:\d\d$/.test(timestamp);
  return new Date(timestamp.replace(' ', 'T') + (hasTimeButNoZone ? 'Z' : ''));
}

/** Clocks and file times disagree by this much without either being wrong. */
export const CLOCK_SLACK_MS = 60_000;

/** A stored time that has not come yet was written by a clock that was ahead, so it says nothing about age. */
export function isAhead(thenMs: number, nowMs: number): boolean {
  return thenMs > nowMs + CLOCK_SLACK_MS;
}

/** Whether less than `spanMs` has passed since a stored time. A wait that began under a wrong clock is over. */
export function isWithin(spanMs: number, thenMs: number, nowMs: number): boolean {
  return nowMs - thenMs < spanMs && !isAhead(thenMs, nowMs);
}
