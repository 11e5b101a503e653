import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Desk } from '../../testing/desk.ts';
import { column, holds } from '../../testing/forgetting.ts';
import { createStore } from '../connection/open.ts';
import { checkpoint } from './wal.ts';
import { canWipeInPlace, wipeInPlace } from './wipe.ts';

const RUNS = { seed: Number(process.env.MEMDESK_SEED ?? 20_260_310), numRuns: Number(process.env.MEMDESK_RUNS ?? 8) };

const length = fc.oneof(fc.nat(60), fc.nat(1_500), fc.nat(12_000));
/** Rows that come, change and go, so that pages split, join, overflow and are used again. */
const writes = fc.array(fc.record({ id: fc.nat(150), length, isSecret: fc.boolean() }), {
  minLength: 300,
  maxLength: 600,
});

function withPageSize(size: number): Desk {
  const desk = new Desk();
  desk.close();
  const store = createStore(desk.path);
  store.db.exec(`PRAGMA journal_mode = DELETE; PRAGMA page_size = ${size}; VACUUM`);
  store.close();
  return desk;
}

test.each([512, 4_096, 65_536])('wiping pages of %i bytes leaves every row and no deleted text', async (size) => {
  const property = fc.asyncProperty(writes, async (rows) => {
    const { path } = withPageSize(size);
    const store = createStore(path);
    try {
      store.db.exec('CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT); CREATE INDEX notes_text ON notes (text)');
      store.write(() => {
        for (const { id, isSecret, ...row } of rows) {
          const word = isSecret ? 'zebrawood ' : 'plain oak ';
          store.run('REPLACE INTO notes VALUES (?, ?)', id * 2 ** 40, `${id} ${word}`.padEnd(row.length, word));
        }
        store.run(`INSERT INTO notes VALUES (-1, 'zebrawood')`);
        store.run(`DELETE FROM notes WHERE text LIKE '%zebrawood%'`);
        store.run('INSERT INTO notes VALUES (-2, ?)', 'late'.repeat(2_000));
      });
      const before = store.all('SELECT * FROM notes');
      await wipeInPlace(store);
      store.write(() => store.run('UPDATE notes SET text = text || ?', ''));
      expect([store.all('SELECT * FROM notes'), store.column('PRAGMA integrity_check')]).toEqual([before, ['ok']]);
    } finally {
      store.close();
    }
    expect(holds(path, 'zebr|wood')).toBe(false);
  });
  await fc.assert(property, { ...RUNS, endOnFailure: true });
});

test("another connection's cached pages do not bring the old bytes back", async () => {
  const desk = new Desk();
  desk.other.exec(`CREATE TABLE notes (text); INSERT INTO notes VALUES ('a long word on zebrawood and more'), ('oak')`);
  desk.other.exec(`DELETE FROM notes WHERE rowid = 1`);
  await wipeInPlace(desk.store);
  desk.other.exec(`INSERT INTO notes VALUES ('elm')`);
  checkpoint(desk.store, 'TRUNCATE');
  expect([holds(desk.path, 'zebrawood'), column(desk, 'SELECT text FROM notes')]).toEqual([false, ['oak', 'elm']]);
});

test('a word index that another program has just merged is not taken for damage', async () => {
  const desk = new Desk();
  for (const text of ['oak', 'zebrawood', 'elm']) desk.say('ada', text);
  expect(desk.store.column(`SELECT rowid FROM messages_fts('oak')`)).toEqual([1]);
  desk.other.exec(`DELETE FROM messages WHERE id = 2; INSERT INTO messages_fts (messages_fts) VALUES ('rebuild')`);
  await wipeInPlace(desk.store);
  checkpoint(desk.store, 'TRUNCATE');
  expect(holds(desk.path, 'zebrawood')).toBe(false);
});

test('a file whose list of free pages is damaged is left as it is', async () => {
  const desk = new Desk();
  desk.other.exec('CREATE TABLE notes AS SELECT zeroblob(50000); DROP TABLE notes');
  const inUse = desk.store.number(`SELECT rootpage FROM sqlite_master WHERE name = 'peers'`);
  desk.close();
  const bytes = readFileSync(desk.path);
  bytes.writeUInt32BE(inUse, (bytes.readUInt32BE(32) - 1) * 4_096 + 8);
  writeFileSync(desk.path, bytes);
  const store = createStore(desk.path);
  await expect(wipeInPlace(store).finally(() => store.close())).rejects.toThrow('is damaged');
  expect(readFileSync(desk.path).equals(bytes)).toBe(true);
});

test('a file with pointer maps is not wiped in place', () => {
  const { store } = new Desk();
  expect(canWipeInPlace(store)).toBe(true);
  store.db.exec('PRAGMA auto_vacuum = FULL; VACUUM');
  expect(canWipeInPlace(store)).toBe(false);
});
