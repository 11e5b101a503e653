import { z } from 'zod';
import { EPISODIC, type Fact } from '../../../shared/schemas/rows.ts';
import { shorten } from '../../../shared/text/text.ts';
import { viewFact } from '../../browse/facts.ts';
import { withDates } from '../../patches/packets/dated.ts';
import { find } from '../../recall/find.ts';
import { reportOn } from '../../recall/meaning/meaning.ts';
import { operatorScope, scopeAt, type TimeAsked } from '../../recall/scope.ts';
import { interleave } from '../../recall/search/interleave.ts';
import { passageResult } from '../../recall/search/passage-corpus.ts';
import type { Rankable } from '../../recall/search/rank.ts';
import type { Found } from '../../recall/search/search.ts';
import { isVisible, refusal, type VisibleFacts, visibleMessages, visibleRepoId } from '../../recall/visibility.ts';
import { excerptOf } from '../../review/checks/excerpts.ts';
import type { Store } from '../../store/store.ts';
import { factsCiting } from '../../store/tables/citations.ts';
import { getFact } from '../../store/tables/facts.ts';
import { nameOf } from '../../store/tables/peers.ts';
import { getRepo } from '../../store/tables/repos.ts';
import { renew } from '../../store/tables/uses.ts';
import { asItStands } from '../../store/tables/validity.ts';
import { noteUses } from '../uses.ts';
import { dateArgument, dateMeant } from './dates.ts';
import { factsFor, most, pairFor, peer, tool } from './tool.ts';

const MOST_RESULTS = 100;
const MOST_RELATED = 3;
const RESULT_LENGTH = 4_000;

const query = z.string().trim().min(1, 'must not be blank').describe('Plain words; there are no operators');

const limitOf = ({ limit }: { limit: number }): number => (limit < 0 ? MOST_RESULTS : Math.min(limit, MOST_RESULTS));

function nearness(hit: Rankable | undefined): { similarity?: number } {
  return hit?.meaning ? { similarity: Number(hit.meaning.similarity.toFixed(2)) } : {};
}

/** Sharing a fact does not share its messages. */
function resultOf(store: Store, { reader }: VisibleFacts, fact: Fact): Fact & { shared_by?: string } {
  const result = withDates(store, { ...asItStands(store, fact), content: shorten(fact.content, RESULT_LENGTH) });
  if (fact.observer_peer_id === reader.agent_id) return result;
  return { ...result, evidence_message_ids: [], shared_by: nameOf(store, fact.observer_peer_id) };
}

/** Facts that the words did not find, but that the results lead to. Only the agent's own are followed. */
function relatedFacts(
  store: Store,
  visible: VisibleFacts,
  text: string,
  results: Fact[],
): { fact: Fact; reason: string }[] {
  const { agent_id, subject_id } = visible.reader;
  if (subject_id === null) return [];
  // These only point to their heirs, which are checked below.
  const outdated = find(store, operatorScope(store), {
    in: 'facts',
    where: { subject_peer_id: subject_id, observer_peer_id: agent_id, status: 'superseded' },
    text,
    limit: MOST_RELATED,
    effort: 'quick',
    evidence: 'ignored',
  });
  const heirs = outdated.hits.flatMap(({ row }) => {
    const fact = getFact(store, viewFact(store, row.id).replaced_by?.id ?? '');
    return fact ? [{ fact, reason: 'It replaced a fact that matches the query.' }] : [];
  });
  const siblings = results
    .filter(({ observer_peer_id }) => observer_peer_id === agent_id)
    .slice(0, MOST_RELATED)
    .flatMap(({ id, evidence_message_ids }) =>
      factsCiting(store, evidence_message_ids).map((fact) => ({ fact, reason: `It shares evidence with ${id}.` })),
    );
  const seen = new Set(results.map(({ id }) => id));
  return [...heirs, ...siblings]
    .filter(
      ({ fact }) =>
        fact.observer_peer_id === agent_id &&
        !seen.has(fact.id) &&
        seen.add(fact.id) &&
        isVisible(store, visible, fact.id),
    )
    .slice(0, MOST_RELATED);
}

export const searchFacts = tool({
  name: 'memory_search',
  description:
    'Search what you remember about a peer, what other agents have shared with you, and your repository, best first.',
  input: z.object({
    query,
    peer,
    limit: most('results', 10),
    as_of: dateArgument('YYYY-MM-DD: search what held on that day'),
    include_ended: z.boolean().default(false).describe('Also past and future facts'),
  }),
  everyday: true,
  run(store, caller, input, { scope, meaning }) {
    const as_of = dateMeant(store, input.as_of);
    const visible = factsFor(store, scopeAt(store, scope, { as_of }), input.peer);
    const repoId = visibleRepoId(caller);
    const [text, limit] = [input.query, limitOf(input)];
    const about = visible.reader.subject_id ?? undefined;
    const search = (time: TimeAsked, depth: number): Found<Fact> =>
      find(store, scopeAt(store, scope, time), { in: 'facts', about, text, limit: depth, meaning });
    const found = search({ as_of, include_ended: input.include_ended }, limit);
    const passages = find(store, scope, { in: 'passages', text, limit });
    const rows = interleave(found, passages).slice(0, limit);
    const facts = rows.flatMap((row) => ('origin' in row ? [] : [row]));
    const related = relatedFacts(store, visible, input.query, facts).map(({ fact, reason }) => ({
      ...resultOf(store, visible, fact),
      reason,
    }));
    const isOnlyAtOtherTimes = (): boolean =>
      facts.length === 0 && !as_of && search({ include_ended: true }, 1).hits.length > 0;
    const similarityOf = (fact: Fact): object => nearness(found.hits.find(({ row }) => row === fact));
    return {
      results: rows.map((row) =>
        'origin' in row ? passageResult(row) : { ...resultOf(store, visible, row), ...similarityOf(row) },
      ),
      ...(related.length > 0 && { related }),
      ...(isOnlyAtOtherTimes() && {
        note: 'Nothing that holds now matches. With include_ended, a past or future fact does.',
      }),
      partial: found.partial || (repoId !== undefined && !getRepo(store, repoId)?.version),
      meaning: reportOn(store, meaning, 'facts'),
    };
  },
  afterwards(store, { results }) {
    const facts = results.filter((result) => 'id' in result);
    noteUses(
      store,
      facts.map(({ id }) => id),
    );
    const notes = facts.filter(({ kind }) => kind === EPISODIC);
    if (notes.length > 0) store.writeIfFree(() => notes.forEach(({ id }) => renew(store, id)));
  },
});

export const searchMessages = tool({
  name: 'memory_search_messages',
  description: 'Search what was actually said in your past conversations, best first.',
  input: z.object({
    query,
    peer: z.string().optional().describe('Only what this peer said'),
    limit: most('results', 10),
  }),
  everyday: true,
  searchesAcrossPeers: true,
  run(store, caller, input, { scope, meaning }) {
    if (!visibleMessages(scope)) throw refusal(caller);
    const where = input.peer ? { peer_id: pairFor(store, caller, input.peer).subject_peer_id } : {};
    const { hits, partial } = find(store, scope, {
      in: 'messages',
      where,
      text: input.query,
      limit: limitOf(input),
      meaning,
    });
    return {
      results: hits.map((hit) => ({ ...excerptOf(store, hit.row), ...nearness(hit) })),
      partial,
      meaning: reportOn(store, meaning, 'messages'),
    };
  },
});
