import {
  DEFAULT_ITEMS,
  SECOND_LOOK_PACKET,
  SECOND_LOOK_PATCH,
  type SecondLookItem,
  type SecondLookPacket,
} from '../../../shared/schemas/second-look.ts';
import { atOnce } from '../../jobs/turns.ts';
import { hasHadSecondLook } from '../../review/checks/second-look.ts';
import type { Store } from '../../store/store.ts';
import { charsOf } from '../packets/fit.ts';
import { type Due, offeredAt, storedFacts, waitingFacts } from './due.ts';
import { INSTRUCTIONS } from './instructions.ts';
import { FULL, itemOf, messagesBehind, SMALL } from './item.ts';
import { isFor, type Judge, mayJudge } from './judge.ts';

/** Negative for no limit. */
interface Bounds {
  limit?: number | undefined;
  max_chars?: number | undefined;
}

/** How many items too large for any packet of this size are passed over in search of one that fits. */
const MOST_PASSED_OVER = 50;
/** Counting a longer backlog would take a second, and tell nobody anything. */
const MOST_STORED = 10_000;

function framed(items: SecondLookItem[], remaining: number): SecondLookPacket {
  return {
    schema: SECOND_LOOK_PACKET,
    instructions: INSTRUCTIONS,
    items,
    remaining,
    rules: { patch_schema: SECOND_LOOK_PATCH },
  };
}

const charsInPacket = (item: SecondLookItem): number => charsOf({ items: [item] });

/** As many of these facts as fit, in their order. Call it inside a read. */
export function packetOf(
  store: Store,
  due: readonly Due[],
  judge: Judge,
  { limit = DEFAULT_ITEMS, max_chars = -1 }: Bounds,
): SecondLookPacket {
  const wholeRoom = max_chars < 0 ? Infinity : max_chars - charsOf(framed([], due.length));
  const [items, tooLarge]: [SecondLookItem[], SecondLookItem[]] = [[], []];
  const factIds = new Set<string>();
  let [room, stillDue] = [wholeRoom, due.length];
  for (const { place } of due) {
    if (items.length === limit || tooLarge.length === MOST_PASSED_OVER) break;
    const offered = offeredAt(store, place);
    const isOpen = offered && !factIds.has(offered.statement.factId) && !hasHadSecondLook(store, offered.statement);
    const messages = isOpen ? messagesBehind(store, offered.statement) : [];
    if (!isOpen || !mayJudge(store, judge, offered, messages)) {
      stillDue -= 1;
      continue;
    }
    factIds.add(offered.statement.factId);
    const full = itemOf(store, offered, messages, judge, FULL);
    // An item is made smaller only if it could not come whole in the next packet either.
    const item = charsInPacket(full) > wholeRoom ? itemOf(store, offered, messages, judge, SMALL) : full;
    const chars = charsInPacket(item);
    if (chars > wholeRoom) tooLarge.push(item);
    else if (chars > room) break;
    else {
      items.push(item);
      room -= chars;
    }
  }
  // At least one item, as in every packet, so that the work always moves on.
  const sent = items.length > 0 ? items : tooLarge.slice(0, 1);
  return framed(sent, stillDue - sent.length);
}

/** The facts that have had no second look: those that wait, then those that applied without review. */
export function secondLookPacket(store: Store, judge: Judge, bounds: Bounds): SecondLookPacket {
  const isWanted = (due: Due): boolean => isFor(judge, due);
  return store.read(() => {
    const waiting = atOnce(waitingFacts(store)).filter(isWanted);
    return packetOf(store, [...waiting, ...atOnce(storedFacts(store, isWanted, MOST_STORED))], judge, bounds);
  });
}
