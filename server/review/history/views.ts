import { describeChange, nameIn } from '../../../shared/changes/describe.ts';
import { peersOf } from '../../../shared/changes/table.ts';
import { MemdeskError } from '../../../shared/errors.ts';
import type {
  Activity,
  DiffItem,
  HistoryEntry,
  HistoryFilter,
  HistorySummary,
  ListedEntry,
} from '../../../shared/schemas/history.ts';
import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import { plural, quoted, shorten } from '../../../shared/text/text.ts';
import { DAY_MS, parseTimestamp, toTimestamp } from '../../../shared/time.ts';
import {
  allActors,
  contentsOf,
  type EntryContents,
  entriesByDay,
  firstChanges,
  getEntry,
  getRejection,
  listEntries,
  type StoredEntry,
} from '../../store/ledger/history.ts';
import { countEdits, firstEdits, groupedEdits, isRepointing } from '../../store/ledger/journal.ts';
import { changesOf } from '../../store/ledger/proposals.ts';
import { mapPage } from '../../store/query.ts';
import type { Table } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { countAddedMessages, countImportedMessages } from '../../store/tables/imports.ts';
import { getPeer, namesOf } from '../../store/tables/peers.ts';
import { optionalPeerId } from '../../store/tables/unknown-names.ts';
import { actorName } from '../actors.ts';
import { namesInShares } from '../sharing/readers.ts';
import { EXCERPT_LENGTH, excerptOfChanges } from '../titles.ts';
import { describeEdit, VALIDITY_TABLES } from './diff.ts';

const MOST_EDITS_SHOWN = 2_000;
const EDITS_FOR_EXCERPT = 5;
const EXCERPTED: readonly Table[] = ['facts', 'cards', ...VALIDITY_TABLES];

export function requireEntry(store: Store, id: string): StoredEntry {
  const entry = getEntry(store, id) ?? getRejection(store, id);
  if (!entry)
    throw new MemdeskError('not_found', `There is no history entry ${quoted(id)}. Pick one from the history.`);
  return entry;
}

export function summariseEntry(store: Store, entry: StoredEntry): HistorySummary {
  return {
    ...entry,
    actor_name: actorName(store, entry.actor),
    author_name: entry.author && actorName(store, entry.author),
  };
}

function asTimestamp(name: string, text: string | undefined): string | undefined {
  if (!text) return undefined;
  const date = parseTimestamp(text);
  if (/^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(date.getTime())) return toTimestamp(date);
  throw new MemdeskError(
    'invalid',
    `${name} is not a date: ${quoted(text)}. Write it like 2026-05-31 or 2026-05-31T14:00.`,
  );
}

function contentsFor(store: Store, { id, kind }: StoredEntry): Pick<EntryContents, 'peers' | 'changes'> {
  if (kind !== 'rejection') return contentsOf(store, id);
  return {
    peers: [],
    changes: changesOf(store, id).map(({ change, proposed }) => ({ change, proposed, decision: 'reject' })),
  };
}

function firstDiffs(store: Store, entry: StoredEntry): Pick<DiffItem, 'before' | 'after' | 'fact_id'>[] {
  if (entry.kind === 'import') return [];
  if (entry.kind === 'rejection')
    return firstChanges(store, entry.id, EDITS_FOR_EXCERPT).map((change) => describeChange(change, {}));
  return firstEdits(store, entry.id, EDITS_FOR_EXCERPT)
    .filter((edit) => EXCERPTED.includes(edit.table) && !isRepointing(edit))
    .flatMap((edit) => describeEdit(store, edit, String) ?? []);
}

