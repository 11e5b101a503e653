import { setTimeout as sleep } from 'node:timers/promises';
import type Database from 'better-sqlite3';
import { MemdeskError } from '../../shared/errors.ts';
import { DAY_MS, toTimestamp } from '../../shared/time.ts';
import { explainFailure, isBusy, isDamage, lockHeld, storeGone } from './connection/failures.ts';
import { HeldFiles } from './connection/held-files.ts';
import { pause } from './connection/pause.ts';
import { formatOf } from './migrate.ts';
import { defineHasWords } from './query.ts';
import { getMemo } from './tables/memos.ts';
import { VersionedCache } from './versioned-cache.ts';

export const BUSY_TIMEOUT_MS = 5_000;
const LOCK_ATTEMPTS = 3;
const LONG_HOLD_MS = 500;
/** A writer that waits in SQLite tries the lock only every 100 ms, and would miss a shorter gap. */
export const GAP_MS = 120;
/** The memo to which each restore gives a new value. */
export const RESTORED = 'restored';

export type Clock = () => Date;
export type SqlValue = string | number | null;
/**
 * Until any process commits, or until a peer, alias, fact, card or summary changes: drafts and messages do not count.
 * The last is for a function that reads nothing but its arguments.
 */
export type Until = 'any write' | 'memory changes' | 'it is full';
type Ending = 'commit' | 'rehearse';
type SqlParameter = SqlValue | object;

export function readOnlyRefusal(): MemdeskError {
  return new MemdeskError('read_only', 'The store is open read-only. Start Memdesk without --read-only to change it.');
}

/** One connection to a store: its statements, its transactions, and what it may remember between them. */
export class Store {
  readonly readOnly: boolean;
  readonly format: number;
  /** Which restore of the store this connection began with. */
  readonly restoreId: string | undefined;
  private readonly files: HeldFiles | null;
  private readonly closeListeners: (() => void)[] = [];
  private closedBecause: unknown;
  private readonly followUps: (() => void)[] = [];
  private readonly statements = new Map<string, Database.Statement<SqlParameter[]>>();
  private readonly openedAt = Date.now();
  private commits = 0;
  /** After a long write, the next leaves a gap, or another program would have to wait for both. */
  private othersTurnEndsAt = 0;
  private readonly byVersion = new VersionedCache();
  private readonly byArguments = new VersionedCache(5_000);
  private readonly byMemory = new VersionedCache();
  /** Set while writing. It dies with the transaction, since a rollback hands out the same versions again. */
  private uncommitted: { startedAt: number; cache: VersionedCache; followUps: (() => void)[] } | null = null;
  /** Set while reading, when nothing can move. */
  private snapshot: { memoryVersion?: number } | null = null;

  constructor(
    readonly db: Database.Database,
    readonly path: string,
    private readonly clock: Clock = () => new Date(),
  ) {
    defineHasWords(db);
    this.readOnly = db.readonly;
    this.format = formatOf(db);
    this.files = this.readOnly ? null : new HeldFiles(path);
    this.restoreId = this.readOnly ? undefined : getMemo<string>(this, RESTORED);
  }

  get isWriting(): boolean {
    return this.uncommitted !== null;
  }

  /** Whether the store has been deleted, replaced or restored under this writer, which then writes no more. */
  isOutdated(): boolean {
    if (!this.files) return false;
    if (!this.files.areInPlace()) return true;
    try {
      return getMemo<string>(this, RESTORED) !== this.restoreId;
    } catch (error) {
      // A damaged store is still the same one, and the work that meets the damage will say so.
      if (isDamage(error)) return false;
      throw error;
    }
  }

  now(): string {
    return toTimestamp(this.clock());
  }

  daysAgo(days: number): string {
    return toTimestamp(new Date(this.clock().getTime() - days * DAY_MS));
  }

  get<Row>(sql: string, ...parameters: SqlParameter[]): Row | undefined {
    return this.statement(sql)
      .pluck(false)
      .get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: SqlParameter[]): Row[] {
    return this.statement(sql)
      .pluck(false)
      .all(...parameters) as Row[];
  }

  /** One row at a time. Nothing may be written until the last. */
  each<Row>(sql: string, ...parameters: SqlParameter[]): Iterable<Row> {
    return this.db.prepare<SqlParameter[], Row>(sql).iterate(...parameters);
  }

  /** The first column of every row. */
  column<Value extends SqlValue>(sql: string, ...parameters: SqlParameter[]): Value[] {
    return this.statement(sql)
      .pluck()
      .all(...parameters) as Value[];
  }

  /** A count or an id, and 0 if there is none. */
  number(sql: string, ...parameters: SqlParameter[]): number {
    return Number(
      this.statement(sql)
        .pluck()
        .get(...parameters) ?? 0,
    );
  }

  run(sql: string, ...parameters: SqlParameter[]): Database.RunResult {
    return this.statement(sql).run(...parameters);
  }

  /** Runs `work` against one snapshot, whatever other processes commit meanwhile. */
  read<T>(work: () => T): T {
    if (this.db.inTransaction) return work();
    this.run('BEGIN');
    try {
      this.snapshot = {};
      return work();
    } catch (error) {
      throw explainFailure(error, this.path);
    } finally {
      this.snapshot = null;
      this.rollBack();
    }
  }

  /** Commits all of `work` or none. IMMEDIATE, because a transaction that upgrades later ignores the busy timeout. */
  write<T>(work: () => T): T {
    if (this.readOnly) throw readOnlyRefusal();
    // A write inside another joins it, and a failure must end both. A savepoint would make bulk work quadratic.
    if (this.uncommitted) return work();
    try {
      this.lock(LOCK_ATTEMPTS);
      return this.finish(work, 'commit');
    } catch (error) {
      throw explainFailure(error, this.path);
    } finally {
      this.followUp();
    }
  }

