import type { reviewRoutes } from '../../../shared/routes/review.ts';
import { maintain } from '../../patches/maintenance-results.ts';
import { buildPacket } from '../../patches/packets/build.ts';
import { proposePatch } from '../../patches/propose.ts';
import { approve, approveMany, reject, reopen } from '../../review/decide.ts';
import { REVIEWER } from '../../review/draft.ts';
import { decideChanges, editChange, rebase } from '../../review/edit.ts';
import { activityOf, listHistory, viewEntry } from '../../review/history-views.ts';
import { listProposals, viewArrival, viewPatch, viewProposal } from '../../review/proposal-views.ts';
import { undo } from '../../review/undo.ts';
import type { Handlers } from './handler.ts';

export const reviewHandlers: Handlers<typeof reviewRoutes> = {
  packet: ({ store }, { params, query }) => buildPacket(store, params.type, query),

  listProposals: ({ store }, { query }) => listProposals(store, query.status, query),
  propose({ store }, request) {
    const queued = proposePatch(store, request.body, { via: 'api', type: request.query.type });
    if (queued.queued) request.created();
    return viewArrival(store, queued);
  },
  proposal: ({ store }, { params }) => viewProposal(store, params.id),
  proposalPatch: ({ store }, { params }) => ({ patch: viewPatch(store, params.id) }),
  editChange({ store }, { params, body }) {
    editChange(store, params.id, params.change, body);
    return viewProposal(store, params.id);
  },
  decideChanges({ store }, { params, body }) {
    decideChanges(store, params.id, body.decisions, body.revision);
    return viewProposal(store, params.id);
  },
  approve({ store }, { params, body }) {
    approve(store, params.id, body.revision, REVIEWER);
    return viewProposal(store, params.id);
  },
  approveMany: ({ store }, { body }) => ({ results: approveMany(store, body.proposals, REVIEWER) }),
  reject({ store }, { params, body }) {
    reject(store, params.id, body.reason);
    return viewProposal(store, params.id);
  },
  rebase({ store }, { params }) {
    rebase(store, params.id);
    return viewProposal(store, params.id);
  },
  reopen({ store }, { params }) {
    reopen(store, params.id);
    return viewProposal(store, params.id);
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
