import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { MemdeskError } from '../../../shared/errors.ts';
import { isFile, reading, statOf } from '../memories/files.ts';

type Row = Record<string, unknown>;

const MOST_TRIES = 5;

/** Even a read-only connection writes beside a database in WAL mode, so a copy is read. */
function copyInto(folder: string, path: string): string {
  const copy = join(folder, 'memories.db');
  const state = (): string => [path, `${path}-wal`].map((file) => statOf(file)?.mtimeMs).join();
  for (let tries = 0; tries < MOST_TRIES; tries += 1) {
    const before = state();
    copyFileSync(path, copy);
    if (isFile(`${path}-wal`)) copyFileSync(`${path}-wal`, `${copy}-wal`);
    else rmSync(`${copy}-wal`, { force: true });
    if (state() === before) return copy;
  }
  throw new MemdeskError('busy', `${path} keeps changing. Stop AgentMemoryOS, and try again.`);
}

function recordsOf(db: Database.Database, path: string): Row[] {
  const tables = db.prepare<[], string>(`SELECT name FROM sqlite_master WHERE type = 'table'`).pluck().all();
  if (!tables.includes('memories'))
    throw new MemdeskError('invalid', `${path} is a database, but has no table of memories. Name a memories.db.`);
  // An old store lacks the later tables.
  const rowsOf = (table: string): Row[] =>
    tables.includes(table) ? db.prepare<[], Row>(`SELECT * FROM ${table}`).all() : [];
  const as = (kind: string, rows: Row[]): Row[] => rows.map((row) => ({ ...row, kind }));
  const circles = (kind: 'team' | 'project'): Row[] => {
    const members = rowsOf(`${kind}_members`);
    const membersOf = (id: unknown): unknown[] =>
      members.filter((row) => row[`${kind}_id`] === id).map((row) => row.agent_id);
    return rowsOf(`${kind}s`).map((row) => ({ ...row, kind, members: membersOf(row.id) }));
  };
  return [
    ...as('memory', rowsOf('memories')),
    ...as('link', rowsOf('memory_links')),
    ...as('tombstone', rowsOf('tombstones')),
    ...circles('team'),
    ...circles('project'),
  ];
}

/** The rows of an AgentMemoryOS store, as the records that its bundle would hold. */
export function storedRecords(path: string): Row[] {
  const folder = mkdtempSync(join(tmpdir(), 'memdesk-import-'));
  let db: Database.Database | undefined;
  try {
    db = new Database(reading(path, () => copyInto(folder, path)));
    // SQLite reads the missing end of a last page as zeros.
    const isWhole = (statOf(path)?.size ?? 0) % Number(db.pragma('page_size', { simple: true })) === 0;
    if (!isWhole) throw new Database.SqliteError('it ends inside a page', 'SQLITE_CORRUPT');
    return recordsOf(db, path);
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error;
    throw new MemdeskError(
      'invalid',
      `${path} is damaged or cut off (${error.message}). Copy it again, with its -wal file.`,
    );
  } finally {
    db?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
