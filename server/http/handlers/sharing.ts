import type { sharingRoutes } from '../../../shared/routes/sharing.ts';
import { listClaims, viewSharing } from '../../browse/sharing.ts';
import { profileChange, shareChanges, teamChange } from '../../review/sharing/edits.ts';
import { notesOf } from '../../store/ledger/history.ts';
import { deleteClaims } from '../../store/tables/claims.ts';
import { saveEdit } from './edit.ts';
import type { Handlers } from './handler.ts';

export const sharingHandlers: Handlers<typeof sharingRoutes> = {
  sharing: ({ store }) => viewSharing(store),
  shareFacts: ({ store }, { body }) => saveEdit(store, body.reason, () => shareChanges(store, body)),
  editTeam({ store }, { body }) {
    const { history_id } = saveEdit(store, body.reason, () => [teamChange(store, body)]);
    return { history_id, notes: notesOf(store, history_id) };
  },
  editProfile: ({ store }, { body }) => saveEdit(store, body.reason, () => [profileChange(store, body)]),
  listClaims({ store }) {
    const items = listClaims(store);
    return { items, total: items.length, next: null };
  },
  releaseClaim: ({ store }, { params }) => ({ released: store.write(() => deleteClaims(store, [params.id])) > 0 }),
};
