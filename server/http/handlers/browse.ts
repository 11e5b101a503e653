import type { browseRoutes } from '../../../shared/routes/browse.ts';
import { explainRecall } from '../../agent/explain-context.ts';
import { comparePeers } from '../../browse/comparison.ts';
import { browseFacts, viewFact } from '../../browse/facts.ts';
import { browseInjections, viewCarried } from '../../browse/injections.ts';
import { facetsOf } from '../../browse/overview.ts';
import { browseAliases, browseCards, browsePeers, viewPeer } from '../../browse/peers.ts';
import { searchStore } from '../../browse/search.ts';
import { browseMessages, browseSessions, browseSummaries, viewMessage, viewSession } from '../../browse/sessions.ts';
import { listQuestions, viewQuestion } from '../../review/identity/question-views.ts';
import type { Store } from '../../store/store.ts';
import type { Handlers, Served } from './handler.ts';

/** Each reply comes from one snapshot of the store. */
function byQuery<Query, Reply>(read: (store: Store, query: Query) => Reply) {
  return ({ store }: Served, { query }: { query: Query }): Reply => store.read(() => read(store, query));
}

function byId<Reply>(read: (store: Store, id: string) => Reply) {
  return ({ store }: Served, { params }: { params: { id: string } }): Reply => store.read(() => read(store, params.id));
}

export const browseHandlers: Handlers<typeof browseRoutes> = {
  listPeers: byQuery(browsePeers),
  listAliases: byQuery(browseAliases),
  listCards: byQuery(browseCards),
  listFacts: byQuery(browseFacts),
  listSessions: byQuery(browseSessions),
  listMessages: byQuery(browseMessages),
  listSummaries: byQuery(browseSummaries),
  listQuestions: ({ store }, { query }) => store.read(() => listQuestions(store, query.status, query)),
  listInjections: byQuery(browseInjections),
  carried: byId(viewCarried),
  peer: byId(viewPeer),
  fact: byId(viewFact),
  session: byId(viewSession),
  message: byId(viewMessage),
  question: byId(viewQuestion),
  compare: ({ store }, { params, query }) => store.read(() => comparePeers(store, params.id, query.with)),
  facets: ({ store }) => facetsOf(store),
  search: ({ store }, { query }) => searchStore(store, query),
  context: ({ store }, { query }) => explainRecall(store, query),
};
