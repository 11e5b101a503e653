import type { editRoutes } from '../../../shared/routes/edit.ts';
import { REVIEWER } from '../../review/draft.ts';
import * as edits from '../../review/edits-in-place.ts';
import { answerQuestion } from '../../review/identity/answer.ts';
import { requireAsCompared } from '../../review/identity/joining.ts';
import type { Handlers } from './handler.ts';

export const editHandlers: Handlers<typeof editRoutes> = {
  addFact({ store }, { body }) {
    const change = edits.newFactChange(store, body);
    return {
      ...edits.applyEdit(store, REVIEWER, body.reason, () => [change]),
      fact_id: edits.activeFactId(store, change),
    };
  },
  editFact: ({ store }, { params, body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => [edits.factChange(store, params.id, body)]),
  setFactStatus({ store }, { body }) {
    let write_count = 0;
    const reply = edits.applyEdit(store, REVIEWER, body.reason, () => {
      const changes = edits.statusChanges(store, { ...body, ids: [...new Set(body.ids)] });
      write_count = changes.filter(({ base }) => base.status !== body.status).length;
      return changes;
    });
    return { ...reply, write_count };
  },
  setCard: ({ store }, { body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => [edits.cardChange(store, body)]),
  setAlias: ({ store }, { body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => [edits.aliasChange(store, body)]),
  editPeer: ({ store }, { params, body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => [edits.peerChange(store, params.id, body)]),
  mergePeer: ({ store }, { params, body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => {
      requireAsCompared(store, params.id, { answer: 'same', peer_id: body.into, merge: true }, body.seen);
      return edits.mergeKeepingName(store, params.id, body.into);
    }),
  answer: ({ store }, { params, body }) => answerQuestion(store, params.id, body, REVIEWER),
};
