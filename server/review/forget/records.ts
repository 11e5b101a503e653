import type { ForgetItem } from '../../../shared/schemas/forget.ts';
import type { DecidedChange } from '../../../shared/schemas/history.ts';
import { plural, statementForm } from '../../../shared/text/text.ts';
import { inBatches, type Steps } from '../../store/connection/slices.ts';
import { marksOfPassage } from '../../store/indexes/passages.ts';
import { deleteRows, everyRow, type Numbered, overwrite, rowsWhere } from '../../store/ledger/erasure.ts';
import { type Mark, markForgotten } from '../../store/ledger/forgotten.ts';
import { changesOf, getProposal } from '../../store/ledger/proposals.ts';
import { parseOwn } from '../../store/query.ts';
import type { Key, Row } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { readCardLines } from '../../store/tables/cards.ts';
import { factState } from '../../store/tables/facts.ts';
import { titleOf } from '../titles.ts';
import { changesOtherLines, editsOtherLines, trimCardChange } from './card-changes.ts';
import type { Cut } from './memory.ts';
import type { Target } from './target.ts';
import type { Trace, TraceTest } from './traces.ts';
import { turnTest } from './turns.ts';

// Finds what goes in Memdesk's own tables.

export type TracedRecord = Omit<ForgetItem, 'optional' | 'ticked'> & { erase: () => Steps };

/** What goes from memory, and the test of whether a record holds any of it. */
export interface Erasure {
  target: Target;
  cuts: Cut[];
  trace: TraceTest;
}

const FORGOTTEN = 'forgotten';
const DATING_TABLES = ['desk_fact_dates', 'desk_pins', 'desk_received_validity'];

/** Tables whose rows go whole. A person decides on each row of some, and is told how many go from the logs of turns. */
export const SWEPT_TABLES: Record<string, { kind: ForgetItem['kind']; each?: (row: Row) => string; noun?: string }> = {
  desk_questions: { kind: 'question', each: (row) => String(row.question) },
  desk_golden_cases: { kind: 'golden_case', each: (row) => parseOwn<{ query: string }>(String(row.case_json)).query },
  desk_passages: { kind: 'passage', each: (row) => String(row.content) },
  desk_injections: { kind: 'injection', noun: 'logged injection' },
  desk_shadow_log: { kind: 'shadow_log', noun: 'shadow mode record' },
};

function reasonOf(traces: Trace[]): 'copy' | 'mention' | null {
  return traces.includes('copy') ? 'copy' : (traces.find(Boolean) ?? null);
}

function groupedBy(column: string, rows: Numbered[]): Map<unknown, Numbered[]> {
  const groups = new Map<unknown, Numbered[]>();
  for (const row of rows) if (!groups.get(row[column])?.push(row)) groups.set(row[column], [row]);
  return groups;
}

/** The blanks for those columns that hold a trace. */
function blanked(row: Row, blanks: Row, trace: TraceTest): Row {
  return Object.fromEntries(Object.entries(blanks).filter(([column]) => trace({ [column]: row[column] })));
}

/** After an undo only history holds what was imported, and the next import must skip that too. */
function marksOf({ table_name, before_json, after_json }: Row, trace: TraceTest): Mark[] {
  if (table_name !== 'facts' && table_name !== 'cards') return [];
  const row = parseOwn<Row>(String(after_json ?? before_json));
  const statements = table_name === 'facts' ? [String(row.content)] : readCardLines(String(row.content_json)).items;
  return statements
    .filter((statement) => trace(statement))
    .map((statement) => ['claim', String(row.subject_peer_id), statementForm(statement)]);
}

/** Those that hold a trace, and the dates and pins of such facts as only history still has, which name nothing but an id. */
function editsGoing(store: Store, trace: TraceTest): Numbered[] {
  const traced = rowsWhere(store, 'desk_edits', trace);
  const idOf = ({ key_json }: Row): string => String(parseOwn<Key>(String(key_json))[0]);
  const factIds = traced.filter(({ table_name }) => table_name === 'facts').map(idOf);
  const gone = new Set(factIds.filter((id) => !factState(store, id)));
  const isOfGone = (row: Row): boolean =>
    DATING_TABLES.includes(String(row.table_name)) && gone.has(idOf(row)) && !trace(row);
  return gone.size > 0 ? [...traced, ...rowsWhere(store, 'desk_edits', isOfGone)] : traced;
}

