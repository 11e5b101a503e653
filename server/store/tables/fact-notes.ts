import { parseStored } from '../../../shared/text/parse-stored.ts';
import { isObject } from '../../../shared/text/read-json.ts';
import { cached } from '../cached.ts';
import type { Store } from '../store.ts';

/** For each candidate that came through Memdesk, whether its author gave a confidence. */
export const confidenceStatedByFact = cached('memory changes', (store): Map<string, boolean> => {
  const rows = store.all<{ fact_id: string; confidence_stated: number }>(
    'SELECT fact_id, confidence_stated FROM desk_fact_notes WHERE confidence_stated IS NOT NULL',
  );
  return new Map(rows.map(({ fact_id, confidence_stated }) => [fact_id, Boolean(confidence_stated)]));
});

/** What an importer knew about where the fact came from. */
export function provenanceOf(store: Store, factId: string): Record<string, unknown> | null {
  const [json] = store.column<string | null>('SELECT provenance_json FROM desk_fact_notes WHERE fact_id = ?', factId);
  const provenance = parseStored(json ?? '');
  return isObject(provenance) ? provenance : null;
}
