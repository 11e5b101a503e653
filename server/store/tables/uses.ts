import type { Use } from '../../../shared/schemas/validity.ts';
import type { Store } from '../store.ts';

export const USE_COUNT = 'coalesce((SELECT use_count FROM desk_fact_uses WHERE fact_id = facts.id), 0)';
export const LAST_USED_AT = `coalesce((SELECT last_used_at FROM desk_fact_uses WHERE fact_id = facts.id), '')`;

export function usesOf(store: Store, factId: string): Use {
  const sql = 'SELECT use_count, last_used_at FROM desk_fact_uses WHERE fact_id = ?';
  return store.get<Use>(sql, factId) ?? { use_count: 0, last_used_at: null };
}

/** One use for each time that an id is listed. A fact that has been forgotten since gets no row. */
export function countUses(store: Store, factIds: readonly string[]): void {
  if (factIds.length === 0) return;
  store.run(
    `INSERT INTO desk_fact_uses SELECT value, count(*), @now FROM json_each(@ids)
     WHERE value IN (SELECT id FROM facts) GROUP BY value
     ON CONFLICT DO UPDATE SET use_count = use_count + excluded.use_count, last_used_at = @now`,
    { ids: JSON.stringify(factIds), now: store.now() },
  );
}

/** When a search last found an episodic note, which fades from then. */
export function renewedAt(store: Store, factId: string): string | undefined {
  return store.column<string>('SELECT renewed_at FROM desk_renewals WHERE fact_id = ?', factId)[0];
}

export function renew(store: Store, factId: string): void {
  store.run(
    'INSERT INTO desk_renewals VALUES (?, ?) ON CONFLICT DO UPDATE SET renewed_at = excluded.renewed_at',
    factId,
    store.now(),
  );
}
