import type { HistoryEntry, HistoryFilter, HistorySummary } from '../../../shared/history.ts';
import { plural } from '../../../shared/text.ts';
import { OPERATOR } from '../../review/draft.ts';
import { listHistory, requireEntry, viewEntry } from '../../review/history-views.ts';
import { undo as undoEntry } from '../../review/undo.ts';
import type { Invocation } from '../command.ts';
import { itemLines, overruledLines } from '../diff-lines.ts';
import { noteRemainder, paint, plain, print, table } from '../output.ts';
import { reading, writing } from '../stores.ts';

function rowOf({ id, created_at, actor_name, title, undone_by }: HistorySummary): string[] {
  return [id, created_at, actor_name, undone_by ? `${title} (undone by ${undone_by})` : title];
}

function entryLines({
  id,
  title,
  actor_name,
  author_name,
  created_at,
  reason,
  diff,
  diff_omitted,
  notes,
  changes,
  names,
}: HistoryEntry): string[] {
  return [
    paint('bold', plain(`${id}  ${title}`)),
    plain(`By ${actor_name}${author_name ? `, proposed by ${author_name}` : ''}, ${created_at} UTC`),
    ...(reason ? [plain(`"${reason}"`)] : []),
    ...diff.flatMap((item) => ['', ...itemLines(item)]),
    ...(diff_omitted > 0 ? ['', `… and ${plural(diff_omitted, 'more row')}`] : []),
    ...changes.flatMap((decided) => overruledLines(decided, names)),
    ...notes.flatMap((text) => ['', paint('yellow', plain(text))]),
  ];
}

export function history(invocation: Invocation<HistoryFilter & { limit: number }>): void {
  const [id] = invocation.args;
  if (id)
    return print(
      invocation,
      reading(invocation.db, (store) => viewEntry(store, id)),
      entryLines,
    );
  const page = reading(invocation.db, (store) => listHistory(store, invocation, invocation));
  print(invocation, page.items, (items) =>
    items.length > 0 ? table(['ID', 'WHEN (UTC)', 'BY', 'WHAT'], items.map(rowOf)) : ['There are no history entries.'],
  );
  noteRemainder(page);
}

export async function undo(invocation: Invocation<{ reason?: string; skipConflicts?: boolean }>): Promise<void> {
  const {
    db,
    args: [id = ''],
    reason,
    skipConflicts,
  } = invocation;
  reading(db, (store) => requireEntry(store, id));
  const entry = await writing(db, (store) =>
    viewEntry(store, undoEntry(store, id, OPERATOR, { reason, skip_conflicts: skipConflicts })),
  );
  print(invocation, entry, entryLines);
}
