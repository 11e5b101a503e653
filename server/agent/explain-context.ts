import { isCodingHost } from '../../shared/coding-hosts.ts';
import type { Context, ContextQuery } from '../../shared/schemas/context.ts';
import { type Pair, type Session } from '../../shared/schemas/rows.ts';
import { speechIn } from '../importers/conversation-text.ts';
import { Withholding } from '../recall/claims.ts';
import { buildContext, noContext } from '../recall/context/context.ts';
import { type Meaning, meaningOf, reportOn } from '../recall/meaning/meaning.ts';
import { agentScope, scopeAt } from '../recall/scope.ts';
import { rankingOf } from '../recall/search/search.ts';
import { estimateTokens } from '../recall/text/prompt-text.ts';
import { type Requester, withOwner } from '../recall/visibility.ts';
import { isOwnersPlace } from '../review/identity/whose-turn.ts';
import { requireRepo } from '../review/sharing/names.ts';
import type { Store } from '../store/store.ts';
import { hermesHomeOf } from '../store/tables/memos.ts';
import { marksOf } from '../store/tables/peers.ts';
import { getSetting } from '../store/tables/settings.ts';
import { optionalPeerId, requirePair, requireSession } from '../store/tables/unknown-names.ts';
import { accountFor, type Explained, IN_WORDS } from './absences.ts';
import { contextOfTurn, type TurnRequest } from './turn-context.ts';
import { isAcknowledgement, NOT_HERMES } from './turn-log.ts';

const ONLY_NEWS = 'This conversation still has what it was sent before, so a turn gets only what is new to it.';

/** In a private chat an owner is still an owner. */
function requesterFor(
  store: Store,
  { subject_peer_id: peerId, observer_peer_id }: Pair,
  { chat, repo }: ContextQuery,
): Requester {
  const isOwner = chat === 'owner' || (chat === 'private' && marksOf(store, peerId).owner);
  const audience: Requester['audience'] = chat === 'group' ? { kind: 'nobody' } : { kind: 'person', peerId };
  return {
    ...withOwner(observer_peer_id),
    ...(!isOwner && { audience }),
    repoId: repo ? requireRepo(store, repo).id : undefined,
  };
}

type TurnAsked = Pick<TurnRequest, 'scope' | 'meaning'> & { query: string };
type Shown = Explained & Pick<Context, 'note'>;

/** What the session's next turn would get, if it were this query. */
function nextTurn(store: Store, pair: Pair, session: Session, request: TurnAsked): Shown {
  const isHermes = !NOT_HERMES.includes(session.platform ?? '');
  const turn = contextOfTurn(store, {
    ...request,
    thread: { ...pair, session_id: session.id },
    platform: session.platform,
    hermesHome: isHermes && !isCodingHost(session.platform) ? hermesHomeOf(store, pair.observer_peer_id) : undefined,
    isUnattended: false,
    afresh: !isHermes,
  });
  if (!turn) {
    const nothing = noContext(getSetting(store, 'context.budget'));
    if (!isAcknowledgement(request.query)) return { ...nothing, note: null };
    return { ...nothing, note: IN_WORDS.acknowledgement, reasonForAll: 'acknowledgement' };
  }
  const { lines, context, sent, isFirst } = turn;
  const sentNow = new Set(lines.map(({ fact_id }) => fact_id));
  const sentBefore = new Set(sent.lines.flatMap(({ fact_id }) => (fact_id && !sentNow.has(fact_id) ? fact_id : [])));
  const omitted = [
    ...context.omitted.filter(({ fact_id }) => !sentBefore.has(fact_id)),
    ...[...sentBefore].map((fact_id) => ({ fact_id, reason: 'already_sent' as const })),
  ];
  const text = lines.map((line) => line.text).join('\n');
  return { ...context, text, lines, omitted, tokens: estimateTokens(text), note: isFirst ? null : ONLY_NEWS };
}

/** The same, searching by meaning too if that is set up. */
export async function explainRecall(store: Store, request: ContextQuery): Promise<Context> {
  const query = request.query && speechIn(request.query);
  const meaning = await meaningOf(store, query, optionalPeerId(store, request.peer));
  return store.read(() => explainContext(store, request, meaning));
}

/** The context, with why each fact that was asked about, or that the query matches, is not in it. */
export function explainContext(store: Store, request: ContextQuery, meaning?: Meaning): Context {
  const pair = requirePair(store, request);
  const session = request.session ? requireSession(store, request.session) : undefined;
  const query = speechIn(request.query ?? '');
  const isTurn = session && request.query && !request.as_of;
  const isRemote = isTurn && session.platform !== null && !isOwnersPlace(store, session.platform);
  const requester = requesterFor(store, pair, { ...request, chat: request.chat ?? (isRemote ? 'private' : 'owner') });
  // The person views as the agent, whichever of its instances holds a claim.
  const claims = new Withholding(store, requester, ({ agent_id }) => agent_id === requester.agentId);
  const scope = scopeAt(store, agentScope(store, requester, claims), request);
  const shown: Shown = isTurn
    ? nextTurn(store, pair, session, { scope, query, meaning })
    : { ...buildContext(store, pair, { session: session?.id, query, meaning, scope }), note: null };
  const { found, restReason: _restReason, reasonForAll: _reasonForAll, ...context } = shown;
  const { omitted, asked_lines } = accountFor(store, pair, scope, shown, { about: request.about, query });
  const listed = new Set([...context.lines, ...omitted].map(({ fact_id }) => fact_id));
  const matches = [...found.hits, ...found.weak]
    .filter(({ row }) => listed.has(row.id))
    .map((hit) => ({ fact_id: hit.row.id, ...rankingOf(hit, found.query) }))
    .sort((a, b) => b.score - a.score);
  const pins_left_out = context.omitted.filter(({ reason }) => reason === 'pins_overflow').length;
  return { ...context, omitted, pins_left_out, asked_lines, matches, meaning: reportOn(store, meaning, 'facts') };
}
