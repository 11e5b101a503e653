import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { installPlugin, pluginFolder } from '../hosts/hermes/install.ts';
import { readProfile } from '../hosts/hermes/install-profile.ts';
import { runToTheEnd } from '../jobs/job.ts';
import { INDEXING } from '../recall/search/indexer.ts';
import { OPERATOR } from '../review/draft.ts';
import { record } from '../review/record.ts';
import { backUp } from '../store/safekeeping/backup.ts';
import { noteScrubDue } from '../store/safekeeping/scrub.ts';
import { getFact } from '../store/tables/facts.ts';
import { Desk, PAIR, scratchFolder } from '../testing/desk.ts';
import { type DoctorOptions, runDoctor } from './doctor.ts';

const base = readFileSync(new URL('../store/migrations/000-base.sql', import.meta.url), 'utf8');

async function healthyDesk(): Promise<Desk> {
  const desk = new Desk();
  for (const suffix of ['', '-wal', '-shm']) chmodSync(desk.path + suffix, 0o600);
  desk.fact('tea', 'Ada drinks green tea', { evidence_message_ids: [desk.say('ada', 'I drink green tea')] });
  desk.fact('kiln', 'Ada owns a kiln');
  desk.setCard(['Potter']);
  await runToTheEnd(desk.store, INDEXING);
  return desk;
}

/** The status of each check that has something to say. */
async function remarks(db: string, options: Partial<DoctorOptions> = {}): Promise<Record<string, string>> {
  const { ok, checks } = await runDoctor({ db, ...options });
  expect(ok).toBe(checks.every(({ status }) => status !== 'fault'));
  return Object.fromEntries(checks.filter(({ count }) => count > 0).map(({ name, status }) => [name, status]));
}

test('a backlog, and evidence terms that lag, are no fault', async () => {
  const desk = await healthyDesk();
  desk.say('sage', 'Sencha or matcha?');
  desk.fact('new', 'Ada cycles');
  desk.other.exec(`UPDATE facts SET content = 'Ada sold it' WHERE id = 'kiln'`);
  expect(await remarks(desk.path)).toEqual({});
});

test.each([
  ['word_index', 'facts were renumbered', 'UPDATE facts SET rowid = rowid + 10'],
  ['word_index', 'messages are missing from it', `INSERT INTO messages_fts (messages_fts) VALUES ('delete-all')`],
  ['word_index', 'its pages are junk', `UPDATE facts_fts_data SET block = x'ffffffffffff' WHERE id > 10`],
  ['search_index', 'a fact has no entry', `DELETE FROM desk_fact_docs WHERE fact_id = 'tea'`],
  ['search_index', 'an entry is stale', `UPDATE facts SET status = 'retracted'; DELETE FROM desk_changed`],
  ['search_index', 'an entry has no fact', `DELETE FROM facts WHERE id = 'kiln'; DELETE FROM desk_changed`],
  [
    'search_index',
    'messages were skipped',
    `INSERT INTO desk_message_terms (desk_message_terms) VALUES ('delete-all')`,
  ],
  ['search_index', 'it is ahead of the messages', 'UPDATE desk_indexed_messages SET through_id = 99'],
  ['search_index', 'its pages are junk', `UPDATE desk_message_terms_data SET block = x'ffffffffffff' WHERE id > 10`],
  ['evidence', 'a cited message is gone', `UPDATE facts SET evidence_json = '[1, 99]'`],
  ['json', 'evidence is cut off', `UPDATE facts SET evidence_json = '[1,'`],
  ['json', 'a line of a card is no text', `UPDATE cards SET content_json = '["Potter", 5]'`],
  ['json', 'metadata is no object', `UPDATE messages SET metadata_json = 'oops'`],
])('%s is at fault when %s, and is repaired only on request', async (check, _when, sql) => {
  const desk = await healthyDesk();
  desk.other.unsafeMode().exec(sql);
  const bytes = (): string[] => ['', '-wal'].map((suffix) => readFileSync(desk.path + suffix, 'base64'));
  const before = bytes();
  expect(await remarks(desk.path)).toEqual({ [check]: 'fault' });
  expect(bytes()).toEqual(before);
  expect(await remarks(desk.path, { fix: true })).toEqual({ [check]: 'fixed' });
});

test('a repair of memory keeps what is sound, and can be undone', async () => {
  const desk = await healthyDesk();
  desk.other.exec(`UPDATE facts SET evidence_json = '[1,99]' WHERE id = 'tea'`);
  await runDoctor({ db: desk.path, fix: true });
  expect(getFact(desk.store, 'tea')?.evidence_message_ids).toEqual([1]);
  desk.undo('h1');
  expect(getFact(desk.store, 'tea')?.evidence_message_ids).toEqual([1, 99]);
});

