import { isNewFact } from '../../shared/changes.ts';
import type { Context, ContextQuery, Omission } from '../../shared/context.ts';
import { type Fact, type Pair, samePair } from '../../shared/rows.ts';
import { termsOf } from '../recall/analyse.ts';
import { buildContext } from '../recall/context.ts';
import { factCorpus } from '../recall/fact-corpus.ts';
import type { Relevant } from '../recall/relevance.ts';
import { rankingOf, search } from '../recall/search.ts';
import { waitingChanges } from '../review/queue.ts';
import { getFact } from '../store/facts.ts';
import { nameOf } from '../store/peers.ts';
import type { Store } from '../store/store.ts';
import { requirePair, requireSession } from '../store/unknown-names.ts';
import { linkTo } from './display.ts';

type Absence = Context['omitted'][number];

const MOST_EXPLAINED = 24;

const IN_WORDS: Record<Omission['reason'], string> = {
  over_budget: 'Over budget: other lines came first.',
  duplicate: 'Another line says the same.',
  not_matched: 'Not matched: it is not among the newest facts, and the query has none of its words.',
  weak_match: 'Held back: it matches the query too weakly to earn a place in the prompt.',
  pending: 'Pending: it is waiting for review.',
  candidate: 'It is a candidate, and has not been promoted.',
  retracted: 'It was retracted.',
  superseded: 'It was superseded.',
  other_observer: 'It belongs to another observer',
  other_subject: 'It is about someone else',
};

/** The context, with why each fact that was asked about, or that the query matches, is not in it. */
export function explainContext(store: Store, request: ContextQuery): Context {
  const pair = requirePair(store, request);
  if (request.session) requireSession(store, request.session);
  const { found, ...context } = buildContext(store, pair, request);
  const about = request.about?.trim() || request.query || '';
  const named = getFact(store, about);
  const asked = named
    ? [named]
    : search(
        factCorpus(store, { subject_peer_id: pair.subject_peer_id, evidence: 'none' }),
        about,
        MOST_EXPLAINED,
      ).hits.map(({ row }) => row);

  const accounted = new Set([...context.lines, ...context.omitted].map(({ fact_id }) => fact_id));
  const omitted = [
    ...context.omitted.flatMap(({ fact_id, reason }) => {
      const fact = getFact(store, fact_id);
      return fact ? [absence(fact, reason)] : [];
    }),
    ...(named ? [] : pendingMatches(store, pair, about)),
    ...asked.filter(({ id }) => !accounted.has(id)).map((fact) => explain(store, pair, fact, found)),
  ];
  const listed = new Set([...context.lines, ...omitted].map(({ fact_id }) => fact_id));
  const matches = [...found.hits, ...found.weak]
    .filter(({ row }) => listed.has(row.id))
    .map((hit) => ({ fact_id: hit.row.id, ...rankingOf(hit, found.query) }))
    .sort((a, b) => b.score - a.score);
  return { ...context, omitted, matches };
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

function whyLeftOut(fact: Fact, { hits, weak, query }: Relevant): Omission['reason'] {
  if (weak.some(({ row }) => row.id === fact.id)) return 'weak_match';
  const terms = termsOf(fact.content);
  const matches = hits.some(({ row }) => row.id === fact.id) || query.words.some(({ term }) => terms.includes(term));
  return matches ? 'over_budget' : 'not_matched';
}

function explain(store: Store, pair: Pair, fact: Fact, found: Relevant): Absence {
  if (fact.subject_peer_id !== pair.subject_peer_id)
    return absence(fact, 'other_subject', `: ${nameOf(store, fact.subject_peer_id)}.`);
  if (fact.observer_peer_id !== pair.observer_peer_id)
    return absence(fact, 'other_observer', `: ${nameOf(store, fact.observer_peer_id)}.`);
  if (fact.status === 'active') return absence(fact, whyLeftOut(fact, found));
  const promotion = waitingChanges(store).find(
    ({ change }) => change.op === 'set_fact_status' && change.fact_id === fact.id && change.status === 'active',
  );
  return promotion ? { ...absence(fact, 'pending'), proposal_id: promotion.proposalId } : absence(fact, fact.status);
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
