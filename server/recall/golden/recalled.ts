import type { ContextLine } from '../../../shared/context.ts';
import type { GoldenCase } from '../../../shared/golden.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { Pair } from '../../../shared/rows.ts';
import { getFact } from '../../store/facts.ts';
import { allPeers } from '../../store/peers.ts';
import type { Store } from '../../store/store.ts';
import { optionalPeerId } from '../../store/unknown-names.ts';
import { buildContext } from '../context.ts';
import { factCorpus } from '../fact-corpus.ts';
import { search } from '../search.ts';
import { type Requester, visiblePair } from '../visibility.ts';

/** The memory that a case may draw on. A side that is left open stands for any peer. */
export function reachOf(store: Store, { peer, owner, requester }: GoldenCase): Partial<Pair>[] {
  const [subjectId, observerId, agentId] = [peer, owner, requester].map((name) => optionalPeerId(store, name));
  if (agentId === undefined) return [{ subject_peer_id: subjectId, observer_peer_id: observerId }];
  // An agent is told the most when it talks to the owner, so what is hidden then is hidden always.
  const asking: Requester = { agentId, audience: { kind: 'owner' } };
  const subjectIds = subjectId === undefined ? allPeers(store).map(({ id }) => id) : [subjectId];
  return subjectIds
    .flatMap((id) => visiblePair(asking, id) ?? [])
    .filter((pair) => observerId === undefined || pair.observer_peer_id === observerId);
}

/** The texts that memory answers a case with. */
export function recalledFor(store: Store, goldenCase: GoldenCase): string[] {
  const { query, limit, session, scope } = goldenCase;
  const reach = reachOf(store, goldenCase);
  if (goldenCase.in === 'context') {
    return reach
      .filter((pair): pair is Pair => pair.subject_peer_id !== undefined && pair.observer_peer_id !== undefined)
      .flatMap((pair) => buildContext(store, pair, { query, session }).lines)
      .filter(({ section }) => section !== undefined && section !== 'identity')
      .map((line) => wordingOf(store, line));
  }
  const depth = scope === undefined ? limit : Math.max(limit, LIMITS.searchResults);
  return reach
    .flatMap((pair) => search(factCorpus(store, { ...pair, status: 'active' }), query, depth).hits)
    .filter(({ row }) => scope === undefined || row.scope === scope || row.scope === 'global')
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ row }) => row.content);
}

/** What a line of the context says, without its bullet or a fact's labels. */
export function wordingOf(store: Store, { fact_id, text }: ContextLine): string {
  return (fact_id === undefined ? undefined : getFact(store, fact_id)?.content) ?? text.replace(/^- /, '');
}
