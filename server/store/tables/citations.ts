import type { Fact } from '../../../shared/schemas/rows.ts';
import { ANY_OF, whereClause } from '../query.ts';
import type { Store } from '../store.ts';
import { type FactRow, toFact } from './facts.ts';

/** The facts that cite any of these messages, oldest first. */
export function factsCiting(store: Store, messageIds: readonly number[]): Fact[] {
  const mayCite = `id IN (SELECT fact_id FROM desk_changed UNION ALL
    SELECT fact_id FROM desk_fact_evidence JOIN desk_fact_docs USING (doc) WHERE message_id IN (${ANY_OF}))`;
  const ids = JSON.stringify(messageIds);
  const where = whereClause({
    [mayCite]: store.format > 0 ? ids : undefined,
    [`evidence_json != '[]' AND EXISTS (
        SELECT 1 FROM json_each(iif(json_valid(evidence_json), evidence_json, '[]')) AS cited WHERE cited.value IN (${ANY_OF}))`]:
      ids,
  });
  return store
    .all<FactRow>(`SELECT * FROM facts WHERE ${where.sql} ORDER BY created_at, rowid`, ...where.values)
    .map(toFact);
}

/** Every message that some fact cites. */
export function citedMessageIds(store: Store): number[] {
  return store.column<number>(
    `SELECT DISTINCT cited.value FROM facts, json_each(iif(json_valid(evidence_json), evidence_json, '[]')) AS cited`,
  );
}
