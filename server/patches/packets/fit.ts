// Hermes cuts a tool's result that is too long, which leaves the model broken JSON. So a packet shortens itself.

import type { Message } from '../../../shared/schemas/rows.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { shorten } from '../../../shared/text/text.ts';
import type { Packet } from './frame.ts';
import { windowOf } from './reflection.ts';

/** Hermes passes on 38,400 characters from a tool for the smallest model that it takes, and 50,000 from a terminal. */
export const AGENT_PACKET_CHARS = 36_000;

/** A list keeps this much even if the packet then stays too long, as it does beside a huge card. */
const LEAST_LIST_CHARS = 2_000;

/** Cards are not among them: a patch replaces a card whole, so its author must see all of it. */
const SHORTENABLE = new Set([
  'active_facts',
  'candidate_facts',
  'existing_facts',
  'pending',
  'rejected',
  'unverified_peers',
  'candidate_canonical_peers',
  'open_questions',
  'answered_questions',
  'candidate_review_packet',
  'card_review_packet',
]);

/** As the command line prints it, which is the longest of its forms. */
export function charsOf(value: unknown): number {
  return JSON.stringify(value, null, 2).length;
}

/** At least one item, so that the work always moves on. */
function startOf<Item>(list: Item[], chars: number): Item[] {
  let used = 0;
  const end = list.findIndex((item) => {
    used += charsOf(item);
    return used > chars;
  });
  return end === -1 ? list : list.slice(0, Math.max(end, 1));
}

function windowWithin(messages: Message[], chars: number): object {
  const kept = startOf(messages, chars).map((message) => ({ ...message, content: shorten(message.content, chars) }));
  return kept.length > 0 ? windowOf(kept) : {};
}

function listsWithin(part: Record<string, unknown>, chars: number): Record<string, unknown> {
  const within = (value: unknown): unknown => {
    if (Array.isArray(value)) return startOf(value, chars);
    return isObject(value) ? listsWithin(value, chars) : value;
  };
  // What is not a packet is a map of lists by subject.
  const mayShorten = (key: string): boolean => typeof part.schema !== 'string' || SHORTENABLE.has(key);
  return Object.fromEntries(Object.entries(part).map(([key, value]) => [key, mayShorten(key) ? within(value) : value]));
}

/** The packet, with its longest lists shortened until it takes at most `maxChars` by `measure`. Negative for no limit. */
export function fitted(packet: Packet, maxChars: number, measure: (packet: Packet) => number = charsOf): Packet {
  if (maxChars < 0 || measure(packet) <= maxChars) return packet;
  const within = (chars: number): Packet => ({
    ...packet,
    ...listsWithin(packet, chars),
    ...windowWithin((packet.message_window ?? []) as Message[], chars),
    shortened: true,
  });
  let [fits, tooLong] = [LEAST_LIST_CHARS, maxChars];
  while (tooLong - fits > 1) {
    const middle = Math.floor((fits + tooLong) / 2);
    if (measure(within(middle)) <= maxChars) fits = middle;
    else tooLong = middle;
  }
  return within(fits);
}

/** The same for a packet that `finish` adds to, by what is left of its lists. */
export function fittedAs(packet: Packet, maxChars: number, finish: (shortened: Packet) => Packet): Packet {
  return finish(fitted(packet, maxChars, (shortened) => charsOf(finish(shortened))));
}
