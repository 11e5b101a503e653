import { type Fact, factStatusSchema } from '../../../shared/schemas/rows.ts';
import { FOR_GROUPS, isRepoShare } from '../../../shared/schemas/sharing.ts';
import { digest } from '../../store/ids.ts';
import type { Match } from '../../store/indexes/term-index.ts';
import type { FactFilter } from '../../store/tables/facts.ts';
import type { Reader } from '../../store/tables/grants.ts';

// Tags are terms that no text yields. They let the index apply a filter without reading any row.
// A shelf is a tag behind which a fact's words are held again, so that reading it costs no more than its own size.

const tag = (...parts: string[]): string => `@${digest(...parts).slice(0, 8)}`;

export const peerTag = (peerId: string): string => tag('peer', peerId);
/** For a month as `MM`, or a day as `MM-DD`. */
export const dateTag = (date: string): string => `@${date.replace(/\D/g, '')}`;

export function dateTags(timestamp: string): string[] {
  return [timestamp.slice(5, 7), timestamp.slice(5, 10)].map(dateTag);
}

export function filterTags({ subject_peer_id, observer_peer_id, status, kind, source }: FactFilter): string[] {
  return Object.entries({ peer: subject_peer_id, observer: observer_peer_id, status, kind, source }).flatMap(
    ([name, value]) => (value ? [tag(name, value)] : []),
  );
}

const REPO_NOTE = 'repo note';
const pairShelf = (subjectId: string, observerId: string, standing: string): string =>
  tag('pair', subjectId, observerId, standing);
/** With no subject, it is for group chats. */
const shareShelf = (subjectId: string | null, share: string): string =>
  isRepoShare(share) ? tag('share', share) : tag('share', share, JSON.stringify(subjectId));
const groupShelf = (observerId: string): string => tag('groups', observerId);

/** Together with `shelvesFor`, this is `readableBy` in the index's terms. */
export function shelvesOf({ subject_peer_id, observer_peer_id, status }: Fact, grants: readonly string[]): string[] {
  if (status !== 'active') return [pairShelf(subject_peer_id, observer_peer_id, status)];
  const isRepoNote = grants.some(isRepoShare);
  const shares = grants.filter((share) => share !== FOR_GROUPS);
  const forGroups = [
    ...(isRepoNote ? [] : [groupShelf(observer_peer_id)]),
    ...shares.map((share) => shareShelf(null, share)),
  ];
  return [
    pairShelf(subject_peer_id, observer_peer_id, isRepoNote ? REPO_NOTE : status),
    ...shares.map((share) => shareShelf(subject_peer_id, share)),
    ...(grants.includes(FOR_GROUPS) ? forGroups : []),
  ];
}

/** The shelves that hold all of the filter's facts. None if it names no pair and no reader. */
function shelvesFor({ subject_peer_id, observer_peer_id, status, reader }: FactFilter): {
  own: string[];
  all: string[];
} {
  if (reader) return readerShelves(reader);
  if (!subject_peer_id || !observer_peer_id) return { own: [], all: [] };
  const statuses: string[] = status ? [status] : factStatusSchema.options;
  const standings = statuses.includes('active') ? [...statuses, REPO_NOTE] : statuses;
  const own = standings.map((standing) => pairShelf(subject_peer_id, observer_peer_id, standing));
  return { own, all: own };
}

function readerShelves({ agent_id, subject_id, shares, repo }: Reader): { own: string[]; all: string[] } {
  const own = [subject_id === null ? groupShelf(agent_id) : pairShelf(subject_id, agent_id, 'active')];
  return { own, all: [...own, ...[...shares, ...(repo ? [repo] : [])].map((share) => shareShelf(subject_id, share))] };
}

const areWords = (terms: readonly string[]): boolean => terms.every((term) => !/^[@~^]/.test(term));
const areEvidence = (terms: readonly string[]): boolean => terms.some((term) => /^[~^]/.test(term));

function pastOf({ agent_id, subject_id, repo }: Reader, match: Match): Match {
  const whose = {
    subject_peer_id: (!repo && subject_id) || undefined,
    observer_peer_id: match.some(areEvidence) ? agent_id : undefined,
  };
  return filterTags(whose).map((one) => [one]);
}

/** Whether the index's tags tell all that the filter asks, but for the dates of active facts. */
export function isTagged({ held, phase, begunAfter, begunBy, pinned, used }: FactFilter): boolean {
  return (
    (held?.when ?? 'now') === 'now' && [phase, begunAfter, begunBy, pinned, used].every((one) => one === undefined)
  );
}

/** Narrows a match to the filter's facts, or to more if it is not `isTagged`. Evidence finds only the reader's own, since sharing a fact does not share it. */
export function narrowing(filter: FactFilter): (match: Match) => Match {
  const { reader, held } = filter;
  // Only active facts are on a reader's shelves.
  if (reader && held && held.when !== 'now') return (match) => [...match, ...pastOf(reader, match)];
  const { own, all } = shelvesFor(filter);
  const tags = filterTags(all.length > 0 ? { kind: filter.kind, source: filter.source } : filter).map((one) => [one]);
  return (match) => {
    if (all.length === 0) return [...match, ...tags];
    if (!match.some(areWords)) return [...match, match.some(areEvidence) ? own : all, ...tags];
    const shelved = match.map((terms) =>
      areWords(terms) ? terms.flatMap((term) => all.map((shelf) => shelf + term)) : terms,
    );
    return [...shelved, ...tags];
  };
}
