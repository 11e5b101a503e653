import type { receiptRoutes } from '../../../shared/routes/receipts.ts';
import type { reviewRoutes } from '../../../shared/routes/review.ts';
import type { Arrival, Proposal } from '../../../shared/schemas/proposals.ts';
import { takingTurns } from '../../jobs/turns.ts';
import { authorOf, compilePatch } from '../../patches/compile.ts';
import { maintain } from '../../patches/maintenance-results.ts';
import { buildPacket } from '../../patches/packets/build.ts';
import { secondLookPacket } from '../../patches/second-look/packet.ts';
import { applyVerdicts } from '../../patches/second-look/patch.ts';
import { REVIEWER } from '../../review/draft.ts';
import { undo } from '../../review/history/undo.ts';
import { activityOf, listHistory, viewEntry } from '../../review/history/views.ts';
import { decideChanges, editChange, rebase } from '../../review/proposals/amend.ts';
import { approve, approveMany, reject, reopen } from '../../review/proposals/decide.ts';
import { listing } from '../../review/proposals/list.ts';
import { checkAfresh } from '../../review/proposals/reviewed-changes.ts';
import { viewArrival, viewPatch, viewProposal } from '../../review/proposals/views.ts';
import { type Queued, submit } from '../../review/submit.ts';
import type { Store } from '../../store/store.ts';
import { optionalPeerId } from '../../store/tables/unknown-names.ts';
import { receiptFor } from '../receipts.ts';
import { ShownFlags } from '../shown-flags.ts';
import type { Handlers } from './handler.ts';

const listed = new ShownFlags();
const listedOrOpened = new ShownFlags();

/** The checks take turns with other requests, and leave their results in the cache. */
async function show(store: Store, id: string): Promise<Proposal> {
  await takingTurns(checkAfresh(store, id));
  const proposal = viewProposal(store, id);
  listedOrOpened.note(store, [proposal]);
  return proposal;
}

export async function arrivalFor(store: Store, receipt: Queued, request: { created(): void }): Promise<Arrival> {
  await takingTurns(checkAfresh(store, receipt.proposal_id));
  const arrival = viewArrival(store, receipt);
  if (arrival.queued) request.created();
  return arrival;
}

export const reviewHandlers: Handlers<typeof reviewRoutes & typeof receiptRoutes> = {
  receipt: (_served, { params, query }) => receiptFor(params.id, query.age_ms),

  packet: ({ store }, { params, query }) => buildPacket(store, params.type, query),
  secondLookPacket: ({ store }, { query }) =>
    secondLookPacket(store, { agentId: optionalPeerId(store, query.observer) }, query),
  secondLook: ({ store }, { body }) => applyVerdicts(store, {}, body, 'apply'),

  async listProposals({ store }, { query }) {
    const page = await takingTurns(listing(store, query.status, query, store.readOnly ? 'exact' : 'lagging'));
    for (const shown of [listed, listedOrOpened]) shown.note(store, page.items);
    return page;
  },
  propose({ store }, request) {
    const draft = compilePatch(store, request.body, request.query.type);
    return arrivalFor(store, submit(store, draft, authorOf(draft, 'api'), 'propose'), request);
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
  async approve({ store }, { params, body }) {
    const seen = listedOrOpened.complete(store, params.id, body);
    await takingTurns(checkAfresh(store, params.id));
    approve(store, params.id, seen, REVIEWER);
    return show(store, params.id);
  },
  async approveMany({ store }, { body }) {
    const proposals = body.proposals.map(({ id, ...seen }) => ({ id, ...listed.complete(store, id, seen) }));
    return { results: await approveMany(store, proposals, REVIEWER) };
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
