import { inBatches, type Steps } from '../../store/connection/slices.ts';
import {
  deleteLateRows,
  deleteRows,
  everyRow,
  overwrite,
  renameSession,
  setEvidence,
} from '../../store/ledger/erasure.ts';
import { markForgotten } from '../../store/ledger/forgotten.ts';
import { isStillAloneWith } from '../../store/ledger/provenance.ts';
import { getRow } from '../../store/rows.ts';
import type { Store } from '../../store/store.ts';
import { readCardLines } from '../../store/tables/cards.ts';
import { type FactRow, toFact } from '../../store/tables/facts.ts';
import type { Cut } from './memory.ts';
import type { Target } from './target.ts';

/** A row goes before the rows that it refers to. */
const ORDER: Cut['table'][] = ['summaries', 'cards', 'facts', 'messages', 'sessions', 'peer_aliases', 'peers'];

export function idsGoing(cuts: Cut[], table: Cut['table']): Set<unknown> {
  return new Set(cuts.flatMap((cut) => (cut.table === table && !cut.instead ? (cut.id ?? []) : [])));
}

function* amend(store: Store, { table, row, instead, marks }: Cut): Steps {
  if (!instead) return;
  markForgotten(store, marks);
  if ('values' in instead) overwrite(store, table, row, () => instead.values);
  else if ('sessionId' in instead) yield* renameSession(store, String(row.id), instead.sessionId);
  else
    overwrite(store, table, row, ({ content_json }) => ({
      content_json: JSON.stringify(
        readCardLines(String(content_json)).items.filter((line) => line !== instead.withoutLine),
      ),
    }));
  yield;
}

/** Returns how many messages went besides, which the peer or the session had gained since it was read. */
export function* makeCuts(store: Store, { peerId }: Target, cuts: Cut[]): Generator<void, number, void> {
  for (const cut of cuts) yield* amend(store, cut);
  let late = 0;
  for (const table of ORDER) {
    // A conversation that someone else has joined meanwhile is theirs too.
    const goes = ({ id }: Cut): boolean =>
      table !== 'sessions' || peerId === undefined || isStillAloneWith(store, peerId, String(id));
    const erase = (batch: Cut[]): void => {
      const going = batch.filter(goes);
      if (table === 'sessions' || table === 'peers')
        for (const { id } of going) late += deleteLateRows(store, table, String(id));
      deleteRows(
        store,
        table,
        going.map(({ row }) => row),
      );
      markForgotten(
        store,
        going.flatMap(({ marks }) => marks),
      );
    };
    yield* inBatches(
      cuts.filter((cut) => cut.table === table && !cut.instead),
      erase,
      ({ text = '' }) => text.length,
    );
  }
  return late;
}

/** Finds the facts that stay and cite a message that goes. Its steps take those citations out. */
export function planCitations(store: Store, cuts: Cut[]): Steps {
  const [messageIds, factIds] = [idsGoing(cuts, 'messages'), idsGoing(cuts, 'facts')];
  const citing: string[] = [];
  for (const row of messageIds.size > 0 ? everyRow<FactRow>(store, 'facts') : [])
    if (!factIds.has(row.id) && toFact(row).evidence_message_ids.some((id) => messageIds.has(id))) citing.push(row.id);
  return inBatches(citing, (batch) => {
    for (const row of batch.flatMap((id) => (getRow(store, 'facts', [id]) as FactRow | undefined) ?? [])) {
      const left = toFact(row).evidence_message_ids.filter((id) => !messageIds.has(id));
      setEvidence(store, row.id, row.evidence_json, left);
    }
  });
}