function excerptOf(store: Store, entry: StoredEntry): string | null {
  const diffs = firstDiffs(store, entry);
  // A fact that only got a date or a pin is known by its words, which are on both sides.
  const isRedated = ({ fact_id, before, after }: (typeof diffs)[number]): boolean =>
    Boolean(fact_id) && before[0] === after[0];
  const [line = diffs.find(isRedated)?.after[0]] = diffs
    .filter((diff) => !isRedated(diff))
    .flatMap(({ before, after }) => [
      ...after.filter((text) => !before.includes(text)),
      ...before.filter((text) => !after.includes(text)),
    ]);
  if (line !== undefined) return shorten(line, EXCERPT_LENGTH);
  // Sharing a fact, or adding a summary, alters none of those rows.
  const { changes } = contentsOf(store, entry.undoes ?? entry.id);
  return excerptOfChanges(changes.flatMap(({ change, decision }) => (decision === 'accept' ? change : [])));
}

export function listHistory(store: Store, filter: HistoryFilter, page: PageQuery): Page<ListedEntry> {
  // A peer that has been merged away still has entries under its id.
  const known = filter.peer && listEntries(store, { peer: filter.peer, rejections: true }, { limit: 1 }).total > 0;
  const bounds = {
    peer: known ? filter.peer : optionalPeerId(store, filter.peer),
    since: asTimestamp('since', filter.since),
    until: asTimestamp('until', filter.until),
  };
  return store.read(() =>
    mapPage(listEntries(store, { ...filter, ...bounds }, page), (entry) => ({
      ...summariseEntry(store, entry),
      excerpt: excerptOf(store, entry),
    })),
  );
}

/** History keeps an import's messages as ranges of ids, and not as edits. */
function importedMessages(store: Store, { id, undoes }: StoredEntry): DiffItem[] {
  const count = undoes
    ? countAddedMessages(store, undoes) - countImportedMessages(store, undoes)
    : countAddedMessages(store, id);
  if (count === 0) return [];
  const lines = [plural(count, 'message')];
  return [
    undoes
      ? { label: 'Messages removed', before: lines, after: [] }
      : { label: 'Messages added', before: [], after: lines },
  ];
}

export function viewEntry(store: Store, id: string): HistoryEntry {
  return store.read(() => {
    const entry = requireEntry(store, id);
    const { peers, changes } = contentsFor(store, entry);
    const edits = groupedEdits(store, id, MOST_EDITS_SHOWN);
    // A peer that this entry removed has a name only in the entry itself.
    const removed = edits.flatMap(({ table, before }) =>
      table === 'peers' && before ? [[String(before.id), String(before.display_name)] as const] : [],
    );
    const formerNames = new Map(removed);
    const name = (peerId: string): string =>
      getPeer(store, peerId)?.display_name ?? formerNames.get(peerId) ?? nameIn(namesInShares(store), peerId);
    const diff = edits.flatMap((edit) => describeEdit(store, edit, name, edit.rows) ?? []);
    const named = changes.flatMap(({ change, proposed }) => [
      ...peersOf(change),
      ...(proposed ? peersOf(proposed) : []),
    ]);
    return {
      ...summariseEntry(store, entry),
      changes,
      diff: [...importedMessages(store, entry), ...diff],
      diff_omitted: edits.reduce((left, { rows }) => left - rows, countEdits(store, id)),
      names: { ...namesInShares(store), ...Object.fromEntries(formerNames), ...namesOf(store, [...peers, ...named]) },
    };
  });
}

export function activityOf(store: Store, dayCount: number, utcOffsetMinutes: number): Activity {
  const now = parseTimestamp(store.now()).getTime();
  const counts = entriesByDay(store, toTimestamp(new Date(now - (dayCount + 1) * DAY_MS)), utcOffsetMinutes);
  const days = Array.from({ length: dayCount }, (_, index) => {
    const day = toTimestamp(new Date(now + utcOffsetMinutes * 60_000 - (dayCount - 1 - index) * DAY_MS)).slice(0, 10);
    return { day, entries: counts.get(day) ?? 0 };
  });
  return { days, actors: allActors(store).map((id) => ({ id, name: actorName(store, id) })) };
}
