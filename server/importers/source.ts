import type { ImportLists } from '../../shared/schemas/imports.ts';
import type { Draft } from '../review/draft.ts';
import type { Store } from '../store/store.ts';

export interface Report {
  warn(message: string): void;
  /** What is being read now, for a person who is waiting. */
  progress(message: string): void;
}

/** Somewhere that memory comes from. It only reads: `review/import/` decides what each row does to the store. */
export interface ImportSource {
  /** Printed as the plan's `source`, so it must hold no key or password. */
  description: { kind: string } & Record<string, unknown>;
  /** For the history entry, such as "Import from Honcho workspace hermes". A rerun continues an unfinished entry with the same one. */
  title: string;
  /** Whether a fact is skipped if its pair already has the same statement under another id. It costs a lookup for each. */
  skipsKnownStatements?: boolean;
  /**
   * Rows in small batches, each row after the peers and sessions that it names. A failure is a MemdeskError.
   * `store` is the target, if it exists yet, for a source that has to know what is already there.
   */
  read(report: Report, store: Store | null): AsyncIterable<Partial<ImportLists>> | Iterable<Partial<ImportLists>>;
  /** Changes that an import must not make by itself, asked for once its rows are in. Each becomes a proposal. */
  leftToReview?(store: Store): Draft[];
}
