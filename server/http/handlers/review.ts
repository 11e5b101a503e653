import type { reviewRoutes } from '../../../shared/routes/review.ts';
import type { Proposal } from '../../../shared/schemas/proposals.ts';
import { authorOf, compilePatch } from '../../patches/compile.ts';
import { maintain } from '../../patches/maintenance-results.ts';
import { buildPacket } from '../../patches/packets/build.ts';
import { REVIEWER } from '../../review/draft.ts';
import { undo } from '../../review/history/undo.ts';
import { activityOf, listHistory, viewEntry } from '../../review/history/views.ts';
import { decideChanges, editChange, rebase } from '../../review/proposals/amend.ts';
import { approve, approveMany, reject, reopen } from '../../review/proposals/decide.ts';
import { listProposals, viewArrival, viewPatch, viewProposal } from '../../review/proposals/views.ts';
import { submit } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { ShownFlags } from '../shown-flags.ts';
import type { Handlers } from './handler.ts';

const listed = new ShownFlags();
const listedOrOpened = new ShownFlags();

function show(store: Store, id: string): Proposal {
  const proposal = viewProposal(store, id);
  listedOrOpened.note(store, [proposal]);
  return proposal;
}

export const reviewHandlers: Handlers<typeof reviewRoutes> = {
  packet: ({ store }, { params, query }) => buildPacket(store, params.type, query),

  listProposals({ store }, { query }) {
    const page = listProposals(store, query.status, query);
    for (const shown of [listed, listedOrOpened]) shown.note(store, page.items);
    return page;
  },
  propose({ store }, request) {
    const draft = compilePatch(store, request.body, request.query.type);
    const arrival = viewArrival(store, submit(store, draft, authorOf(draft, 'api'), 'propose'));
    if (arrival.queued) request.created();
    return arrival;
  },
  proposal: ({ store }, { params }) => show(store, params.id),
  proposalPatch: ({ store }, { params }) => ({ patch: viewPatch(store, params.id) }),
  editChange({ store }, { params, body }) {
    editChange(store, params.id, params.change, body);
    return show(store, params.id);
  },
  decideChanges({ store }, { params, body }) {
    decideChanges(store, params.id, body.decisions, body.revision);
    return show(store, params.id);
  },
  approve({ store }, { params, body }) {
    approve(store, params.id, listedOrOpened.complete(store, params.id, body), REVIEWER);
    return show(store, params.id);
  },
  approveMany({ store }, { body }) {
    const proposals = body.proposals.map(({ id, ...seen }) => ({ id, ...listed.complete(store, id, seen) }));
    return { results: approveMany(store, proposals, REVIEWER) };
  },
  reject({ store }, { params, body }) {
    reject(store, params.id, body.reason, body.revision);
    return show(store, params.id);
  },
  rebase({ store }, { params, body }) {
    rebase(store, params.id, body.revision);
    return show(store, params.id);
  },
  reopen({ store }, { params }) {
    reopen(store, params.id);
    return show(store, params.id);
  },

  proposeMaintenance({ store }, { body }) {
    const { proposal_ids, counts } = maintain(store, { ...body, limit: 500 }, 'propose', REVIEWER);
    return { proposal_ids, pairs: counts.pairs };
  },

  listHistory: ({ store }, { query }) => listHistory(store, query, query),
  activity: ({ store }, { query }) => activityOf(store, query.days, query.utc_offset),
  historyEntry: ({ store }, { params }) => viewEntry(store, params.id),
  undo: ({ store }, { params, body }) => viewEntry(store, undo(store, params.id, REVIEWER, body)),
};
