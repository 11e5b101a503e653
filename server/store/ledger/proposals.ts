import type { Change, ReviewedWindow } from '../../../shared/changes/changes.ts';
import type { DecidedChange } from '../../../shared/schemas/history.ts';
import type { Page, PageQuery } from '../../../shared/schemas/paging.ts';
import type { ContextEffect, Decision, ProposalStatus, ProposalSummary } from '../../../shared/schemas/proposals.ts';
import { cached } from '../cached.ts';
import { ANY_OF, listPage, mapPage, parseOwn } from '../query.ts';
import type { Store } from '../store.ts';
import { deleteCheckResults } from './check-results.ts';

export type StoredProposal = Omit<
  ProposalSummary,
  'stale' | 'author_name' | 'undone' | 'change_count' | 'accepted_count' | 'write_count' | 'flag_count' | 'flag_keys'
>;

/** The parts of a proposal that a list does not need. */
export interface Attachments {
  window: ReviewedWindow | null;
  warnings: string[];
  question_ids: string[];
  /** The effect on the prompt, as it was at approval. */
  context: ContextEffect[];
}

export interface StoredChange extends DecidedChange {
  position: number;
  alternatives: string[];
}

export type NewProposal = Pick<StoredProposal, 'type' | 'title' | 'author' | 'via' | 'reason'> &
  Omit<Attachments, 'context'> & { changes: Change[]; patch: unknown };

const COLUMNS =
  'id, type, title, status, revision, author, via, reason, created_at, decided_at, decision_reason, history_id';

/** A proposal with no changes is stored already closed, as the receipt for a patch that had nothing to add. */
export function insertProposal(store: Store, { changes, window, ...proposal }: NewProposal): string {
  const { lastInsertRowid } = store.run(
    `INSERT INTO desk_proposals (status, type, title, author, via, reason, created_at, decided_at,
       window_session_id, window_observer_id, window_from, window_to, warnings_json, question_ids_json, patch_json)
     VALUES (@status, @type, @title, @author, @via, @reason, @now, iif(@status = 'pending', NULL, @now),
       @session, @observer, @from, @to, @warnings, @question_ids, @patch)`,
    {
      ...proposal,
      status: changes.length > 0 ? 'pending' : 'obsolete',
      now: store.now(),
      session: window?.session_id ?? null,
      observer: window?.observer_peer_id ?? null,
      from: window?.from_message_id ?? null,
      to: window?.to_message_id ?? null,
      warnings: JSON.stringify(proposal.warnings),
      question_ids: JSON.stringify(proposal.question_ids),
      patch: JSON.stringify(proposal.patch ?? null),
    },
  );
  const id = `p${lastInsertRowid}`;
  for (const [index, change] of changes.entries()) {
    store.run(
      'INSERT INTO desk_changes (proposal_id, position, change_json) VALUES (?, ?, ?)',
      id,
      index + 1,
      JSON.stringify(change),
    );
  }
  return id;
}

export function getProposal(store: Store, id: string): StoredProposal | undefined {
  return store.get<StoredProposal>(`SELECT ${COLUMNS} FROM desk_proposals WHERE id = ?`, id);
}

export function attachmentsOf(store: Store, id: string): Attachments {
  const [json = '{}'] = store.column<string>(
    `SELECT json_object(
       'window', iif(window_session_id IS NULL, NULL, json_object('session_id', window_session_id,
         'observer_peer_id', window_observer_id, 'from_message_id', window_from, 'to_message_id', window_to)),
       'warnings', json(warnings_json), 'question_ids', json(question_ids_json), 'context', json(context_json))
     FROM desk_proposals WHERE id = ?`,
    id,
  );
  return parseOwn<Attachments>(json);
}

export function patchOf(store: Store, id: string): unknown {
  return parseOwn(store.column<string>('SELECT patch_json FROM desk_proposals WHERE id = ?', id)[0] ?? 'null');
}

export function changesOf(store: Store, proposalId: string): StoredChange[] {
  const rows = store.all<{
    position: number;
    decision: Decision;
    change_json: string;
    proposed_json: string | null;
    alternatives_json: string;
  }>('SELECT * FROM desk_changes WHERE proposal_id = ? ORDER BY position', proposalId);
  return rows.map((row) => ({
    position: row.position,
    decision: row.decision,
    change: parseOwn<Change>(row.change_json),
    proposed: parseOwn<Change | null>(row.proposed_json ?? 'null'),
    alternatives: parseOwn<string[]>(row.alternatives_json),
  }));
}

