import { isLive, samePair } from '../../../shared/schemas/rows.ts';
import { statementForm } from '../../../shared/text/text.ts';
import { factsStating } from '../../recall/similar.ts';
import type { StoredEntry } from '../../store/ledger/history.ts';
import { factBefore, type RowWrite } from '../../store/ledger/journal.ts';
import { getRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { summariesFor } from '../../store/tables/reflections.ts';
import { asItStands } from '../../store/tables/validity.ts';
import { overlap } from '../ops/spells.ts';

const STATEMENT_COLUMNS = ['content', 'status', 'subject_peer_id', 'observer_peer_id'];
const WINDOW_COLUMNS = ['covered_from_message_id', 'covered_to_message_id'] as const;

/** Whether the entry found the two facts making one statement. Its undo then restores that, as it does everything else. */
function wereTwins(store: Store, entry: StoredEntry, edit: RowWrite, twinId: string): boolean {
  const [own, twin] = [factBefore(store, String(edit.key[0]), entry.id), factBefore(store, twinId, entry.id)];
  if (!own || !twin || !isLive(own.status) || !isLive(twin.status)) return false;
  if (!samePair(own, twin) || statementForm(own.content) !== statementForm(twin.content)) return false;
  if (twin.isRecorded || twin.updated_at < entry.created_at) return true;
  // Within the entry's own second, another program's write cannot be timed. Memdesk's own facts start with no twin.
  return twin.updated_at === entry.created_at && (edit.after?.status === 'superseded' || !own.isRecorded);
}

function factTwins(store: Store, entry: StoredEntry, edit: RowWrite): string[] {
  const fact = getFact(store, String(edit.key[0]));
  if (!fact || !isLive(asItStands(store, fact).status)) return [];
  return factsStating(store, fact, fact.content)
    .filter(({ id, status }) => id !== fact.id && isLive(status) && overlap(store, id, fact.id))
    .filter(({ id }) => !wereTwins(store, entry, edit, id))
    .map(({ content }) => content);
}

function summaryTwins(store: Store, { key, before }: RowWrite): string[] {
  if (!before) return [];
  const observer_peer_id = String(getRow(store, 'desk_summary_observers', key)?.observer_peer_id);
  return summariesFor(store, { session_id: String(before.scope_id), observer_peer_id })
    .filter(({ id }) => id !== key[0])
    .filter((other) => WINDOW_COLUMNS.every((column) => other[column] === before[column]))
    .map(({ content }) => content);
}

/** The texts of later facts or summaries that stand for the one which reverting this edit has brought back. */
export function laterTwins(store: Store, entry: StoredEntry, edit: RowWrite): string[] {
  if (edit.table === 'summaries') return summaryTwins(store, edit);
  if (edit.table === 'desk_fact_dates') return factTwins(store, entry, edit);
  const changesStatement = STATEMENT_COLUMNS.some((column) => edit.before?.[column] !== edit.after?.[column]);
  return edit.table === 'facts' && changesStatement ? factTwins(store, entry, edit) : [];
}
