import { LIMITS } from '../../../shared/limits.ts';
import type { ContextLine } from '../../../shared/schemas/context.ts';
import type { GoldenCase } from '../../../shared/schemas/golden.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { allPeers } from '../../store/tables/peers.ts';
import { optionalPeerId } from '../../store/tables/unknown-names.ts';
import { buildContext } from '../context/context.ts';
import { type FactScope, factCorpus } from '../search/fact-corpus.ts';
import { search } from '../search/search.ts';
import { visibleFacts, withOwner } from '../visibility.ts';

/** The memory that a case may draw on. A side that is left open stands for any peer. */
export function reachOf(store: Store, { peer, owner, requester }: GoldenCase): FactScope[] {
  const [subjectId, observer_peer_id, agentId] = [peer, owner, requester].map((name) => optionalPeerId(store, name));
  if (agentId === undefined) return [{ subject_peer_id: subjectId, observer_peer_id, status: 'active' }];
  const subjectIds = subjectId === undefined ? allPeers(store).map(({ id }) => id) : [subjectId];
  return subjectIds.flatMap((subject_peer_id) => {
    const visible = visibleFacts(store, withOwner(agentId), subject_peer_id);
    return visible ? [{ ...visible, subject_peer_id, observer_peer_id }] : [];
  });
}

/** The texts that memory answers a case with. */
export function recalledFor(store: Store, goldenCase: GoldenCase): string[] {
  const { query, limit, session, scope } = goldenCase;
  const reach = reachOf(store, goldenCase);
  if (goldenCase.in === 'context') {
    return reach
      .flatMap(({ subject_peer_id, reader, ...filter }) => {
        const observer_peer_id = reader?.agent_id ?? filter.observer_peer_id;
        return subject_peer_id && observer_peer_id
          ? buildContext(store, { subject_peer_id, observer_peer_id }, { query, session }).lines
          : [];
      })
      .filter(({ section }) => section !== undefined && section !== 'identity')
      .map((line) => wordingOf(store, line));
  }
  const depth = scope === undefined ? limit : Math.max(limit, LIMITS.searchResults);
  return reach
    .flatMap((filter) => search(factCorpus(store, filter), query, depth).hits)
    .filter(({ row }) => scope === undefined || row.scope === scope || row.scope === 'global')
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ row }) => row.content);
}

/** What a line of the context says, without its bullet or a fact's labels. */
export function wordingOf(store: Store, { fact_id, text }: ContextLine): string {
  return (fact_id === undefined ? undefined : getFact(store, fact_id)?.content) ?? text.replace(/^- /, '');
}
