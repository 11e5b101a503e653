import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { runDoctor } from '../../doctor/doctor.ts';
import { OPERATOR } from '../../review/draft.ts';
import { record } from '../../review/record.ts';
import { Desk, failureOf, scratchFolder } from '../../testing/desk.ts';
import { redate } from '../../testing/edits.ts';
import { openForReading } from '../connection/open.ts';
import { markForgotten } from '../ledger/forgotten.ts';
import { countActiveFacts } from '../tables/facts.ts';
import { getMemo } from '../tables/memos.ts';
import { setSetting } from '../tables/settings.ts';
import { countUses, usesOf } from '../tables/uses.ts';
import { validityOf } from '../tables/validity.ts';
import { backUp, backupsOf } from './backup.ts';
import { exportText } from './export.ts';
import { restore } from './restore.ts';
import { refreshSnapshot } from './snapshot.ts';

const base = readFileSync(new URL('../migrations/000-base.sql', import.meta.url), 'utf8');

function factIds(path: string): string[] {
  const store = openForReading(path);
  const ids = store.column<string>('SELECT id FROM facts ORDER BY id');
  store.close();
  return ids;
}

/** The backup holds `tea`, and the store `kiln` as well. */
async function backedUp(): Promise<{ desk: Desk; backup: string }> {
  const desk = new Desk();
  desk.fact('tea', 'Ada drinks tea');
  const backup = await backUp(desk.store.db, desk.path, 'manual');
  desk.fact('kiln', 'Ada owns a kiln');
  return { desk, backup };
}

test('an open connection sees the restored store, remembers nothing stale and reuses no id', async () => {
  const { desk, backup } = await backedUp();
  const lastId = desk.say('ada', 'Hello');
  expect(countActiveFacts(desk.store, 'ada')).toBe(2);
  const { backup_path, warnings } = await restore(backup, desk.path);
  // One change, as after the backup: a counter that went back would now be where it was.
  desk.peer('cy');
  expect([countActiveFacts(desk.store, 'ada'), desk.say('ada', 'Again'), warnings]).toEqual([1, lastId + 1, []]);
  expect(factIds(backup_path ?? '')).toEqual(['kiln', 'tea']);
  expect((await runDoctor({ db: backup_path ?? '' })).ok).toBe(true);
  expect(readdirSync(dirname(desk.path))).toHaveLength(5);
});

test('dates, pins and counts of use are in an export, and come back with a backup', async () => {
  const desk = new Desk();
  const validity = { valid_from: '2026-03-01', valid_until: '2026-03-14 12:00:00', pinned: true };
  redate(desk, desk.fact('rome', 'Ada is in Rome'), validity);
  desk.store.write(() => countUses(desk.store, ['rome']));
  expect(JSON.parse([...exportText(desk.store)].join(''))).toMatchObject({
    tables: {
      desk_fact_dates: [
        { fact_id: 'rome', side: 'valid_from', date: validity.valid_from },
        { fact_id: 'rome', side: 'valid_until', date: validity.valid_until },
      ],
      desk_pins: [{ fact_id: 'rome' }],
      desk_fact_uses: [{ fact_id: 'rome', use_count: 1 }],
    },
  });

  const backup = await backUp(desk.store.db, desk.path, 'manual');
  redate(desk, 'rome', { valid_until: '2026-03-02', pinned: false });
  desk.store.write(() => countUses(desk.store, ['rome']));
  await restore(backup, desk.path);
  expect([validityOf(desk.store, 'rome'), usesOf(desk.store, 'rome').use_count]).toEqual([validity, 1]);
});

test('a restore waits for a writer, whose write is then in the copy that it keeps', async () => {
  const { desk, backup } = await backedUp();
  desk.other.exec('BEGIN IMMEDIATE');
  desk.fact('late', 'Ada is late');
  setTimeout(() => desk.other.exec('COMMIT'), 300);
  const { backup_path } = await restore(backup, desk.path);
  expect([factIds(desk.path), factIds(backup_path ?? '')]).toEqual([['tea'], ['kiln', 'late', 'tea']]);
});

test('a backup in an older format and another page size works under an open connection', async () => {
  const { desk } = await backedUp();
  const old = join(scratchFolder(), 'old.bak');
  new Database(old).exec(`PRAGMA page_size = 1024; ${base}`).close();
  const bytes = readFileSync(old);
  await restore(old, desk.path);
  expect([desk.queue(), desk.facts(), readFileSync(old).equals(bytes)]).toEqual([[], [], true]);
  expect(desk.store.db.pragma('journal_mode', { simple: true })).toBe('wal');
});

