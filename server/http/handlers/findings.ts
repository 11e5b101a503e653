import type { findingRoutes } from '../../../shared/routes/findings.ts';
import { listFindings, viewFinding, viewLearned, viewToday } from '../../browse/findings.ts';
import { trendOf } from '../../browse/trend.ts';
import { takingTurns } from '../../jobs/turns.ts';
import { REVIEWER } from '../../review/draft.ts';
import { applyFix, dismiss, mendSafe, proposeFixes } from '../../review/findings/decide.ts';
import { keepLearned, noteVisit, takeBackLearned } from '../../review/findings/learned.ts';
import { scanning } from '../../review/findings/scan.ts';
import type { Store } from '../../store/store.ts';
import type { Handlers, Served } from './handler.ts';
import { arrivalFor } from './review.ts';

/** Long enough for the effects of a decision, so that the next list has them. A longer scan goes on behind the reply. */
const CATCH_UP_MS = 400;

/** A store that is being prepared is scanned once that is done. */
export async function caughtUp({ store, preparation }: Served): Promise<Store> {
  if (!preparation) await takingTurns(scanning(store, CATCH_UP_MS));
  return store;
}

export const findingHandlers: Handlers<typeof findingRoutes> = {
  listFindings: async (served, { query }) => listFindings(await caughtUp(served), query, query),
  findingsToday: async (served) => viewToday(await caughtUp(served)),
  trend: ({ store }) => trendOf(store),
  finding: async (served, { params }) => viewFinding(await caughtUp(served), params.id),
  proposeFixes: ({ store }, request) => arrivalFor(store, proposeFixes(store, request.body.ids, REVIEWER), request),
  fixFinding: ({ store }, { params, body }) => ({ history_id: applyFix(store, params.id, body) }),
  mendFindings: async (served, { body }) => mendSafe(await caughtUp(served), body.kind, body.count),
  dismissFinding: ({ store }, { params }) => ({ history_id: dismiss(store, params.id) }),

  learned: ({ store }) => viewLearned(store),
  noteVisit({ store }, { body }) {
    noteVisit(store, body.through);
    return {};
  },
  keepLearned: async (served, { body }) => ({ history_id: keepLearned(await caughtUp(served), body.facts) }),
  undoLearned: ({ store }, { body }) => ({ history_id: takeBackLearned(store, body) }),
};
