import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { explainContext } from '../../agent/explain-context.ts';
import { statusOf } from '../../review/status.ts';
import { failureOf, scratchFolder } from '../../testing/desk.ts';
import { FORMAT } from '../migrate.ts';
import base from '../migrations/000-base.sql?raw';
import { createStore, followForReading, openForReading, openForWriting } from './open.ts';

/** A file with only hermes-local-memory's schema, held open with its commits still in the WAL. */
function foreignStore(): { path: string; db: Database.Database } {
  const path = join(scratchFolder(), 'memory.sqlite');
  const db = new Database(path);
  onTestFinished(() => void db.close());
  db.pragma('journal_mode = WAL');
  db.exec(`${base};
    INSERT INTO peers (id, display_name, kind) VALUES ('ada', 'Ada', 'human'), ('sage', 'Sage', 'ai');
    INSERT INTO facts (id, subject_peer_id, observer_peer_id, content) VALUES ('f', 'ada', 'sage', 'Rows')`);
  return { path, db };
}

test('reading a store that Memdesk has never written changes none of its bytes', () => {
  const { path, db } = foreignStore();
  db.close();
  const bytes = readFileSync(path);
  const store = openForReading(path);
  expect(explainContext(store, { peer: 'ada', observer: 'sage', query: 'rowing' }).text).toContain('- Rows');
  expect(statusOf(store).counts).toMatchObject({ facts: 1, pending_proposals: 0 });
  store.close();
  expect(readFileSync(path).equals(bytes)).toBe(true);
});

test('the first write takes one private backup, with the commits that were still in the WAL', async () => {
  const { path } = foreignStore();
  const backups: string[] = [];
  for (let opens = 0; opens < 2; opens += 1) (await openForWriting(path, (backup) => backups.push(backup))).close();

  const [backup = ''] = backups;
  expect(readdirSync(dirname(path)).filter((name) => name.includes('.bak'))).toHaveLength(1);
  expect(statSync(backup).mode & 0o777).toBe(0o600);
  const copy = new Database(backup);
  expect([
    copy.pragma('user_version', { simple: true }),
    copy.prepare('SELECT content FROM facts').pluck().all(),
  ]).toEqual([0, ['Rows']]);
  copy.close();
});

test('openers that arrive together share one backup, and leave no lock file', async () => {
  const { path } = foreignStore();
  for (const store of await Promise.all([openForWriting(path), openForWriting(path)])) store.close();
  expect(readdirSync(dirname(path)).filter((name) => /\.bak|preparing/.test(name))).toHaveLength(1);
});

test("one speaker's messages in a session are found through the session's index", async () => {
  const store = await openForWriting(foreignStore().path);
  const plan = store.all(`EXPLAIN QUERY PLAN SELECT id FROM messages WHERE peer_id = 'ada' AND session_id = 'chat'`);
  expect(plan).toMatchObject([{ detail: expect.stringContaining('desk_messages_session') }]);
  store.close();
});

test('a migration adds only objects named desk_, and a reader follows it', async () => {
  const { path, db } = foreignStore();
  const theirs = (): unknown[] =>
    db.prepare(`SELECT sql FROM sqlite_master WHERE name NOT GLOB '*desk_*' ORDER BY name`).all();
  const before = theirs();
  const reader = followForReading(path);
  expect(reader().format).toBe(0);
  (await openForWriting(path)).close();
  expect(theirs()).toEqual(before);
  expect(reader().format).toBe(FORMAT);
  reader().close();
});

test("a new store is its owner's alone", () => {
  const path = join(scratchFolder(), 'deep', 'new.sqlite');
  createStore(path).close();
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('a missing store is named, and not created', () => {
  const path = join(scratchFolder(), 'typo.sqlite');
  expect(failureOf(() => openForReading(path)).message).toContain('memdesk init');
  expect(existsSync(path)).toBe(false);
});

test.each([
  ['it is not a SQLite database', (path: string) => writeFileSync(path, 'Shopping list\n'.repeat(20))],
  ['it is empty', (path: string) => writeFileSync(path, '')],
  ['it has no "meta" table', (path: string) => new Database(path).exec('CREATE TABLE recipes (name)').close()],
  ['format 99', (path: string) => createStore(path).db.exec('PRAGMA user_version = 99').close()],
  ['schema_version 2', (path: string) => createStore(path).db.exec(`UPDATE meta SET value = '2'`).close()],
])('a file that is no store of ours is refused untouched: %s', async (cause, write) => {
  const path = join(scratchFolder(), 'file');
  write(path);
  const bytes = readFileSync(path);
  expect(failureOf(() => openForReading(path)).message).toContain(cause);
  await expect(openForWriting(path)).rejects.toThrow(cause);
  expect(readFileSync(path).equals(bytes)).toBe(true);
});
