import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { isDamage, notAStore } from '../connection/failures.ts';
import { requireKnownFormat } from '../connection/open.ts';
import { formatOf } from '../migrate.ts';
import { BUSY_TIMEOUT_MS, RESTORED, Store } from '../store.ts';
import { setMemo } from '../tables/memos.ts';
import { integrityFaults } from './health.ts';
import { STAMP, type Stamp, stampOf } from './snapshot-owners.ts';

/** As much as can be read of the store that a restore replaces. */
export interface Present {
  state: 'sound' | 'damaged' | 'missing';
  pageSize?: number;
  counters?: { name: string; seq: number }[];
  forgets?: string[];
  stamp?: Stamp | undefined;
}

export function forgetsOf(db: Database.Database): string[] {
  if (formatOf(db) === 0) return [];
  return db.prepare<[], string>(`SELECT id || created_at FROM desk_history WHERE kind = 'forget'`).pluck().all();
}

/** The number by which running processes tell whether what they remember still holds. */
export function lastChange(db: Database.Database): number {
  return Number(db.prepare(`SELECT seq FROM sqlite_sequence WHERE name = 'desk_changed'`).pluck().get() ?? 0);
}

/** Refuses another program's database, and a store that only a newer program understands. */
export function readPresent(path: string): Present {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw notAStore(path, 'it is a folder');
  if (!stats?.size) return { state: 'missing' };
  const present: Present = { state: 'damaged' };
  const db = new Database(path, { readonly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    present.pageSize = Number(db.pragma('page_size', { simple: true }));
    requireKnownFormat(db, path);
    present.counters = db.prepare<[], { name: string; seq: number }>('SELECT name, seq FROM sqlite_sequence').all();
    present.forgets = forgetsOf(db);
    present.stamp = stampOf(db);
    if (integrityFaults(new Store(db, path)).file.length === 0) present.state = 'sound';
  } catch (error) {
    if (!isDamage(error)) throw error;
  } finally {
    db.close();
  }
  return present;
}

/** Fits a copy to take the store's place under the processes that have it open. */
export function carryOver({ state, pageSize, counters = [], stamp }: Present, draft: Database.Database): void {
  // A file in WAL mode cannot change its page size.
  if (pageSize && pageSize !== draft.pragma('page_size', { simple: true }))
    draft.exec(`PRAGMA page_size = ${pageSize}; VACUUM`);
  const add = draft.prepare(
    'INSERT INTO sqlite_sequence SELECT @name, 0 WHERE @name NOT IN (SELECT name FROM sqlite_sequence)',
  );
  const raise = draft.prepare('UPDATE sqlite_sequence SET seq = max(seq, CAST(@seq AS INTEGER)) WHERE name = @name');
  // No id is given out twice, since an open page or a packet may still hold it. The change log jumps to
  // a number that no process has seen, even one that writes until the last moment.
  const seen = counters.find(({ name }) => name === 'desk_changed')?.seq ?? 0;
  const unseen = { name: 'desk_changed', seq: Math.max(seen + 1_000_000, Date.now()) };
  const restored = new Store(draft, draft.name);
  draft.transaction(() => {
    setMemo(restored, RESTORED, randomUUID());
    for (const counter of [...counters, unseen]) {
      add.run({ name: counter.name });
      raise.run(counter);
    }
    // A sound store is backed up first, so its snapshot may follow the restore. Any other's may be its last good copy.
    if (state === 'sound' && stamp) {
      const marks = [...(stampOf(draft)?.marks ?? []), ...stamp.marks];
      setMemo(restored, STAMP, { ...stamp, marks } satisfies Stamp);
    }
  })();
}
