import type { Op } from '../../shared/changes.ts';
import type { Pair } from '../../shared/rows.ts';
import { type Conditions, parseOwn, whereClause } from './query.ts';
import type { Store } from './store.ts';

/** What a change asks for, without the parts that differ between two tries at the same thing. */
export interface Ask {
  fingerprint: string;
  op: Op;
  subject_peer_id: string | null;
  observer_peer_id: string | null;
  target: string | null;
  text: string;
  evidence: number[];
}

export type Outcome = 'pending' | 'rejected';

export interface StoredAsk extends Ask {
  proposal_id: string;
  position: number;
  outcome: Outcome;
  /** Why the person rejected its proposal. */
  reason: string | null;
}

export function insertAsk(store: Store, proposalId: string, position: number, ask: Ask): void {
  store.run(
    `INSERT INTO desk_asks (proposal_id, position, fingerprint, op, subject_peer_id, observer_peer_id, target, text, evidence_json)
     VALUES (@proposalId, @position, @fingerprint, @op, @subject_peer_id, @observer_peer_id, @target, @text, @evidence)`,
    { ...ask, proposalId, position, evidence: JSON.stringify(ask.evidence) },
  );
}

/** Newest first. */
function findAsks(store: Store, conditions: Conditions, limit = -1): StoredAsk[] {
  const where = whereClause(conditions);
  const rows = store.all<Omit<StoredAsk, 'evidence'> & { evidence_json: string }>(
    `SELECT desk_asks.*, decision_reason AS reason FROM desk_asks JOIN desk_proposals ON id = proposal_id
     WHERE ${where.sql} ORDER BY desk_asks.rowid DESC LIMIT ?`,
    ...where.values,
    limit,
  );
  return rows.map(({ evidence_json, ...row }) => ({ ...row, evidence: parseOwn<number[]>(evidence_json) }));
}

export function asksLike(store: Store, { fingerprint }: Ask): StoredAsk[] {
  return findAsks(store, { 'fingerprint = ?': fingerprint });
}

export function waitingReplacement(store: Store, factId: string): StoredAsk | undefined {
  return findAsks(store, { [`target = ? AND op = 'replace_fact' AND outcome = 'pending'`]: factId }, 1)[0];
}

export function asksAbout(store: Store, pair: Partial<Pair>, outcome: Outcome, limit: number): StoredAsk[] {
  const conditions = {
    'observer_peer_id IS ?': pair.observer_peer_id ?? null,
    'subject_peer_id = ?': pair.subject_peer_id,
    'outcome = ?': outcome,
  };
  return findAsks(store, conditions, limit);
}

export function setOutcome(store: Store, proposalId: string, outcome: Outcome): void {
  store.run('UPDATE desk_asks SET outcome = ? WHERE proposal_id = ?', outcome, proposalId);
}

export function deleteAsks(store: Store, proposalId: string, fingerprint?: string): void {
  const where = whereClause({ 'proposal_id = ?': proposalId, 'fingerprint = ?': fingerprint });
  store.run(`DELETE FROM desk_asks WHERE ${where.sql}`, ...where.values);
}

/** Moves whenever the set of rejected asks does. */
export function rejectionStamp(store: Store): string {
  return store.untilAnyWrite('rejection stamp', () =>
    String(store.column(`SELECT count(*) || ':' || total(rowid) FROM desk_asks WHERE outcome = 'rejected'`)),
  );
}

export function citeInAsks(store: Store, proposalId: string, messageId: number): void {
  store.run('UPDATE desk_asks SET evidence_json = ? WHERE proposal_id = ?', JSON.stringify([messageId]), proposalId);
}
