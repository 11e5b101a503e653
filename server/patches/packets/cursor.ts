import { MemdeskError } from '../../../shared/errors.ts';
import { RESUME } from '../../../shared/schemas/packets.ts';
import type { Page } from '../../../shared/schemas/paging.ts';
import type { Fact } from '../../../shared/schemas/rows.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { cursorAfter } from '../../store/query.ts';
import { MOST_CONFIDENT_FIRST, NEWEST_FIRST } from '../../store/tables/facts.ts';
import type { Packet } from './frame.ts';

// A packet about a pair has two lists, and may be shortened after it is built. So its cursor is one for each list, and
// is read from the rows that it has in the end.

const LISTS = ['active_facts', 'candidate_facts'] as const;
type List = (typeof LISTS)[number];

/** For each list, the cursor of its next rows: empty at its start, and `null` past its end. */
type Places = Record<List, string | null>;

const PAST_THE_END = '~';

export function placesIn(cursor: string | undefined): Places {
  const parts = cursor ? cursor.split('.') : ['', ''];
  const [active_facts = null, candidate_facts = null] = parts.map((part) => (part === PAST_THE_END ? null : part));
  if (parts.length === LISTS.length) return { active_facts, candidate_facts };
  const advice =
    cursor === RESUME ? 'Only a consolidation packet resumes.' : 'Pass the "next" value of the previous one.';
  throw new MemdeskError('invalid', `That cursor is not from a packet of this type. ${advice}`);
}

export type Lists = Record<List, Page<Fact>>;

/** A packet, with the lists that it had before it was shortened. */
export interface Paged {
  packet: Packet;
  lists: Lists;
}

/** The packet with its `next`. A candidate review pages only its candidates: its active facts are there to compare with. */
export function withNext({ packet, lists }: Paged): Packet {
  const body = isObject(packet.candidate_review_packet) ? packet.candidate_review_packet : packet;
  const isOfCandidates = 'source_filter' in body;
  const places = LISTS.map((list) => {
    const [{ items, next }, kept] = [lists[list], body[list] as object[]];
    const last = kept.at(-1);
    if ((isOfCandidates && list === 'active_facts') || (next === null && kept.length === items.length)) return null;
    return last ? cursorAfter(last, isOfCandidates ? MOST_CONFIDENT_FIRST : NEWEST_FIRST) : null;
  });
  return {
    ...packet,
    next: places.every((place) => place === null) ? null : places.map((place) => place ?? PAST_THE_END).join('.'),
  };
}
