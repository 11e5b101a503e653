import type { Change, Op } from '../../../shared/changes/changes.ts';
import type { Decision } from '../../../shared/schemas/proposals.ts';
import { cached } from '../cached.ts';
import { ANY_OF, type Conditions, parseOwn, whereClause } from '../query.ts';
import type { Store } from '../store.ts';

/** Whose memory an ask is about. A summary has no subject, and an alias has neither. */
export interface AskScope {
  subject_peer_id: string | null;
  observer_peer_id: string | null;
}

/** What a change asks for, without the parts that differ between two tries at the same thing. */
export interface Ask extends AskScope {
  op: Op;
  target: string | null;
  text: string;
  evidence: number[];
}

export type Outcome = 'pending' | 'rejected';

export interface StoredAsk extends Ask {
  id: number;
  proposal_id: string;
  position: number;
  outcome: Outcome;
  /** Why the person rejected its proposal. */
  reason: string | null;
  decided_at: string | null;
  /** The change as its author wrote it, and as it was applied if it was. Parsed when asked for, since few are. */
  changes(): { asked: Change; applied: Change | null };
}

type AskRow = Omit<StoredAsk, 'evidence' | 'changes'> & {
  evidence_json: string;
  change_json: string;
  proposed_json: string | null;
  decision: Decision;
  history_id: string | null;
};

export function insertAsk(store: Store, proposalId: string, position: number, ask: Ask, fingerprint: string): void {
  store.run(
    `INSERT INTO desk_asks (proposal_id, position, fingerprint, op, subject_peer_id, observer_peer_id, target, text, evidence_json)
     VALUES (@proposalId, @position, @fingerprint, @op, @subject_peer_id, @observer_peer_id, @target, @text, @evidence)`,
    { ...ask, proposalId, position, fingerprint, evidence: JSON.stringify(ask.evidence) },
  );
}

/** Newest first. */
function findAsks(store: Store, conditions: Conditions, limit = -1): StoredAsk[] {
  const where = whereClause(conditions);
  const rows = store.all<AskRow>(
    `SELECT desk_asks.rowid AS id, proposal_id, position, outcome, op, subject_peer_id, observer_peer_id, target, text,
       evidence_json, decision_reason AS reason, decided_at, history_id, decision, change_json, proposed_json
     FROM desk_asks JOIN desk_proposals ON desk_proposals.id = proposal_id JOIN desk_changes USING (proposal_id, position)
     WHERE ${where.sql} ORDER BY desk_asks.rowid DESC LIMIT ?`,
    ...where.values,
    limit,
  );
  return rows.map(({ evidence_json, change_json, proposed_json, decision, history_id, ...row }) => ({
    ...row,
    evidence: parseOwn<number[]>(evidence_json),
    changes: () => ({
      asked: parseOwn<Change>(proposed_json ?? change_json),
      applied: history_id !== null && decision === 'accept' ? parseOwn<Change>(change_json) : null,
    }),
  }));
}

export function askScopes(store: Store): AskScope[] {
  return store.all<AskScope>('SELECT DISTINCT observer_peer_id, subject_peer_id FROM desk_asks');
}

export function asksAbout(
  store: Store,
  { observer_peer_id, subject_peer_id }: AskScope,
  outcome: Outcome,
): StoredAsk[] {
  return findAsks(store, {
    'observer_peer_id IS ?': observer_peer_id,
    'subject_peer_id IS ?': subject_peer_id,
    'outcome = ?': outcome,
  });
}

export function asksOf(store: Store, proposalId: string): StoredAsk[] {
  return findAsks(store, { 'proposal_id = ?': proposalId });
}

/** What was turned down of the observer's reflections, whoever it was about. */
export function rejectedReflections(store: Store, observerId: string): StoredAsk[] {
  return findAsks(store, { [`observer_peer_id = ? AND outcome = 'rejected' AND type = 'reflection'`]: observerId });
}

export function waitingReplacement(store: Store, factId: string): StoredAsk | undefined {
  return findAsks(store, { [`target = ? AND op = 'replace_fact' AND outcome = 'pending'`]: factId }, 1)[0];
}

/** Whether any proposal has asked to change the fact, and waits or was turned down. */
export function isAskedAbout(store: Store, factId: string): boolean {
  return store.number('SELECT 1 FROM desk_asks WHERE target = ?', factId) > 0;
}

export function setAskText(store: Store, id: number, text: string): void {
  store.run('UPDATE desk_asks SET text = ? WHERE rowid = ?', text, id);
}

export function setOutcome(store: Store, proposalId: string, outcome: Outcome): void {
  store.run('UPDATE desk_asks SET outcome = ? WHERE proposal_id = ?', outcome, proposalId);
}

/** All of a proposal's asks, or only those named. */
export function deleteAsks(store: Store, proposalId: string, ids?: number[]): void {
  const where = whereClause({ 'proposal_id = ?': proposalId, [`rowid IN (${ANY_OF})`]: ids && JSON.stringify(ids) });
  store.run(`DELETE FROM desk_asks WHERE ${where.sql}`, ...where.values);
}

/** Moves whenever the set of rejected asks does. Row ids come round again, but reopening raises a revision. */
export const rejectionStamp = cached('any write', (store): string => {
  const sql = `SELECT count(*) || ':' || total(rowid) || ':' || (SELECT total(revision) FROM desk_proposals WHERE status = 'rejected')
     FROM desk_asks WHERE outcome = 'rejected'`;
  return String(store.column(sql));
});

export function citeInAsks(store: Store, proposalId: string, messageId: number): void {
  store.run('UPDATE desk_asks SET evidence_json = ? WHERE proposal_id = ?', JSON.stringify([messageId]), proposalId);
}
