import { EPISODIC, type Fact, type Pair } from '../../../shared/schemas/rows.ts';
import { cached } from '../cached.ts';
import { ANY_OF } from '../query.ts';
import type { Store } from '../store.ts';
import { USE_COUNT } from '../tables/uses.ts';
import { END, IS_PINNED, START, WAS_ACTIVE } from '../tables/validity.ts';

// Facts by when they were learned.

/** Sorts facts from the oldest. An import's have one time, and keep the order of their file. */
const AGE = `printf('%-19s %s %012d', ${START}, created_at, facts.rowid)`;

export function agesOf(store: Store, factIds: readonly string[]): Map<string, string> {
  const sql = `SELECT id, ${AGE} AS age FROM facts WHERE id IN (${ANY_OF})`;
  return new Map(store.all<{ id: string; age: string }>(sql, JSON.stringify(factIds)).map(({ id, age }) => [id, age]));
}

export type AgedFact = Pair & Pick<Fact, 'id' | 'content' | 'status'> & { age: string; row: number };

/** One part of a pass over the active and candidate facts. */
export function liveFactsAfter(store: Store, row: number, limit: number): AgedFact[] {
  return store.all(
    `SELECT rowid AS row, id, subject_peer_id, observer_peer_id, CAST(content AS TEXT) AS content, status, ${AGE} AS age
     FROM facts WHERE rowid > ? AND +status IN ('active', 'candidate') ORDER BY rowid LIMIT ?`,
    row,
    limit,
  );
}

/** A pair's active facts that no agent was ever told and no search has found, oldest first. */
export function neverUsed(store: Store, pair: Pair, limit: number): Pick<Fact, 'id' | 'created_at'>[] {
  return store.all(
    `SELECT id, created_at FROM facts
     WHERE subject_peer_id = @subject_peer_id AND observer_peer_id = @observer_peer_id AND status = 'active'
       AND ${USE_COUNT} = 0 AND NOT ${IS_PINNED} AND kind != '${EPISODIC}' AND ${END} > @now
     ORDER BY created_at LIMIT @limit`,
    { ...pair, now: store.now(), limit },
  );
}

export interface FactLives {
  /** UTC days. */
  learned: string;
  ended: string | null;
  facts: number;
}

/** How many facts were learned on one day and ended on another. A candidate that never became active is left out. */
export const factLives = cached('memory changes', (store): FactLives[] =>
  store.all(
    `SELECT date(created_at) AS learned, date(iif(status = 'retracted', updated_at, ${END})) AS ended, count(*) AS facts
     FROM facts WHERE learned IS NOT NULL AND (status = 'retracted' OR ${WAS_ACTIVE}) GROUP BY 1, 2`,
  ),
);
