import { parseStored } from '../../shared/text/parse-stored.ts';
import { plural } from '../../shared/text/text.ts';
import { indexFacts } from '../recall/search/indexer.ts';
import { type DamagedCell, damagedJson } from '../store/data-tables.ts';
import type { Journal } from '../store/ledger/journal.ts';
import type { Table } from '../store/rows.ts';
import { danglingEvidence } from '../store/safekeeping/health.ts';
import type { Store } from '../store/store.ts';
import { readCardLines } from '../store/tables/cards.ts';
import { getFacts } from '../store/tables/facts.ts';
import { damagedDates } from '../store/tables/validity.ts';
import { OPERATOR } from './draft.ts';
import { record } from './record.ts';

// The repairs of `memdesk doctor --fix` that change memory. Each is a history entry, so it can be undone.

function mend(store: Store, title: string, write: (journal: Journal) => void): void {
  write(record(store, { kind: 'edit', title, ...OPERATOR }));
  indexFacts(store);
}

export function dropDanglingEvidence(store: Store): void {
  store.write(() => {
    const dangling = danglingEvidence(store);
    const missing = new Set(dangling.map(({ message_id }) => message_id));
    const facts = getFacts(
      store,
      dangling.map(({ fact_id }) => fact_id),
    );
    if (facts.length === 0) return;
    mend(store, `Removed missing evidence from ${plural(facts.length, 'fact')}`, (journal) => {
      for (const { id, evidence_message_ids } of facts) {
        const kept = evidence_message_ids.filter((messageId) => !missing.has(messageId));
        journal.update('facts', [id], { evidence_json: JSON.stringify(kept) });
      }
    });
  });
}

export function dropDamagedDates(store: Store): void {
  store.write(() => {
    const damaged = damagedDates(store);
    if (damaged.length === 0) return;
    mend(store, `Removed ${plural(damaged.length, 'damaged date')}`, (journal) => {
      for (const { fact_id, side } of damaged) journal.remove('desk_fact_dates', [fact_id, side]);
    });
  });
}

/** Sound JSON with all that could be read of the cell, or `undefined` if only a person can say what it should be. */
export function salvage({ table, column, text }: DamagedCell): [Table, unknown] | undefined {
  const value = parseStored(text);
  if (table === 'facts' && column === 'evidence_json')
    return [table, Array.isArray(value) ? value.filter((id) => Number.isInteger(id)) : []];
  if (table === 'cards' && Array.isArray(value)) return [table, readCardLines(text).items];
  if (table === 'peers' || table === 'sessions' || table === 'messages') return [table, { damaged_metadata: text }];
  return undefined;
}

export function mendJson(store: Store): void {
  store.write(() => {
    const mends = damagedJson(store).flatMap((cell) => {
      const salvaged = salvage(cell);
      return salvaged ? [{ cell, salvaged }] : [];
    });
    if (mends.length === 0) return;
    mend(store, `Repaired damaged JSON in ${plural(mends.length, 'row')}`, (journal) => {
      for (const { cell, salvaged } of mends) {
        const [table, value] = salvaged;
        journal.update(table, cell.key, { [cell.column]: JSON.stringify(value) });
      }
    });
  });
}
