import type { ForgetItem } from '../../../shared/forget.ts';
import { claimForm, plural } from '../../../shared/text.ts';
import { readCardLines } from '../../store/cards.ts';
import { deleteRows, everyRow, type Numbered, overwrite } from '../../store/erasure.ts';
import { type Mark, markForgotten } from '../../store/forgotten.ts';
import { marksOfPassage } from '../../store/passages.ts';
import { changesOf, getProposal } from '../../store/proposals.ts';
import { parseOwn } from '../../store/query.ts';
import type { Row } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { titleOf } from '../titles.ts';
import type { Trace, TraceTest } from './traces.ts';

// Finds what goes in Memdesk's own tables.

export type TracedRecord = Omit<ForgetItem, 'optional' | 'ticked'> & { erase: () => void };

const FORGOTTEN = 'forgotten';

/** Tables whose rows go whole. A person decides on each row of some, is told how many of others, and the rest is bookkeeping. */
export const SWEPT_TABLES: Record<
  string,
  { kind: ForgetItem['kind']; each?: (row: Row) => string; noun?: string } | null
> = {
  desk_questions: { kind: 'question', each: (row) => String(row.question) },
  desk_golden_cases: { kind: 'golden_case', each: (row) => parseOwn<{ query: string }>(String(row.case_json)).query },
  desk_passages: { kind: 'passage', each: (row) => String(row.content) },
  desk_injections: { kind: 'injection', noun: 'logged injection' },
  desk_shadow_log: { kind: 'shadow_log', noun: 'shadow mode record' },
  desk_asks: null,
  desk_grants: null,
  desk_received: null,
  desk_bundle_news: null,
  desk_members: null,
  desk_recall_weights: null,
  desk_renewals: null,
  desk_claims: null,
  desk_sent: null,
  desk_memos: null,
  desk_conclusions: null,
  desk_peer_marks: null,
  desk_distinct_peers: null,
  desk_imported_cards: null,
  desk_fact_notes: null,
  desk_windows: null,
  desk_summary_observers: null,
  desk_message_aliases: null,
};

function reasonOf(traces: Trace[]): 'copy' | 'mention' | null {
  return traces.includes('copy') ? 'copy' : (traces.find(Boolean) ?? null);
}

function tracedRows(store: Store, table: string, trace: TraceTest): Numbered[] {
  const rows: Numbered[] = [];
  for (const row of everyRow(store, table)) if (trace(row)) rows.push(row);
  return rows;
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
  const claims = table_name === 'facts' ? [String(row.content)] : readCardLines(String(row.content_json)).items;
  return claims
    .filter((claim) => trace(claim))
    .map((claim) => ['claim', String(row.subject_peer_id), claimForm(claim)]);
}

function historyRecords(store: Store, trace: TraceTest): TracedRecord[] {
  const editsByEntry = groupedBy('history_id', tracedRows(store, 'desk_edits', trace));
  return [...everyRow(store, 'desk_history')].flatMap((entry) => {
    const edits = editsByEntry.get(entry.id) ?? [];
    const changes = parseOwn<unknown[]>(String(entry.changes_json));
    const { changes_json: _changes, ...heading } = entry;
    const reason = reasonOf([heading, ...changes, ...edits].map(trace));
    if (!reason) return [];
    const erase = (): void => {
      const left = changes.filter((change) => !trace(change));
      const peers = parseOwn<string[]>(String(entry.peers_json)).filter((id) => !trace(id));
      const title = 'A change that has been partly forgotten';
      const blanks = { title, reason: null, notes_json: '[]', actor: FORGOTTEN, author: FORGOTTEN, via: FORGOTTEN };
      markForgotten(
        store,
        edits.flatMap((edit) => marksOf(edit, trace)),
      );
      deleteRows(store, 'desk_edits', edits);
      overwrite(store, 'desk_history', entry, {
        ...blanked(entry, blanks, trace),
        // A title may hold part of a name, cut short where no search would know it.
        ...((edits.length > 0 || left.length < changes.length) && { title, reason: null, notes_json: '[]' }),
        ...(edits.length > 0 && { erased: 1 }),
        changes_json: JSON.stringify(left),
        peers_json: JSON.stringify(peers),
      });
    };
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

function proposalRecords(store: Store, trace: TraceTest): TracedRecord[] {
  const changesByProposal = groupedBy('proposal_id', tracedRows(store, 'desk_changes', trace));
  const asks = groupedBy('proposal_id', [...everyRow(store, 'desk_asks')]);
  return [...everyRow(store, 'desk_proposals')].flatMap((proposal) => {
    const id = String(proposal.id);
    const changes = changesByProposal.get(id) ?? [];
    const reason = reasonOf([proposal, ...changes].map(trace));
    if (!reason) return [];
    const erase = (): void => {
      deleteRows(store, 'desk_changes', changes);
      deleteRows(
        store,
        'desk_asks',
        asks.get(id)?.filter((ask) => changes.some(({ position }) => position === ask.position)) ?? [],
      );
      const left = changesOf(store, id).map(({ change }) => change);
      const title = left.length > 0 ? titleOf(store, left) : 'Forgotten';
      const prose = {
        title,
        reason: null,
        decision_reason: null,
        warnings_json: '[]',
        context_json: '[]',
        patch_json: 'null',
      };
      const names = { author: FORGOTTEN, via: FORGOTTEN, window_session_id: null, window_observer_id: null };
      const isEmptied = left.length === 0 && getProposal(store, id)?.status === 'pending';
      overwrite(store, 'desk_proposals', proposal, {
        ...(changes.length > 0 ? prose : blanked(proposal, prose, trace)),
        ...blanked(proposal, names, trace),
        ...(isEmptied && { status: 'obsolete', decided_at: store.now() }),
        revision: Number(proposal.revision) + 1,
      });
    };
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

function sweptRecords(store: Store, trace: TraceTest): TracedRecord[] {
  return Object.entries(SWEPT_TABLES).flatMap(([table, listing]): TracedRecord[] => {
    if (!listing) return [];
    const { kind, each, noun = '' } = listing;
    const rows = tracedRows(store, table, trace);
    const record = (key: unknown, group: Numbered[], text: string, reason: 'copy' | 'mention'): TracedRecord => {
      const erase = (): void => {
        deleteRows(store, table, group);
        if (kind === 'passage') keepOut(store, group, trace);
      };
      return { key: `${kind}:${String(key)}`, kind, reason, count: group.length, text, where: '', erase };
    };
    if (each) return rows.map((row) => record(row.id, [row], each(row), trace(row) ?? 'mention'));
    return rows.length > 0 ? [record('all', rows, plural(rows.length, noun), 'copy')] : [];
  });
}

/** It only reads. */
export function findRecords(store: Store, trace: TraceTest): TracedRecord[] {
  return [proposalRecords, historyRecords, sweptRecords].flatMap((find) => find(store, trace));
}

export function sweepBookkeeping(store: Store, trace: TraceTest): void {
  for (const [table, listing] of Object.entries(SWEPT_TABLES))
    if (!listing) deleteRows(store, table, tracedRows(store, table, trace));
}