  /** Like `write`, but gives `undefined` at once if it cannot have the lock. A rehearsal is rolled back. */
  writeIfFree<T>(work: () => T, ending: Ending = 'commit'): T | undefined {
    if (this.readOnly) return undefined;
    if (this.uncommitted) return ending === 'commit' ? work() : this.tryOut(work);
    if (this.closedBecause) throw this.closedBecause;
    this.db.pragma('busy_timeout = 0');
    try {
      this.lock(1);
      return this.finish(work, ending);
    } catch (error) {
      if (isBusy(error)) return undefined;
      throw explainFailure(error, this.path);
    } finally {
      this.db.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
      this.followUp();
    }
  }

  /** For a reader's temporary tables, which need no lock and change no byte of the file. */
  writeScratch<T>(work: () => T): T {
    const result = this.db.transaction(work)();
    this.commits += 1;
    return result;
  }

  /** Runs `work` once the outermost write has committed and freed the lock, and never if that is rolled back. */
  afterWrite(work: () => void): void {
    if (this.uncommitted) this.uncommitted.followUps.push(work);
    else work();
  }

  /** Inside a write: runs `work`, then takes back what it wrote and forgets what it read. */
  tryOut<T>(work: () => T): T {
    const outer = this.uncommitted;
    if (!outer) throw new Error('Only a write can try something out');
    this.run('SAVEPOINT trial');
    this.uncommitted = { ...outer, cache: new VersionedCache(), followUps: [] };
    try {
      return work();
    } finally {
      this.uncommitted = outer;
      if (this.db.inTransaction) this.db.exec('ROLLBACK TO trial; RELEASE trial');
    }
  }

  /** Like `write`, but waits for the lock without blocking, so that a server goes on answering reads. */
  async writeWhenFree<T>(
    work: () => T,
    mostMs = BUSY_TIMEOUT_MS * LOCK_ATTEMPTS,
    ending: Ending = 'commit',
  ): Promise<T> {
    if (this.readOnly) throw readOnlyRefusal();
    const deadline = performance.now() + mostMs;
    for (;;) {
      const written = this.writeIfFree(() => ({ result: work() }), ending);
      if (written) return written.result;
      if (performance.now() > deadline) throw lockHeld(this.path);
      await sleep(20);
    }
  }

  /** The same wait, before work that makes its own transactions. */
  async whenUnlocked(mostMs?: number): Promise<void> {
    if (!this.readOnly) await this.writeWhenFree(() => {}, mostMs, 'rehearse');
  }

  /** Moves with every commit by any process. */
  version(): number {
    return this.openedAt + this.commits + this.number('PRAGMA data_version');
  }

  /** Moves when memory does. Inside a write it is provisional: a rollback hands out the same numbers again. */
  memoryVersion(): number {
    if (this.format === 0) return this.version();
    if (this.snapshot?.memoryVersion !== undefined) return this.snapshot.memoryVersion;
    const version = this.number(`SELECT seq FROM main.sqlite_sequence WHERE name = 'desk_changed'`);
    if (this.snapshot) this.snapshot.memoryVersion = version;
    return version;
  }

  /** Where `cached` may keep results just now. Inside a write, nothing tells when any row has changed. */
  cacheUntil(until: Until): VersionedCache | null {
    if (until === 'it is full') return this.byArguments.at(0);
    if (until === 'any write') return this.uncommitted ? null : this.byVersion.at(this.version());
    const version = this.memoryVersion();
    const unsettled = this.uncommitted && version !== this.uncommitted.startedAt ? this.uncommitted.cache : null;
    return (unsettled ?? this.byMemory).at(version);
  }

  /** For a process that does one job and exits. A connection starts with a small cache, since most stay open for days. */
  preferSpeedToMemory(): void {
    this.db.pragma('cache_size = -64000');
  }

  onClose(listener: () => void): void {
    this.closeListeners.push(listener);
  }

  /** Work that is still under way fails with `reason`. */
  close(reason?: unknown): void {
    this.closedBecause = reason;
    for (const listener of this.closeListeners.splice(0)) listener();
    if (this.files) this.files.close(this.db);
    else this.db.close();
  }

  private statement(sql: string): Database.Statement<SqlParameter[]> {
    if (this.closedBecause) throw this.closedBecause;
    const statement = this.statements.get(sql) ?? this.db.prepare<SqlParameter[]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private lock(attempts: number): void {
    const wait = this.othersTurnEndsAt - performance.now();
    if (wait > 0) pause(wait);
    try {
      this.run('BEGIN IMMEDIATE');
    } catch (error) {
      if (!isBusy(error) || attempts === 1) throw error;
      this.lock(attempts - 1);
    }
  }

  private finish<T>(work: () => T, ending: Ending): T {
    const lockedAt = performance.now();
    try {
      if (this.isOutdated()) throw storeGone(this.path);
      this.uncommitted = { startedAt: this.memoryVersion(), cache: new VersionedCache(), followUps: [] };
      const result = work();
      if (ending === 'commit') {
        this.run('COMMIT');
        this.commits += 1;
        // The file may have gone during the write.
        if (this.files?.areInPlace() === false) throw storeGone(this.path);
        this.followUps.push(...this.uncommitted.followUps);
      }
      return result;
    } finally {
      this.uncommitted = null;
      this.rollBack();
      if (performance.now() - lockedAt > LONG_HOLD_MS) this.othersTurnEndsAt = performance.now() + GAP_MS;
    }
  }

  private followUp(): void {
    for (const work of this.followUps.splice(0)) work();
  }

  private rollBack(): void {
    if (this.db.inTransaction) this.run('ROLLBACK');
  }
}
