import { sameLines } from '../../../shared/text/text.ts';
import type { Journal, RowWrite } from '../../store/ledger/journal.ts';
import { getRow, type Row } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { readCardLines } from '../../store/tables/cards.ts';
import { mergeLines } from '../ops/cards.ts';

/** Null for a damaged card, whose rewriting would lose what cannot be read. */
function linesIn(row: Row | null): string[] | null {
  if (!row) return [];
  const { items, damaged } = readCardLines(String(row.content_json));
  return damaged ? null : items;
}

/**
 * A card that later work has changed, without the lines that the edit added and with those that it removed.
 * Null if the edit is not of a card, or nothing of it is left to take back.
 */
export function linesWithout(store: Store, { table, key, before, after }: RowWrite): string[] | null {
  const card = table === 'cards' && getRow(store, table, key);
  if (!card) return null;
  const [earlier, written, current] = [before, after, card].map(linesIn);
  if (!earlier || !written || !current) return null;
  const lines = mergeLines(written, current, earlier);
  return sameLines(lines, current) ? null : lines;
}

/** Takes back the edit's own lines of a card, and says whether there were any. */
export function revertLines(journal: Journal, edit: RowWrite): boolean {
  const lines = linesWithout(journal.store, edit);
  if (lines)
    journal.update('cards', edit.key, { content_json: JSON.stringify(lines), updated_at: journal.store.now() });
  return lines !== null;
}