test.each([
  ['cut short', (bytes: Buffer) => bytes.subarray(0, bytes.length / 2)],
  ['overwritten in the middle', (bytes: Buffer) => bytes.fill(0xff, 8_192, 24_576)],
  ['without its header', (bytes: Buffer) => bytes.fill(0, 0, 100)],
])('a store that is %s is kept byte for byte, and restored', async (_how, damage) => {
  const { desk, backup } = await backedUp();
  desk.close();
  const bytes = damage(readFileSync(desk.path));
  writeFileSync(desk.path, bytes);
  const { backup_path } = await restore(backup, desk.path);
  expect([factIds(desk.path), readFileSync(backup_path ?? '').equals(bytes)]).toEqual([['tea'], true]);
  expect((await runDoctor({ db: desk.path })).ok).toBe(true);
});

test("a missing store is restored, and the old one's WAL is not replayed into it", async () => {
  const { desk, backup } = await backedUp();
  const path = join(scratchFolder(), 'gone.sqlite');
  copyFileSync(`${desk.path}-wal`, `${path}-wal`);
  expect(await restore(backup, path)).toMatchObject({ backup_path: null });
  expect([existsSync(`${path}-wal`), factIds(path)]).toEqual([false, ['tea']]);
});

test.each([
  ['does not exist', (file: string) => rmSync(file)],
  ['is damaged', (file: string) => writeFileSync(file, readFileSync(file).fill(0xff, 8_192, 24_576))],
  ['is not a store', (file: string) => writeFileSync(file, 'Shopping list\n'.repeat(20))],
  ['is not a memory store', (file: string) => new Database(file).exec('DROP TABLE cards').close()],
  ['newer program', (file: string) => new Database(file).exec('PRAGMA user_version = 99').close()],
])('a backup is refused with "%s", and nothing is left behind', async (why, spoil) => {
  const { desk, backup } = await backedUp();
  spoil(backup);
  const files = readdirSync(dirname(backup));
  await expect(restore(backup, desk.path)).rejects.toThrow(why);
  expect([factIds(desk.path), readdirSync(dirname(backup))]).toEqual([['kiln', 'tea'], files]);
});

test('a backup that is older than a forget comes with a warning', async () => {
  const { desk, backup } = await backedUp();
  desk.store.write(() => record(desk.store, { kind: 'forget', title: 'Forgot a fact', ...OPERATOR }));
  const later = await backUp(desk.store.db, desk.path, 'manual');
  expect((await restore(later, desk.path)).warnings).toEqual([]);
  expect((await restore(backup, desk.path)).warnings).toEqual([expect.stringContaining('older than a forget')]);
});

test('the error for a damaged store passes over a damaged backup, to the snapshot', async () => {
  const { desk, backup } = await backedUp();
  await refreshSnapshot(desk.store);
  desk.close();
  for (const path of [desk.path, backup]) writeFileSync(path, readFileSync(path).subarray(0, 20_000));
  expect(failureOf(() => openForReading(desk.path)).message).toContain(
    `memdesk restore ${join(dirname(desk.path), 'memdesk-snapshot.db')} --db ${desk.path}`,
  );
});

test('pruning spares a backup that was asked for, and the newest good one', async () => {
  const { desk, backup } = await backedUp();
  const take = (): Promise<string> => backUp(desk.store.db, desk.path, 'before-import');
  const kept = (): string[] =>
    backupsOf(desk.path)
      .map(({ path }) => path)
      .sort();
  setSetting(desk.store, 'backups.keep', 1);
  await take();
  const good = await take();
  expect(kept()).toEqual([backup, good].sort());
  desk.other.exec('DROP TABLE messages');
  const bad = await take();
  expect(kept()).toEqual([backup, good, bad].sort());
  if (process.platform !== 'win32') expect(statSync(good).mode & 0o777).toBe(0o600);
});

test('an export has JSON as JSON, damage as text, and neither the indexes nor the salt', () => {
  const desk = new Desk();
  for (let count = 0; count < 100; count += 1) desk.say('ada', 'Hello "you"\n'.repeat(100));
  desk.fact('tea', 'Ada drinks tea', { evidence_message_ids: [1] });
  desk.setCard([]);
  desk.other.exec(
    `UPDATE cards SET content_json = '["Pot'; UPDATE peers SET metadata_json = '{"id": 1234567890123456789}'`,
  );
  markForgotten(desk.store, [['fact', 'old']]);
  const text = [...exportText(desk.store)].join('');
  const { tables } = JSON.parse(text) as { tables: Record<string, unknown[]> };
  expect(tables).toMatchObject({
    facts: [{ evidence_json: [1] }],
    cards: [{ content_json: '["Pot' }],
    desk_history: [],
  });
  expect([tables.messages?.length, tables.desk_forgotten?.length]).toEqual([100, 1]);
  expect(Object.keys(tables).filter((name) => /fts|terms|docs|changed/.test(name))).toEqual([]);
  expect(text).toContain('1234567890123456789');
  expect(text).not.toContain(getMemo<string>(desk.store, 'salt of forgotten rows'));
});