function historyRecords(store: Store, { trace }: Erasure): TracedRecord[] {
  const editsByEntry = groupedBy('history_id', editsGoing(store, trace));
  // A person's former names are known only from these entries, so they go last.
  const holdsName = ({ id }: Row): number =>
    Number(
      editsByEntry.get(id)?.some(({ table_name, before_json }) => table_name === 'peers' && before_json !== null) ?? 0,
    );
  const entries = [...everyRow(store, 'desk_history')].sort((a, b) => holdsName(a) - holdsName(b));
  return entries.flatMap((entry) => {
    const edits = editsByEntry.get(entry.id) ?? [];
    const changes = parseOwn<DecidedChange[]>(String(entry.changes_json));
    const { changes_json: _changes, ...heading } = entry;
    const traces = changes.map(trace);
    const reason = reasonOf([trace(heading), ...traces, ...edits.map((edit) => trace(edit) ?? 'mention')]);
    if (!reason) return [];
    const title = 'A change that has been partly forgotten';
    const blanks = { title, reason: null, notes_json: '[]', actor: FORGOTTEN, author: FORGOTTEN, via: FORGOTTEN };
    const without = (json: unknown): string =>
      JSON.stringify(parseOwn<unknown[]>(String(json)).filter((one) => !trace(one)));
    // Worked out before the lock is taken, and again only if the entry has changed since.
    const changesLeft = JSON.stringify(changes.filter((_, index) => !traces[index]));
    const keepsReason =
      edits.every((edit) => editsOtherLines(edit, trace)) &&
      changes.every(
        ({ change, proposed }, index) =>
          !traces[index] || [change, proposed ?? change].every((one) => changesOtherLines(one, trace)),
      );
    function* erase(): Steps {
      overwrite(store, 'desk_history', entry, (now) => ({
        ...blanked(now, blanks, trace),
        // A title may hold part of a name, cut short where no search would know it.
        ...((edits.length > 0 || traces.some(Boolean)) && { title, notes_json: '[]' }),
        ...(!keepsReason && { reason: null }),
        ...(edits.length > 0 && { erased: 1 }),
        changes_json: now.changes_json === entry.changes_json ? changesLeft : without(now.changes_json),
        peers_json: without(now.peers_json),
      }));
      yield;
      const eraseEdits = (batch: Numbered[]): void => {
        markForgotten(
          store,
          batch.flatMap((edit) => marksOf(edit, trace)),
        );
        deleteRows(store, 'desk_edits', batch);
      };
      yield* inBatches(edits, eraseEdits, ({ after_json }) => String(after_json).length);
    }
    const where = `${entry.id}${edits.length > 0 ? ', which can then no longer be undone' : ''}`;
    return [
      {
        key: `history:${entry.id}`,
        kind: 'history' as const,
        reason,
        count: 1,
        text: String(entry.title),
        where,
        erase,
      },
    ];
  });
}

function proposalRecords(store: Store, { trace }: Erasure): TracedRecord[] {
  const changesByProposal = groupedBy('proposal_id', rowsWhere(store, 'desk_changes', trace));
  const asks = groupedBy('proposal_id', [...everyRow(store, 'desk_asks')]);
  return [...everyRow(store, 'desk_proposals')].flatMap((proposal) => {
    const id = String(proposal.id);
    const changes = changesByProposal.get(id) ?? [];
    const trimmed = new Map(changes.map((change) => [change.position, trimCardChange(change, trace)]));
    const asked = (asks.get(id) ?? []).filter((ask) => trimmed.has(ask.position) || trace(ask));
    const reason = reasonOf([proposal, ...changes, ...asked].map(trace));
    const cut = (table: string, rows: Numbered[], part: 'change' | 'ask'): void => {
      deleteRows(
        store,
        table,
        rows.filter(({ position }) => !trimmed.get(position)),
      );
      for (const row of rows) {
        const values = trimmed.get(row.position)?.[part];
        if (values) overwrite(store, table, row, () => values);
      }
    };
    if (!reason) return [];
    // One step, so that nobody approves a proposal that is half cut.
    function* erase(): Steps {
      cut('desk_changes', changes, 'change');
      cut('desk_asks', asked, 'ask');
      const left = changesOf(store, id).map(({ change }) => change);
      const title = left.length > 0 ? titleOf(store, left) : 'Forgotten';
      const prose = {
        title,
        warnings_json: '[]',
        context_json: '[]',
        patch_json: 'null',
      };
      const reasons = { reason: null, decision_reason: null };
      const keepsReasons = [...trimmed.values()].every((one) => one?.isIntact);
      const names = { author: FORGOTTEN, via: FORGOTTEN, window_session_id: null, window_observer_id: null };
      const isEmptied = left.length === 0 && getProposal(store, id)?.status === 'pending';
      overwrite(store, 'desk_proposals', proposal, (now) => ({
        ...(changes.length > 0 ? prose : blanked(now, prose, trace)),
        ...(keepsReasons ? blanked(now, reasons, trace) : reasons),
        ...blanked(now, names, trace),
        ...(isEmptied && { status: 'obsolete', decided_at: store.now() }),
        revision: Number(now.revision) + 1,
      }));
      yield;
    }
    const where = `${id}, ${proposal.status}${changes.length > 0 ? `: ${plural(changes.length, 'change')}` : ''}`;
    return [
      {
        key: `proposal:${id}`,
        kind: 'proposal' as const,
        reason,
        count: 1,
        text: String(proposal.title),
        where,
        erase,
      },
    ];
  });
}

/** The repository still has these passages, and would bring them back. */
function keepOut(store: Store, passages: Row[], trace: TraceTest): void {
  markForgotten(
    store,
    passages.map((row) => marksOfPassage(row)[trace({ content: row.content }) ? 'anywhere' : 'inPlace']),
  );
}

function sweptRecords(store: Store, erasure: Erasure): TracedRecord[] {
  const { trace } = erasure;
  const traceTurn = turnTest(store, erasure);
  return Object.entries(SWEPT_TABLES).flatMap(([table, { kind, each, noun = '' }]): TracedRecord[] => {
    const rows = rowsWhere(store, table, each ? trace : traceTurn);
    const record = (key: unknown, group: Numbered[], text: string, reason: 'copy' | 'mention'): TracedRecord => {
      const erase = (): Steps =>
        inBatches(group, (batch) => {
          deleteRows(store, table, batch);
          if (kind === 'passage') keepOut(store, batch, trace);
        });
      return { key: `${kind}:${String(key)}`, kind, reason, count: group.length, text, where: '', erase };
    };
    if (each) return rows.map((row) => record(row.id, [row], each(row), trace(row) ?? 'mention'));
    return rows.length > 0 ? [record('all', rows, plural(rows.length, noun), 'copy')] : [];
  });
}

/** It only reads. */
export function findRecords(store: Store, erasure: Erasure): TracedRecord[] {
  return [sweptRecords, proposalRecords, historyRecords].flatMap((find) => find(store, erasure));
}
