import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { MEMDESK_BIN } from '../support/fixtures.ts';
import type { Sandbox } from '../support/sandbox.ts';

export type Moment = 'holding the write lock' | 'copying the store' | 'between writes';

export interface Work {
  args: string[];
  input?: string;
}

export interface Ending {
  /** `null` if the process finished first. */
  killedWhile: Moment | null;
  /** How long it lived after its first write began. */
  workedMs: number;
  stdout: string;
}

function momentOf(db: Database.Database): Moment {
  if (readdirSync(dirname(db.name)).some((name) => name.endsWith('.partial'))) return 'copying the store';
  try {
    db.exec('BEGIN IMMEDIATE; ROLLBACK');
    return 'between writes';
  } catch (error) {
    if (error instanceof Database.SqliteError && /^SQLITE_(BUSY|PROTOCOL)/.test(error.code))
      return 'holding the write lock';
    throw error;
  }
}

/** The connection never outlives a look, so it neither recovers nor checkpoints what a kill leaves. */
async function looking<T>(path: string, look: (db: Database.Database) => T | Promise<T>): Promise<T> {
  const db = new Database(path, { timeout: 0 });
  try {
    return await look(db);
  } finally {
    db.close();
  }
}

/**
 * Runs a command, and kills it `delayMs` after its first write begins, so that no kill is spent on start-up.
 * With `null`, it waits for the write lock instead, which some work holds for only a moment.
 * It is frozen first, so what it is seen doing is what it dies doing.
 */
export async function killAfter(sandbox: Sandbox, path: string, work: Work, delayMs: number | null): Promise<Ending> {
  const child = spawn(process.execPath, [MEMDESK_BIN, ...work.args, '--db', path], { env: sandbox.env });
  child.stdin.on('error', () => {}).end(work.input);
  const closed = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  try {
    await looking(path, async (db) => {
      const isDue = (moment: Moment): boolean =>
        delayMs === null ? moment === 'holding the write lock' : moment !== 'between writes';
      while (child.exitCode === null && child.signalCode === null && !isDue(momentOf(db)))
        await (delayMs === null ? setImmediate() : sleep(2));
      if (delayMs === null) child.kill('SIGSTOP');
    });
    const start = performance.now();
    await Promise.race([closed, sleep(delayMs ?? 0, null, { ref: false })]);
    const workedMs = performance.now() - start;
    const moment = child.kill('SIGSTOP') ? await sleep(5).then(() => looking(path, momentOf)) : null;
    child.kill('SIGKILL');

    const [stdout, stderr] = await closed;
    if (child.exitCode) throw new Error(`${work.args.join(' ')} exited with ${child.exitCode}:\n${stderr}${stdout}`);
    return { killedWhile: child.signalCode === 'SIGKILL' ? moment : null, workedMs, stdout };
  } finally {
    child.kill('SIGKILL');
  }
}
