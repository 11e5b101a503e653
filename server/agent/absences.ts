import { isNewFact } from '../../shared/changes/changes.ts';
import type { Context, Omission } from '../../shared/schemas/context.ts';
import { EPISODIC, type Fact, type Pair, samePair } from '../../shared/schemas/rows.ts';
import { isRepoShare } from '../../shared/schemas/sharing.ts';
import { linkTo } from '../browse/display.ts';
import { type BuiltContext } from '../recall/context/context.ts';
import type { Relevant } from '../recall/context/relevance.ts';
import { find } from '../recall/find.ts';
import { wordingOf } from '../recall/golden/recalled.ts';
import { operatorScope, type Scope } from '../recall/scope.ts';
import { frequencyIn } from '../recall/search/rank.ts';
import { termsOf } from '../recall/text/analyse.ts';
import { type QueryWord, queryWords } from '../recall/text/query.ts';
import { searchTermsOf } from '../recall/text/word-parts.ts';
import { isVisible, type Requester, visibleFacts } from '../recall/visibility.ts';
import { endsBefore } from '../review/ops/dating.ts';
import { waitingChanges } from '../review/proposals/queue.ts';
import type { Store } from '../store/store.ts';
import { countFactsIn, getFact, getFacts } from '../store/tables/facts.ts';
import { grantsOf } from '../store/tables/grants.ts';
import { nameOf } from '../store/tables/peers.ts';
import { periodOf } from '../store/tables/validity.ts';

// Why a fact is not in a context, in words for the person.

type Absence = Context['omitted'][number];

/** With `reasonForAll`, no fact could have been told. */
export type Explained = BuiltContext & { reasonForAll?: Omission['reason'] };

const MOST_EXPLAINED = 24;
const MOST_EXPLAINED_UNASKED = 1_000;
const MOST_ASIDE = 6;
const RAREST_WORDS = 2;

export const IN_WORDS: Record<Omission['reason'], string> = {
  over_budget: 'Over budget: other lines came first.',
  duplicate: 'Another line says the same.',
  not_matched: 'Not matched: the query is about something else, and the budget does not hold every fact.',
  weak_match: 'Held back: it matches the query too weakly to earn a place in the prompt.',
  claimed: 'Withheld: another agent has claimed this work.',
  not_for_audience: 'It may not be told in this kind of chat.',
  other_repo: 'It is a note for a repository that the agent is not working in.',
  pending: 'Pending: it is waiting for review.',
  candidate: 'It is a candidate, and has not been promoted.',
  retracted: 'It was retracted.',
  superseded: 'It was superseded.',
  other_observer: 'It belongs to another observer',
  other_subject: 'It is about someone else',
  ended: 'It has ended',
  not_started: 'It has not started',
  pins_overflow: 'It is pinned, but the pins take more than half of the budget. Unpin some, or raise the budget.',
  already_sent: 'This conversation has been sent it already.',
  held_by_host: 'Hermes puts it in the prompt itself, from its own memory files.',
  acknowledgement: 'A bare acknowledgement gets no memory.',
};

/** Where the facts that were asked about, or else that the query matches, are in the context, or why they are not. */
export function accountFor(
  store: Store,
  pair: Pair,
  scope: Scope<Requester>,
  shown: Explained,
  { about: asked, query }: { about: string | undefined; query: string },
): Pick<Context, 'omitted' | 'asked_lines'> {
  const about = asked?.trim() || query;
  const named = getFact(store, about);
  const isAsked = named || !asked ? null : wordTest(store, asked);
  const like = named ? [named] : factsLike(store, pair, about, isAsked, shown.found);
  const asked_lines = shown.lines.flatMap((line, index) => {
    if (!asked || (line.fact_id === undefined && line.section !== 'card')) return [];
    const isNamed = named !== undefined && line.fact_id === named.id && named.id === asked?.trim();
    const subjectId = getFact(store, line.fact_id ?? '')?.subject_peer_id ?? pair.subject_peer_id;
    return isNamed || isAsked?.(wordingOf(store, line), subjectId) ? [index] : [];
  });

  const accounted = new Set([...shown.lines, ...shown.omitted].map(({ fact_id }) => fact_id));
  const omittedFacts = new Map(
    getFacts(
      store,
      shown.omitted.map(({ fact_id }) => fact_id),
    ).map((fact) => [fact.id, fact]),
  );
  const omitted = [
    ...shown.omitted.flatMap(({ fact_id, reason }) => {
      const fact = omittedFacts.get(fact_id);
      return fact ? [absence(fact, reason)] : [];
    }),
    ...(named ? [] : pendingMatches(store, pair, about)),
    ...like.filter(({ id }) => !accounted.has(id)).map((fact) => explain(store, pair, scope, fact, shown)),
  ];
  return { omitted, asked_lines };
}

type WordTest = (text: string, subjectId: string) => boolean;

/** Whether a text has every telling word, in any form. Its subject's name is understood: few facts spell it out. */
function wordTest(store: Store, about: string): WordTest {
  const wanted = queryWords(about).filter(({ isLight }) => !isLight);
  const hasIn = (text: string): ((word: QueryWord) => boolean) => {
    const terms = searchTermsOf(text).join(' ');
    return (word) => frequencyIn(terms, { ...word, root: null }) > 0;
  };
  return (text, subjectId) => wanted.some(hasIn(text)) && wanted.every(hasIn(`${text} ${nameOf(store, subjectId)}`));
}

