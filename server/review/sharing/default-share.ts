import { describeShare } from '../../../shared/schemas/sharing.ts';
import { addNotes } from '../../store/ledger/history.ts';
import type { Journal } from '../../store/ledger/journal.ts';
import { getRow } from '../../store/rows.ts';
import { nameOf } from '../../store/tables/peers.ts';

const KEY = ['share_default'];

/** If the default share names what is going, it gets its heir or becomes private, and the entry says so. */
export function passDefaultShare(journal: Journal, going: string, heir = 'private'): void {
  const { store, historyId } = journal;
  if (getRow(store, 'desk_settings', KEY)?.value_json !== JSON.stringify(going)) return;
  journal.update('desk_settings', KEY, { value_json: JSON.stringify(heir) });
  const [was, now] = [going, heir].map((share) => describeShare(share, (id) => nameOf(store, id)));
  addNotes(store, historyId, [`The default share was ${was}, and is now ${now}.`]);
}
