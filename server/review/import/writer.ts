import type { ImportLists, ImportWrites } from '../../../shared/schemas/imports.ts';
import { forgottenTest } from '../../store/ledger/forgotten.ts';
import { deleteEntry, setComplete, setPeers, unfinishedEntry } from '../../store/ledger/history.ts';
import { Journal } from '../../store/ledger/journal.ts';
import type { Store } from '../../store/store.ts';
import { hasImported } from '../../store/tables/imports.ts';
import type { Actor } from '../draft.ts';
import { closeObsolete } from '../proposals/queue.ts';
import { rejectionSieve } from '../proposals/repeats.ts';
import { record } from '../record.ts';
import { forgottenSifters } from './forgotten.ts';
import { IMPORT_TABLES } from './lists.ts';
import { type ImportRun, storedId, writeHeldMessages, writeRow } from './rows.ts';

/** A transaction ends after this long, which with its commit keeps other writers waiting under 200 ms. */
const SLICE_MS = 80;

/** Writes an import's rows beneath one history entry, which is `incomplete` until `finish`. */
export class ImportWriter {
  readonly writes: ImportWrites = {
    peers_upserted: 0,
    aliases_upserted: 0,
    sessions_upserted: 0,
    session_peers_upserted: 0,
    messages_inserted: 0,
    messages_skipped_existing: 0,
    cards_upserted: 0,
    facts_inserted: 0,
    facts_skipped_existing: 0,
    summaries_inserted: 0,
  };
  private readonly run: ImportRun;

  constructor(
    private readonly store: Store,
    { title, skipsKnownStatements = false }: { title: string; skipsKnownStatements?: boolean },
    person: Actor,
    warn: (message: string) => void,
  ) {
    const journal = store.write(() => {
      const unfinished = unfinishedEntry(store, 'import', title);
      return unfinished
        ? new Journal(store, unfinished)
        : record(store, { kind: 'import', title, ...person, incomplete: true });
    });
    this.run = {
      journal,
      writes: this.writes,
      peerIds: new Map(),
      members: new Set(),
      heldMessages: new Map(),
      skipsKnownStatements,
      sifters: null,
      withoutRejected: rejectionSieve(store),
      warn,
    };
  }

  /** Each step is one short transaction. The caller lets other work run in between. */
  *stepsFor(lists: ImportLists): Generator<() => void> {
    const rows = IMPORT_TABLES.flatMap((table) =>
      (lists[table] ?? []).map((row) => () => writeRow(this.run, table, row)),
    );
    let next = 0;
    while (next < rows.length) {
      yield () =>
        this.store.write(() => {
          // Asked for each slice, since something may be forgotten or rejected while a long import runs.
          const isForgotten = forgottenTest(this.store);
          this.run.sifters ??= isForgotten && forgottenSifters(this.store, isForgotten, (id) => storedId(this.run, id));
          this.run.withoutRejected = rejectionSieve(this.store);
          const deadline = performance.now() + SLICE_MS;
          do rows[next++]?.();
          while (next < rows.length && performance.now() < deadline);
          writeHeldMessages(this.run);
        });
    }
  }

  /** Returns the entry's id, or `null` if the source had nothing new, in which case no entry is left. */
  finish(): string | null {
    const { store } = this;
    const { historyId } = this.run.journal;
    const isKept = store.write(() => {
      setComplete(store, historyId);
      setPeers(store, historyId, [...this.run.peerIds.values()]);
      if (hasImported(store, historyId)) return true;
      deleteEntry(store, historyId);
      return false;
    });
    closeObsolete(store);
    return isKept ? historyId : null;
  }
}
