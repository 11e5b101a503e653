import { readCardLines } from '../../store/cards.ts';
import { deleteRows, everyRow, overwrite, renameSession, setEvidence } from '../../store/erasure.ts';
import { type FactRow, toFact } from '../../store/facts.ts';
import { markForgotten } from '../../store/forgotten.ts';
import type { Store } from '../../store/store.ts';
import type { Cut } from './memory.ts';

/** A row goes before the rows that it refers to. */
const ORDER: Cut['table'][] = ['summaries', 'cards', 'facts', 'messages', 'sessions', 'peer_aliases', 'peers'];

export function makeCuts(store: Store, cuts: Cut[]): void {
  const cardLines = new Map<number, string[]>();
  for (const { table, row, instead } of cuts) {
    if (!instead) continue;
    if ('values' in instead) overwrite(store, table, row, instead.values);
    else if ('sessionId' in instead) renameSession(store, String(row.id), instead.sessionId);
    else {
      const lines = cardLines.get(row.row_number) ?? readCardLines(String(row.content_json)).items;
      const left = lines.filter((line) => line !== instead.withoutLine);
      cardLines.set(row.row_number, left);
      overwrite(store, table, row, { content_json: JSON.stringify(left) });
    }
  }
  const gone = (table: Cut['table']): Cut[] => cuts.filter((cut) => cut.table === table && !cut.instead);
  for (const table of ORDER)
    deleteRows(
      store,
      table,
      gone(table).map(({ row }) => row),
    );
  dropCitations(store, new Set(gone('messages').map(({ id }) => id)));
  markForgotten(
    store,
    cuts.flatMap(({ marks }) => marks),
  );
}

function dropCitations(store: Store, messageIds: Set<unknown>): void {
  for (const row of messageIds.size > 0 ? [...everyRow<FactRow>(store, 'facts')] : []) {
    const cited = toFact(row).evidence_message_ids;
    const left = cited.filter((id) => !messageIds.has(id));
    if (left.length < cited.length) setEvidence(store, row.id, row.evidence_json, left);
  }
}