test('an unreadable card and a row without its peer are left to a person', async () => {
  const desk = await healthyDesk();
  desk.other.exec(`UPDATE cards SET content_json = '["Pot'; PRAGMA foreign_keys = OFF`);
  desk.alias('ghost:1', 'nobody');
  expect(await remarks(desk.path, { fix: true })).toEqual({ json: 'fault', references: 'fault' });
  desk.peer('nobody').setCard(['Potter'], PAIR);
  expect(await remarks(desk.path)).toEqual({});
});

test('an unfinished import is a warning, which undoing it clears', async () => {
  const desk = await healthyDesk();
  const { historyId: id } = desk.store.write(() =>
    record(desk.store, { kind: 'import', title: 'Imported', ...OPERATOR, incomplete: true }),
  );
  expect(await remarks(desk.path, { fix: true })).toEqual({ import: 'warning' });
  desk.undo(id);
  expect(await remarks(desk.path)).toEqual({});
});

test('an unfinished forget is completed', async () => {
  const desk = await healthyDesk();
  desk.other.exec(`DELETE FROM messages WHERE id = ${desk.say('ada', 'zanzibar')}`);
  noteScrubDue(desk.store);
  const holdsIt = (): boolean => ['', '-wal'].some((suffix) => readFileSync(desk.path + suffix).includes('zanzibar'));
  expect([await remarks(desk.path), holdsIt()]).toEqual([{ forget: 'fault' }, true]);
  expect([await remarks(desk.path, { fix: true }), holdsIt()]).toEqual([{ forget: 'fixed' }, false]);
});

test.skipIf(process.platform === 'win32')(
  'a store that only the Python package wrote is closed to others, and not migrated',
  async () => {
    const db = join(scratchFolder(), 'python.sqlite');
    new Database(db).exec(base).close();
    chmodSync(db, 0o644);
    const bytes = readFileSync(db);
    expect(await remarks(db)).toEqual({ permissions: 'warning' });
    chmodSync(dirname(db), 0o755);
    expect(Object.keys(await remarks(db))).toEqual(['permissions']);
    expect(await remarks(db, { fix: true })).toEqual({ permissions: 'fixed' });
    expect([statSync(db).mode & 0o777, readFileSync(db).equals(bytes), readdirSync(dirname(db)).length]).toEqual([
      0o600,
      true,
      1,
    ]);
  },
);

test('a plugin whose Node or files have gone is installed again, and a stranger is left alone', async () => {
  const { path } = await healthyDesk();
  const hermesHome = scratchFolder();
  const folder = pluginFolder(hermesHome);
  expect(await remarks(path, { hermesHome })).toEqual({});
  installPlugin(readProfile(hermesHome));
  const record = join(folder, 'installation.json');
  writeFileSync(
    record,
    JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), node: join(hermesHome, 'node') }),
  );
  rmSync(join(folder, 'bridge.py'));
  expect((await runDoctor({ db: path, hermesHome })).checks.at(-1)).toMatchObject({ status: 'fault', count: 2 });
  expect(await remarks(path, { hermesHome, fix: true })).toEqual({ hermes_plugin: 'fixed' });

  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  expect(await remarks(path, { hermesHome, fix: true })).toEqual({ hermes_plugin: 'fault' });
});

test('a plugin from an earlier build is a warning, and is installed again on request', async () => {
  const [{ path }, hermesHome] = [new Desk(), scratchFolder()];
  installPlugin(readProfile(hermesHome));
  writeFileSync(join(pluginFolder(hermesHome), 'provider.py'), '# As it was, with fewer files');
  rmSync(join(pluginFolder(hermesHome), 'tools.py'));
  expect(await remarks(path, { hermesHome })).toMatchObject({ hermes_plugin: 'warning' });
  expect(await remarks(path, { hermesHome, fix: true })).toMatchObject({ hermes_plugin: 'fixed' });
});

test.each([
  ['cut short', (bytes: Buffer) => bytes.subarray(0, bytes.length / 2)],
  ['overwritten in the middle', (bytes: Buffer) => bytes.fill(0xff, 8_192, 24_576)],
  ['without its header', (bytes: Buffer) => bytes.fill(0, 0, 100)],
])('a file that is %s is reported with its backup, and not written to', async (_how, damage) => {
  const desk = await healthyDesk();
  const backup = await backUp(desk.store.db, desk.path, 'manual');
  desk.close();
  const bytes = damage(readFileSync(desk.path));
  writeFileSync(desk.path, bytes);
  const { ok, checks } = await runDoctor({ db: desk.path, fix: true });
  expect([ok, checks[0]?.status, checks[1]?.status]).toEqual([false, 'fault', 'skipped']);
  expect(checks[0]?.findings[0]?.fix).toContain(`memdesk restore ${backup}`);
  expect(readFileSync(desk.path).equals(bytes)).toBe(true);
});
