import type { Pair } from '../../../shared/schemas/rows.ts';
import { whereClause } from '../query.ts';
import type { Store } from '../store.ts';
import { factConditions } from '../tables/facts.ts';
import { heldNow } from '../tables/validity.ts';

// An agent rereads a pair's facts in rounds, a few packets a night.

/** The pair's live facts that it has not been given in this round, oldest first. */
export function factsLeftInRound(store: Store, pair: Pair): string[] {
  const { sql, values } = whereClause(factConditions({ ...pair, unendedAt: heldNow(store) }));
  return store.column<string>(
    `SELECT id FROM facts WHERE ${sql} AND status IN ('active', 'candidate')
       AND id NOT IN (SELECT fact_id FROM desk_rounds) ORDER BY created_at, rowid`,
    ...values,
  );
}

export function markReread(store: Store, factIds: readonly string[]): void {
  store.run('INSERT OR IGNORE INTO desk_rounds SELECT value FROM json_each(?)', JSON.stringify(factIds));
}

/** It also drops the marks of facts that have gone. */
export function startRound(store: Store, pair: Pair): void {
  store.run(
    `DELETE FROM desk_rounds WHERE NOT EXISTS (SELECT 1 FROM facts WHERE id = fact_id AND
       NOT (subject_peer_id = @subject_peer_id AND observer_peer_id = @observer_peer_id))`,
    pair,
  );
}