/** The subject's facts that share words with `about`, and anyone else's that has them all. */
function factsLike(
  store: Store,
  { subject_peer_id }: Pair,
  about: string,
  isAsked: WordTest | null,
  found: Relevant,
): Fact[] {
  // In a large memory most words have many facts, and explaining them unasked would take longer than the context.
  const isAside = !isAsked && countFactsIn(store, { subject_peer_id }) > MOST_EXPLAINED_UNASKED;
  const rarest = found.query.words.slice(0, RAREST_WORDS).map(({ word }) => word);
  const asked = isAside
    ? { text: rarest.join(' '), limit: MOST_ASIDE, effort: 'glance' as const }
    : { text: about, limit: MOST_EXPLAINED };
  const wanted = { in: 'facts', ...asked, evidence: 'ignored' } as const;
  const best = (where: Partial<Pair>): Fact[] =>
    find(store, operatorScope(store), { ...wanted, where }).hits.map(({ row }) => row);
  const others = (isAsked ? best({}) : []).filter(
    (fact) => fact.subject_peer_id !== subject_peer_id && isAsked?.(fact.content, fact.subject_peer_id),
  );
  return [...best({ subject_peer_id }), ...others];
}

function absence(fact: Fact, reason: Omission['reason'], detail = ''): Absence {
  return {
    fact_id: fact.id,
    reason,
    content: linkTo(fact).content,
    message: IN_WORDS[reason] + detail,
    proposal_id: null,
  };
}

function sharesTerms(a: string, b: string): boolean {
  const terms = new Set(termsOf(a));
  return termsOf(b).some((term) => terms.has(term));
}

function whyLeftOut(fact: Fact, { found, omitted, restReason, reasonForAll }: Explained): Omission['reason'] {
  if (reasonForAll) return reasonForAll;
  if (found.weak.some(({ row }) => row.id === fact.id)) return 'weak_match';
  const terms = termsOf(fact.content);
  const isHit = (id: string): boolean => found.hits.some(({ row }) => row.id === id);
  if (!isHit(fact.id) && !found.query.words.some(({ term }) => terms.includes(term)))
    return fact.kind === EPISODIC ? 'not_matched' : restReason;
  const isFull = found.isCutShort || omitted.some(({ fact_id, reason }) => reason === 'over_budget' && isHit(fact_id));
  return isFull ? 'over_budget' : 'weak_match';
}

/** For a fact that was believed, but not at the time that is asked about. */
function outOfTime(store: Store, fact: Fact, { held, asOf }: Scope): Absence {
  const { first_day, last_day, valid_from, phase } = periodOf(store, fact.id);
  const isEarly = held.when === 'then' ? endsBefore(store, asOf, valid_from) : phase === 'upcoming';
  if (isEarly) return absence(fact, 'not_started', `: it holds from ${first_day}.`);
  return fact.status === 'active'
    ? absence(fact, 'ended', `: it held until ${last_day}.`)
    : absence(fact, 'superseded');
}

function explain(store: Store, pair: Pair, scope: Scope<Requester>, fact: Fact, shown: Explained): Absence {
  const mayRead = (requester: Requester, held = scope.held): boolean =>
    isVisible(store, visibleFacts(store, { ...scope, requester, held }, pair.subject_peer_id), fact.id);
  if (mayRead(scope.requester)) return absence(fact, whyLeftOut(fact, shown));
  if (mayRead(scope.requester, { when: 'ever' })) return outOfTime(store, fact, scope);
  if (mayRead({ ...scope.requester, audience: { kind: 'owner' } })) return absence(fact, 'not_for_audience');
  if (fact.subject_peer_id !== pair.subject_peer_id)
    return absence(fact, 'other_subject', `: ${nameOf(store, fact.subject_peer_id)}.`);
  if (fact.status === 'active' && grantsOf(store, fact.id).some(isRepoShare)) return absence(fact, 'other_repo');
  if (fact.observer_peer_id !== pair.observer_peer_id)
    return absence(
      fact,
      'other_observer',
      `: ${nameOf(store, fact.observer_peer_id)}, and is not shared with this one.`,
    );
  const promotion = waitingChanges(store).find(
    ({ change }) => change.op === 'set_fact_status' && change.fact_id === fact.id && change.status === 'active',
  );
  return promotion
    ? { ...absence(fact, 'pending'), proposal_id: promotion.proposalId }
    : absence(fact, fact.status === 'active' ? 'not_matched' : fact.status);
}

/** New facts that exist only in a waiting proposal, named by their future id or by words. */
function pendingMatches(store: Store, pair: Pair, about: string): Absence[] {
  if (about === '') return [];
  const matches = waitingChanges(store).flatMap(({ proposalId, change }): Absence[] => {
    if (!isNewFact(change) || !samePair(change, pair)) return [];
    const fact_id = change.op === 'replace_fact' ? change.new_fact_id : change.fact_id;
    if (fact_id !== about && !sharesTerms(about, change.content)) return [];
    return [
      { fact_id, reason: 'pending', content: change.content, message: IN_WORDS.pending, proposal_id: proposalId },
    ];
  });
  return matches.slice(0, MOST_EXPLAINED);
}
