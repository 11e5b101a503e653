import type { Answer, Comparison, SeenComparison } from '../../../shared/schemas/questions.ts';
import type { Pair } from '../../../shared/schemas/rows.ts';
import { plural } from '../../../shared/text/text.ts';
import { buildContext } from '../../recall/context/context.ts';
import { statementIn } from '../../recall/context/context-lines.ts';
import type { Store } from '../../store/store.ts';
import { pairsNaming } from '../../store/tables/facts.ts';
import { aliasesOf, marksOf, nameOf } from '../../store/tables/peers.ts';
import { requireNothingMore, requireSame, requireUnmerged } from '../as-seen.ts';
import { previewMerge } from '../ops/merge.ts';

/** What a pair's prompt says, without the facts' dates. */
function told(store: Store, pair: Pair): string[] {
  return buildContext(store, pair)
    .lines.filter(({ section }) => section !== undefined && section !== 'identity')
    .map((line) => statementIn(line).slice(2));
}

/** What the peer's prompts would gain if it counted as the other. */
export function newlyTold(store: Store, peerId: string, otherId: string): Comparison['newly_told'] {
  return pairsNaming(store, otherId)
    .filter((pair) => pair.subject_peer_id === otherId)
    .map((pair) => {
      const known = told(store, { ...pair, subject_peer_id: peerId });
      const { observer_peer_id } = pair;
      return {
        observer_peer_id,
        observer_name: nameOf(store, observer_peer_id),
        lines: told(store, pair).filter((line) => !known.includes(line)),
      };
    })
    .filter(({ lines }) => lines.length > 0);
}

/**
 * Refuses an answer or a merge if the comparison has moved in a way that bears on it.
 * New messages do not count, or an account that is writing could never be identified.
 */
export function requireAsCompared(
  store: Store,
  id: string,
  { answer, peer_id: otherId, merge }: Answer,
  seen: SeenComparison | undefined,
): void {
  if (!seen || answer === 'later') return;
  const ids = otherId === undefined ? [id] : [id, otherId];
  for (const peerId of ids) requireUnmerged(store, peerId);
  if (answer === 'different') return;

  const aliases = aliasesOf(store, id).map(({ alias }) => alias);
  requireSame(`${nameOf(store, id)} has other aliases now.`, seen.aliases, aliases);
  if (answer !== 'same' || otherId === undefined) return;

  const owners = ids.filter((peerId) => marksOf(store, peerId).owner);
  requireNothingMore('One of the two has become an owner, who may be told about anyone.', seen.owners, owners);
  const lines = newlyTold(store, id, otherId).flatMap((gain) => gain.lines);
  requireNothingMore(`${nameOf(store, id)} would now be told more.`, seen.told, lines);
  if (!merge) return;

  const moving = ({ facts, card_lines }: { facts: number; card_lines: number }): string[] => [
    plural(facts, 'fact'),
    plural(card_lines, 'card line'),
  ];
  requireSame(
    'The merge would now move other memory.',
    moving(seen),
    moving(previewMerge(store, { from_peer_id: id })),
  );
}
