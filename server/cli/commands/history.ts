import type { HistoryEntry, HistoryFilter } from '../../../shared/schemas/history.ts';
import type { PageQuery } from '../../../shared/schemas/paging.ts';
import { plural } from '../../../shared/text/text.ts';
import { OPERATOR } from '../../review/draft.ts';
import { undo as undoEntry } from '../../review/history/undo.ts';
import { listHistory, requireEntry, viewEntry } from '../../review/history/views.ts';
import type { Invocation } from '../command.ts';
import { itemLines, overruledLines } from '../diff-lines.ts';
import { paint, plain, print, printPage } from '../output.ts';
import { reading, writing } from '../stores.ts';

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

export function history(invocation: Invocation<HistoryFilter & PageQuery>): void {
  const [id] = invocation.args;
  if (id)
    return print(
      invocation,
      reading(invocation.db, (store) => viewEntry(store, id)),
      entryLines,
    );
  printPage(
    invocation,
    reading(invocation.db, (store) => listHistory(store, invocation, invocation)),
    {
      ID: (entry) => entry.id,
      'WHEN (UTC)': ({ created_at }) => created_at,
      BY: ({ actor_name }) => actor_name,
      WHAT: ({ title, undone_by, incomplete }) =>
        title + (undone_by ? ` (undone by ${undone_by})` : '') + (incomplete ? ' (incomplete)' : ''),
    },
  );
}

export async function undo(
  invocation: Invocation<{ reason?: string; skipConflicts?: boolean; byLine?: boolean }>,
): Promise<void> {
  const {
    db,
    args: [id = ''],
    reason,
    skipConflicts,
    byLine,
  } = invocation;
  reading(db, (store) => requireEntry(store, id));
  const entry = await writing(db, (store) =>
    viewEntry(store, undoEntry(store, id, OPERATOR, { reason, skip_conflicts: skipConflicts, by_line: byLine })),
  );
  print(invocation, entry, entryLines);
}
