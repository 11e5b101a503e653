import type { Store } from '../store.ts';

/** A fact that an agent concluded during a turn which has not been captured yet. */
export interface Conclusion {
  fact_id: string;
  proposal_id: string | null;
}

/** False if this turn has been stored before. */
export function markTurnSeen(store: Store, turnId: string): boolean {
  return store.run('INSERT INTO desk_turns VALUES (?, ?) ON CONFLICT DO NOTHING', turnId, store.now()).changes > 0;
}

export function wasTurnSeen(store: Store, turnId: string): boolean {
  return store.number('SELECT count(*) FROM desk_turns WHERE id = ?', turnId) > 0;
}

export function pruneTurnIds(store: Store, before: string): void {
  store.run('DELETE FROM desk_turns WHERE stored_at < ?', before);
}

export function noteConclusion(store: Store, sessionId: string, { fact_id, proposal_id }: Conclusion): void {
  store.run('INSERT INTO desk_conclusions VALUES (?, ?, ?)', sessionId, fact_id, proposal_id);
}

export function takeConclusions(store: Store, sessionId: string): Conclusion[] {
  return store.all<Conclusion>(
    'DELETE FROM desk_conclusions WHERE session_id = ? RETURNING fact_id, proposal_id',
    sessionId,
  );
}

/** Gives a fact with no evidence its message, and the record of its insertion too, so that undo sees no later change. */
export function citeMessage(store: Store, factId: string, messageId: number): void {
  const evidence = JSON.stringify([messageId]);
  if (
    store.run(`UPDATE facts SET evidence_json = ? WHERE id = ? AND evidence_json = '[]'`, evidence, factId).changes ===
    0
  )
    return;
  // It was judged with no evidence, so it is due again.
  store.run(`DELETE FROM desk_fact_checks WHERE fact_id = ? AND check_name = 'second_look'`, factId);
  store.run(
    `UPDATE desk_edits SET after_json = json_set(after_json, '$.evidence_json', ?)
     WHERE table_name = 'facts' AND key_json = ? AND before_json IS NULL`,
    evidence,
    JSON.stringify([factId]),
  );
}