export function changeAt(store: Store, proposalId: string, position: number): Change | undefined {
  const sql = 'SELECT change_json FROM desk_changes WHERE proposal_id = ? AND position = ?';
  return store.column<string>(sql, proposalId, position).map((json) => parseOwn<Change>(json))[0];
}

/** When each waiting fact that cites no message was proposed, by the id that it will have. */
export const whenUncitedWereProposed = cached('any write', (store): Map<string, string> => {
  const rows = store.all<{ fact_id: string; created_at: string }>(
    `SELECT coalesce(change_json ->> 'new_fact_id', change_json ->> 'fact_id') AS fact_id, created_at
     FROM desk_proposals CROSS JOIN desk_changes ON proposal_id = id
     WHERE status = 'pending' AND instr(change_json, '"evidence_message_ids":[]') AND json_valid(change_json)`,
  );
  return new Map(rows.map(({ fact_id, created_at }) => [fact_id, created_at]));
});

export function saveChange(store: Store, proposalId: string, stored: StoredChange): void {
  store.run(
    `UPDATE desk_changes SET decision = ?, change_json = ?, proposed_json = ?, alternatives_json = ?
     WHERE proposal_id = ? AND position = ?`,
    stored.decision,
    JSON.stringify(stored.change),
    stored.proposed && JSON.stringify(stored.proposed),
    JSON.stringify(stored.alternatives),
    proposalId,
    stored.position,
  );
}

export function raiseRevision(store: Store, id: string): void {
  store.run('UPDATE desk_proposals SET revision = revision + 1 WHERE id = ?', id);
}

export interface Verdict {
  status: ProposalStatus;
  reason?: string | undefined;
  historyId?: string | undefined;
  context?: ContextEffect[];
}

export function setVerdict(store: Store, id: string, verdict: Verdict): void {
  store.run(
    'UPDATE desk_proposals SET status = ?, decided_at = ?, decision_reason = ?, history_id = ?, context_json = ? WHERE id = ?',
    verdict.status,
    verdict.status === 'pending' ? null : store.now(),
    verdict.reason || null,
    verdict.historyId ?? null,
    JSON.stringify(verdict.context ?? []),
    id,
  );
  deleteCheckResults(store, id);
}

/** Oldest first. */
export function pendingProposals(store: Store): StoredProposal[] {
  return store.all<StoredProposal>(`SELECT ${COLUMNS} FROM desk_proposals WHERE status = 'pending' ORDER BY seq`);
}

export function obsoleteSince(store: Store, time: string): StoredProposal[] {
  const sql = `SELECT ${COLUMNS} FROM desk_proposals WHERE status = 'obsolete' AND decided_at >= ? ORDER BY seq`;
  return store.all<StoredProposal>(sql, time);
}

/** Last decided first. Receipts with no changes are listed only when obsolete proposals alone are asked for. */
export function listProposalsIn(store: Store, statuses: ProposalStatus[], page: PageQuery): Page<StoredProposal> {
  const from = `(SELECT ${COLUMNS}, seq, coalesce(decided_at, created_at) AS moved_at FROM desk_proposals)`;
  const where = {
    [`status IN (${ANY_OF})`]: JSON.stringify(statuses),
    'EXISTS (SELECT 1 FROM desk_changes WHERE proposal_id = id)': statuses.length > 1 ? null : undefined,
  };
  const rows = listPage<StoredProposal & { seq: number; moved_at: string }>(
    store,
    { from, where, orderBy: ['moved_at DESC', 'seq DESC'] },
    page,
  );
  return mapPage(rows, ({ seq: _seq, moved_at: _movedAt, ...proposal }) => proposal);
}

export function countChanges(store: Store, proposalId: string): { change_count: number; accepted_count: number } {
  const count = (condition: string): number =>
    store.number(`SELECT count(*) FROM desk_changes WHERE proposal_id = ? AND ${condition}`, proposalId);
  return { change_count: count('TRUE'), accepted_count: count(`decision = 'accept'`) };
}

/** Which of the changes of an applied proposal had nothing to write, by position. */
export function noopPositions(store: Store, historyId: string): number[] {
  const sql = `SELECT key + 1 FROM desk_history, json_each(changes_json) WHERE desk_history.id = ? AND json_extract(value, '$.noop')`;
  return store.column<number>(sql, historyId);
}
