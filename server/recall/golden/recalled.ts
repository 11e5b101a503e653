import { LIMITS } from '../../../shared/limits.ts';
import type { ContextLine } from '../../../shared/schemas/context.ts';
import type { GoldenCase } from '../../../shared/schemas/golden.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { allPeers } from '../../store/tables/peers.ts';
import { optionalPeerId } from '../../store/tables/unknown-names.ts';
import { buildContext } from '../context/context.ts';
import { find } from '../find.ts';
import { agentScope, operatorScope } from '../scope.ts';
import { withOwner } from '../visibility.ts';

/** The memory that a case may draw on. A side that is left open stands for any peer. */
export function reachOf(store: Store, { peer, owner, requester }: GoldenCase): Partial<Pair>[] {
  const [subjectId, observer_peer_id, agentId] = [peer, owner, requester].map((name) => optionalPeerId(store, name));
  const isAboutEveryone = agentId !== undefined && subjectId === undefined;
  const subjectIds = isAboutEveryone ? allPeers(store).map(({ id }) => id) : [subjectId];
  return subjectIds.map((subject_peer_id) => ({ subject_peer_id, observer_peer_id }));
}

/** The texts that memory answers a case with. */
export function recalledFor(store: Store, goldenCase: GoldenCase): string[] {
  const { query, limit, session, scope } = goldenCase;
  const reach = reachOf(store, goldenCase);
  const agentId = optionalPeerId(store, goldenCase.requester);
  if (goldenCase.in === 'context') {
    return reach
      .flatMap(({ subject_peer_id, ...side }) => {
        const observer_peer_id = agentId ?? side.observer_peer_id;
        return subject_peer_id && observer_peer_id
          ? buildContext(store, { subject_peer_id, observer_peer_id }, { query, session }).lines
          : [];
      })
      .filter(({ section }) => section !== undefined && section !== 'identity')
      .map((line) => wordingOf(store, line));
  }
  const depth = scope === undefined ? limit : Math.max(limit, LIMITS.searchResults);
  const asker = agentId === undefined ? operatorScope(store) : agentScope(store, withOwner(agentId));
  return reach
    .map((pair) => ({ about: pair.subject_peer_id, where: { ...pair, status: 'active' as const } }))
    .flatMap((part) => find(store, asker, { in: 'facts', ...part, text: query, limit: depth }).hits)
    .filter(({ row }) => scope === undefined || row.scope === scope || row.scope === 'global')
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ row }) => row.content);
}

/** What a line of the context says, without its bullet or a fact's labels. */
export function wordingOf(store: Store, { fact_id, text }: ContextLine): string {
  return (fact_id === undefined ? undefined : getFact(store, fact_id)?.content) ?? text.replace(/^- /, '');
}
