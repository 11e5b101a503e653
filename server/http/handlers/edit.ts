import type { editRoutes } from '../../../shared/routes/edit.ts';
import { REVIEWER } from '../../review/draft.ts';
import * as edits from '../../review/edits-in-place.ts';
import { answerQuestion } from '../../review/identity/answer.ts';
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
  setFactStatus: ({ store }, { body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => edits.statusChanges(store, body)),
  setCard: ({ store }, { body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => [edits.cardChange(store, body)]),
  setAlias: ({ store }, { body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => [edits.aliasChange(store, body)]),
  editPeer: ({ store }, { params, body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => [edits.peerChange(store, params.id, body)]),
  mergePeer: ({ store }, { params, body }) =>
    edits.applyEdit(store, REVIEWER, body.reason, () => edits.mergeKeepingName(store, params.id, body.into)),
  answer: ({ store }, { params, body }) => answerQuestion(store, params.id, body, REVIEWER),
};
