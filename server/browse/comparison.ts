import type { Comparison, Profile } from '../../shared/schemas/questions.ts';
import { excerptOf } from '../review/checks/excerpts.ts';
import { newlyTold } from '../review/identity/joining.ts';
import { inheritedName } from '../review/identity/names.ts';
import { doubtfulAliases, type Standing, standingOf } from '../review/identity/standing.ts';
import { countDuplicateFacts, previewMerge } from '../review/ops/merge.ts';
import { cached } from '../store/cached.ts';
import type { Store } from '../store/store.ts';
import { listCards } from '../store/tables/cards.ts';
import { listFacts } from '../store/tables/facts.ts';
import { listMessages } from '../store/tables/messages.ts';
import { requirePeer } from '../store/tables/unknown-names.ts';
import { linkTo } from './display.ts';
import { listedPeer } from './peers.ts';

const SAMPLE = { limit: 5 };
const SAMPLE_LENGTH = 400;

const duplicatesIn = cached('memory changes', countDuplicateFacts);

function profileOf(store: Store, standing: Standing): Profile {
  const { id } = standing.peer;
  const cards = listCards(store, { subject_peer_id: id }, { limit: -1 }).items;
  const lines = [...new Set(cards.flatMap(({ items }) => items))];
  return {
    peer: listedPeer(store, standing),
    aliases: standing.aliases,
    card: { lines: lines.slice(0, SAMPLE.limit), total: lines.length },
    messages: listMessages(store, { peer_id: id }, 'desc', SAMPLE).items.map((message) =>
      excerptOf(store, message, SAMPLE_LENGTH),
    ),
    facts: listFacts(store, { subject_peer_id: id, status: 'active' }, SAMPLE).items.map(linkTo),
  };
}

/** Two peers side by side, and what would follow if the first turned out to be the second. */
export function comparePeers(store: Store, name: string, otherName: string | undefined): Comparison {
  const standing = standingOf(store, requirePeer(store, name));
  const other = otherName ? standingOf(store, requirePeer(store, otherName)) : null;
  const alone = {
    peer: profileOf(store, standing),
    moving_aliases: doubtfulAliases(standing).map(({ alias }) => alias),
  };
  if (!other || other.peer.id === standing.peer.id) return { ...alone, other: null, merge: null, newly_told: [] };

  const merge = { from_peer_id: standing.peer.id, to_peer_id: other.peer.id };
  const duplicate_facts = duplicatesIn(store, merge);
  return {
    ...alone,
    other: profileOf(store, other),
    merge: { ...previewMerge(store, merge), duplicate_facts, new_name: inheritedName(standing, other) },
    newly_told: newlyTold(store, standing.peer.id, other.peer.id),
  };
}
