import { endOf } from '../../../shared/dates.ts';
import type { Conflict } from '../../../shared/schemas/errors.ts';
import { quoted } from '../../../shared/text/text.ts';
import { parseTimestamp } from '../../../shared/time.ts';
import type { StoredEntry } from '../../store/ledger/history.ts';
import { factBefore, isRepointing, isTeamReplaced, type RowWrite } from '../../store/ledger/journal.ts';
import { type Address, dependantsOf, parentsOf } from '../../store/ledger/references.ts';
import { getRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { getFact } from '../../store/tables/facts.ts';
import { nameOf, peerExists, resolvePeer } from '../../store/tables/peers.ts';
import { validityOf, zoneOf } from '../../store/tables/validity.ts';
import { endsBefore } from '../ops/dating.ts';
import { describeEdit, VALIDITY_TABLES } from './diff.ts';
import { CONTAINERS } from './revert.ts';
import { linesWithout } from './revert-lines.ts';
import { laterTwins } from './twins.ts';

// Why one edit of an entry cannot be taken back, in a person's terms.

function describe(store: Store, edit: RowWrite): ReturnType<typeof describeEdit> {
  return describeEdit(store, edit, (peerId) => nameOf(store, peerId));
}

function conflictOver(store: Store, edit: RowWrite, cause: string, now: string[] = []): Conflict {
  const { label = 'A row was written', before = [], after = [] } = describe(store, edit) ?? {};
  return { message: `${label}, and ${cause}.`, was: before.length > 0 ? before : after, now };
}

/** Says whose date or pin it is. Only for a refusal: a note stays in history, where a forget would not find the words. */
export function namingFact({ table }: RowWrite, conflict: Conflict): Conflict {
  const [content] = conflict.was;
  if (!VALIDITY_TABLES.includes(table) || content === undefined) return conflict;
  return { ...conflict, message: conflict.message.replace('a fact', () => quoted(content)) };
}

/** Later work has changed the row itself. */
export function movedConflict(store: Store, edit: RowWrite): Conflict {
  const current = getRow(store, edit.table, edit.key) ?? null;
  const since = isRepointing(edit) ? null : describe(store, { ...edit, before: edit.after, after: current });
  if (!since) return conflictOver(store, edit, 'what it refers to has changed since');
  const by_line = linesWithout(store, edit);
  return { message: `${since.label} since.`, was: since.before, now: since.after, ...(by_line && { by_line }) };
}

/** A test for edits whose row looks untouched, but has come to mean something else. */
export function identityTest(store: Store, entry: StoredEntry): (edit: RowWrite) => Conflict | null {
  const replaced = new Map<string, boolean>();
  const isReplaced = ({ table, key }: Address): boolean => {
    const share = String(key[0]);
    if (table !== 'desk_teams') return false;
    if (!replaced.has(share)) replaced.set(share, isTeamReplaced(store, share, entry.id));
    return replaced.get(share) === true;
  };
  return (edit) => {
    if (isRepointing(edit) || CONTAINERS.includes(edit.table)) return null;
    const named = [edit.before, edit.after].flatMap((row) => (row ? parentsOf(store, edit.table, row) : []));
    const team = [edit, ...named].find(isReplaced);
    if (team) return conflictOver(store, edit, `${team.key[0]} is a new one of that name`);

    // A merge takes a share, a membership or a card over under another key, where it lives on.
    if (edit.before || getRow(store, edit.table, edit.key)) return null;
    const peerIds = named.flatMap(({ table, key }) => (table === 'peers' ? String(key[0]) : []));
    const merged = peerIds.find((id) => !peerExists(store, id) && resolvePeer(store, id));
    const heir = merged && resolvePeer(store, merged)?.display_name;
    return merged ? conflictOver(store, edit, `${quoted(merged)} has been merged into ${heir} since`) : null;
  };
}

/** Why a fact cannot have a date back: its other date is in the way, or it has been put away at the end that goes. */
function datingCause(store: Store, entry: StoredEntry, { table, key, after }: RowWrite): string | null {
  const fact = table === 'desk_fact_dates' && getFact(store, String(key[0]));
  if (!fact) return null;
  const { valid_from, valid_until } = validityOf(store, fact.id);
  if (endsBefore(store, valid_until, valid_from))
    return 'its other date has changed since, so it would end before its start';
  if (after?.side !== 'valid_until' || fact.status !== 'superseded') return null;
  const [zone, lastChange] = [zoneOf(store), parseTimestamp(String(fact.updated_at)).getTime()];
  const hadEnded = (end: unknown): boolean => typeof end === 'string' && endOf(zone, end) <= lastChange;
  const ranOut =
    hadEnded(after.date) && !hadEnded(valid_until) && factBefore(store, fact.id, entry.id)?.status === 'active';
  return ranOut ? 'the fact has been superseded since' : null;
}

/** What is wrong with a row as the whole undo has left it: others need it, it needs one that has gone, or it has a twin. */
export function outcomeConflict(store: Store, entry: StoredEntry, edit: RowWrite): Conflict | null {
  const row = getRow(store, edit.table, edit.key);
  if (!row) {
    const needing = [...dependantsOf(store, edit)].flatMap(
      ({ table, key, row: after }) =>
        describe(store, { table, key, before: null, after })?.after ?? ['A bundle has it'],
    );
    if (needing.length > 0) {
      const conflict = conflictOver(store, edit, 'later work depends on it');
      return { ...conflict, now: [...new Set([...conflict.was, ...needing])] };
    }
    // Without its date a fact may hold again.
    if (edit.table !== 'desk_fact_dates') return null;
  }
  const misdated = datingCause(store, entry, edit);
  if (misdated) return conflictOver(store, edit, misdated, describe(store, edit)?.after);
  const gone = parentsOf(store, edit.table, row ?? {}).find(({ table, key }) => !getRow(store, table, key));
  if (gone) {
    const [id, agentId] = gone.key.map(String);
    const cause = agentId
      ? `${nameOf(store, agentId)} has left ${id}`
      : `${quoted(id ?? '')} is no longer in the store`;
    return conflictOver(store, edit, cause);
  }
  const twins = laterTwins(store, entry, edit);
  return twins.length > 0 ? conflictOver(store, edit, 'another has taken its place since', twins) : null;
}
