import type { sharingRoutes } from '../../../shared/routes/sharing.ts';
import { listClaims, viewSharing } from '../../browse/sharing.ts';
import { REVIEWER } from '../../review/draft.ts';
import { applyEdit } from '../../review/edits-in-place.ts';
import { profileChange, shareChanges, teamChange } from '../../review/sharing/edits.ts';
import { notesOf } from '../../store/ledger/history.ts';
import { deleteClaims } from '../../store/tables/claims.ts';
import type { Handlers } from './handler.ts';

export const sharingHandlers: Handlers<typeof sharingRoutes> = {
  sharing: ({ store }) => viewSharing(store),
  shareFacts: ({ store }, { body }) => applyEdit(store, REVIEWER, body.reason, () => shareChanges(store, body)),
  editTeam({ store }, { body }) {
    const { history_id } = applyEdit(store, REVIEWER, body.reason, () => [teamChange(store, body)]);
    return { history_id, notes: notesOf(store, history_id) };
  },
  editProfile: ({ store }, { body }) => applyEdit(store, REVIEWER, body.reason, () => [profileChange(store, body)]),
  listClaims({ store }) {
    const items = listClaims(store);
    return { items, total: items.length, next: null };
  },
  releaseClaim: ({ store }, { params }) => ({ released: store.write(() => deleteClaims(store, [params.id])) > 0 }),
};
