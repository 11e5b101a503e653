import type { Change } from '../../../shared/changes/changes.ts';
import type { editRoutes } from '../../../shared/routes/edit.ts';
import { cardsWithout } from '../../review/card-copies.ts';
import { REVIEWER } from '../../review/draft.ts';
import * as edits from '../../review/edits-in-place.ts';
import { answerQuestion } from '../../review/identity/answer.ts';
import { requireAsCompared } from '../../review/identity/joining.ts';
import { type Applied, submit } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import type { Handlers } from './handler.ts';

/** Compiles and applies in one transaction, so that what the changes were checked against still holds. */
export function saveEdit(
  store: Store,
  reason: string | undefined,
  compile: () => Change[],
): Pick<Applied, 'history_id'> {
  const { history_id } = store.write(() => submit(store, edits.editDraft(compile(), reason), REVIEWER, 'apply'));
  return { history_id };
}

export const editHandlers: Handlers<typeof editRoutes> = {
  addFact({ store }, { body }) {
    const change = edits.newFactChange(store, body);
    return {
      ...saveEdit(store, body.reason, () => [
        change,
        ...cardsWithout(store, body.with_card && body.replaces ? [body.replaces] : []),
      ]),
      fact_id: edits.storedFactId(store, change),
    };
  },
  editFact: ({ store }, { params, body }) =>
    saveEdit(store, body.reason, () => edits.factChanges(store, params.id, body)),
  setFactStatus({ store }, { body }) {
    let write_count = 0;
    const reply = saveEdit(store, body.reason, () => {
      const changes = edits.statusChanges(store, { ...body, ids: [...new Set(body.ids)] });
      write_count = changes.filter(({ base }) => base.status !== body.status).length;
      return [...changes, ...cardsWithout(store, body.with_card && body.status !== 'active' ? body.ids : [])];
    });
    return { ...reply, write_count };
  },
  endFacts({ store }, { body }) {
    let write_count = 0;
    const reply = saveEdit(store, body.reason, () => {
      const changes = edits.endChanges(store, body);
      write_count = changes.length;
      return [...changes, ...cardsWithout(store, body.with_card ? body.ids : [])];
    });
    return { ...reply, write_count };
  },
  setCard: ({ store }, { body }) => saveEdit(store, body.reason, () => [edits.cardChange(store, body)]),
  setAlias: ({ store }, { body }) => saveEdit(store, body.reason, () => [edits.aliasChange(store, body)]),
  removeAlias: ({ store }, { body }) => saveEdit(store, body.reason, () => [edits.aliasRemoval(store, body)]),
  editPeer: ({ store }, { params, body }) =>
    saveEdit(store, body.reason, () => [edits.peerChange(store, params.id, body)]),
  mergePeer: ({ store }, { params, body }) =>
    saveEdit(store, body.reason, () => {
      requireAsCompared(store, params.id, { answer: 'same', peer_id: body.into, merge: true }, body.seen);
      return edits.mergeKeepingName(store, params.id, body.into);
    }),
  answer: ({ store }, { params, body }) => answerQuestion(store, params.id, body, REVIEWER),
};
