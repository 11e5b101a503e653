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
