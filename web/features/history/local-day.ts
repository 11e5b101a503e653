import type { HistoryFilter } from '../../../shared/schemas/history.ts';
import { toTimestamp } from '../../../shared/time.ts';

function startOf(day: string): Date {
  return new Date(`${day}T00:00:00`);
}

/** The stored times that fall on a day, written as YYYY-MM-DD, in the browser's zone. */
export function spanOf(day: string): Pick<HistoryFilter, 'since' | 'until'> {
  const end = startOf(day);
  end.setDate(end.getDate() + 1);
  return { since: toTimestamp(startOf(day)), until: toTimestamp(end) };
}

export function dayLabel(day: string): string {
  return startOf(day).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}
