import type { Fact, Message, Pair } from '../../../shared/schemas/rows.ts';
import { find } from '../../recall/find.ts';
import { operatorScope } from '../../recall/scope.ts';
import { shareASlot } from '../../review/checks/relations/slots.ts';
import type { Store } from '../../store/store.ts';
import { listFacts } from '../../store/tables/facts.ts';
import { heldNow } from '../../store/tables/validity.ts';

const MOST_FOUND = 40;
const MOST_NEWEST = 25;
/** So few are all listed and outlast any shortening, so they keep hermes-local-memory's order. */
const FEW = 3;
const FOUND_PER_MESSAGE = 3;
/** Of the agent's message before, since "No, 20 mg now" names no topic. */
const QUESTION_LENGTH = 300;
/** "We moved to Oslo" has no word of "Lives in Leeds". These find such facts, for `shareASlot` to choose from. */
const SLOT_WORDS = 'lives based settled moved rents owns works employer job retired commutes';

function search(store: Store, pair: Pair, text: string, limit: number): { row: Fact; score: number }[] {
  const where = { ...pair, status: 'active' as const };
  return find(store, operatorScope(store), { in: 'facts', where, text, limit, effort: 'quick', evidence: 'ignored' })
    .hits;
}

/** What the subject said, each with what it answers. */
function turnsOf({ subject_peer_id, observer_peer_id }: Pair, messages: readonly Message[]): string[] {
  return messages.flatMap(({ peer_id, content }, index) => {
    if (peer_id !== subject_peer_id) return [];
    const before = messages[index - 1];
    const question = before?.peer_id === observer_peer_id ? String(before.content).slice(-QUESTION_LENGTH) : '';
    return `${question}\n${content}`;
  });
}

/** The best for each turn before the second best for any. */
function factsBorneOn(store: Store, pair: Pair, turns: string[]): Fact[] {
  const inSlots = turns.length > 0 ? search(store, pair, SLOT_WORDS, MOST_FOUND) : [];
  const byWords = turns
    .flatMap((turn) => search(store, pair, turn, FOUND_PER_MESSAGE).map((hit, rank) => ({ ...hit, rank })))
    .sort((a, b) => a.rank - b.rank || b.score - a.score);
  const said = turns.join('\n');
  const bySlot = inSlots.filter(({ row }) => shareASlot(row.content, said)).slice(0, 2 * FOUND_PER_MESSAGE);
  return [...bySlot, ...byWords].map(({ row }) => row);
}

function distinct(facts: Fact[]): Fact[] {
  return [...new Map(facts.map((fact) => [fact.id, fact])).values()];
}

/** The facts that the messages bear on, then the newest, since a packet that is too long loses the end of a list. */
export function knownFacts(store: Store, pair: Pair, messages: readonly Message[]): Fact[] {
  const filter = { ...pair, status: 'active' as const, unendedAt: heldNow(store) };
  const newest = listFacts(store, filter, { limit: MOST_NEWEST }).items;
  if (newest.length <= FEW) return newest;
  const found = distinct(factsBorneOn(store, pair, turnsOf(pair, messages))).slice(0, MOST_FOUND);
  return distinct([...found, ...newest]);
}
