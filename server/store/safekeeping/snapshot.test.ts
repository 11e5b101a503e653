import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Desk, failureOf, scratchFolder } from '../../testing/desk.ts';
import { openForReading, openForWriting } from '../connection/open.ts';
import { backUp, copyStore } from './backup.ts';
import { restore } from './restore.ts';
import { refreshSnapshot } from './snapshot.ts';
import { snapshotsOf } from './snapshot-owners.ts';

const SHARED = 'memdesk-snapshot.db';

function deskWith(fact: string, path?: string): Desk {
  const desk = new Desk(path);
  desk.fact(fact, fact);
  return desk;
}

const snapshotNames = (folder: string): string[] => readdirSync(folder).filter((name) => name.endsWith('.db'));

/** The facts in each snapshot of a folder, by its name. */
function snapshotsIn(folder: string): Record<string, string[]> {
  const factsOf = (name: string): string[] => {
    const copy = openForReading(join(folder, name));
    const ids = copy.column<string>('SELECT id FROM facts ORDER BY id');
    copy.close();
    return ids;
  };
  return Object.fromEntries(snapshotNames(folder).map((name) => [name, factsOf(name)]));
}

async function refreshAfter(hours: number, desk: Desk): Promise<void> {
  const then = new Date(Date.now() - hours * 3_600_000);
  for (const name of snapshotNames(dirname(desk.path))) utimesSync(join(dirname(desk.path), name), then, then);
  await refreshSnapshot(desk.store);
}

function lose(desk: Desk): void {
  desk.close();
  rmSync(desk.path);
}

const adviceFor = (path: string): string => failureOf(() => openForReading(path)).message;

const TAKERS = [
  ['this version', (desk: Desk) => refreshSnapshot(desk.store)],
  ['the first release', (desk: Desk) => copyStore(desk.store.db, join(dirname(desk.path), SHARED))],
] as const;

test.each(TAKERS)("a lost store's snapshot by %s outlives a new store that outgrows it", async (_by, take) => {
  const lost = deskWith('old');
  const folder = dirname(lost.path);
  await take(lost);
  const bytes = readFileSync(join(folder, SHARED));
  lose(lost);
  const second = new Desk(lost.path);
  for (const fact of ['a', 'b', 'c']) {
    await refreshAfter(2, second);
    second.fact(fact, fact);
  }
  lose(second);
  await refreshAfter(2, deskWith('third', lost.path));
  expect(readFileSync(join(folder, SHARED)).equals(bytes)).toBe(true);
  expect(snapshotsIn(folder)).toEqual({
    [SHARED]: ['old'],
    'store.sqlite-snapshot.db': ['a', 'b'],
    'store.sqlite-snapshot-2.db': ['third'],
  });
});

test.each(TAKERS)('a snapshot by %s is kept fresh by its own store, and by no other', async (_by, take) => {
  const folder = scratchFolder();
  const [a, b] = [deskWith('a', join(folder, 'a.sqlite')), deskWith('b', join(folder, 'b.sqlite'))];
  await take(a);
  await refreshAfter(2, b);
  a.fact('later', 'later');
  await refreshAfter(2, a);
  expect(snapshotsIn(folder)).toEqual({ [SHARED]: ['a', 'later'], 'b.sqlite-snapshot.db': ['b'] });
});

test.each(TAKERS)("a lost store is not told to restore its neighbour's snapshot by %s", async (_by, take) => {
  const folder = scratchFolder();
  const a = deskWith('a', join(folder, 'a.sqlite'));
  await take(a);
  expect(adviceFor(join(folder, 'b.sqlite'))).not.toContain(SHARED);
  lose(a);
  expect(adviceFor(a.path)).toContain(`memdesk restore ${join(folder, SHARED)} --db ${a.path}`);
});

test('a store that was copied from another takes a snapshot of its own', async () => {
  const a = deskWith('a');
  const folder = dirname(a.path);
  await refreshSnapshot(a.store);
  await copyStore(a.store.db, join(folder, 'b.sqlite'));
  const b = await openForWriting(join(folder, 'b.sqlite'));
  await refreshSnapshot(b);
  b.close();
  expect(snapshotNames(folder).sort()).toEqual(['b.sqlite-snapshot.db', SHARED]);
});

test("an older copy that is put in the store's place does not overwrite the newer snapshot", async () => {
  const desk = deskWith('old');
  await refreshSnapshot(desk.store);
  const backup = await backUp(desk.store.db, desk.path, 'manual');
  desk.fact('new', 'new');
  await refreshAfter(2, desk);
  lose(desk);
  copyFileSync(backup, desk.path);
  const store = await openForWriting(desk.path);
  utimesSync(join(dirname(desk.path), SHARED), 1, 1);
  await refreshSnapshot(store);
  store.close();
  expect(snapshotsIn(dirname(desk.path))[SHARED]).toEqual(['new', 'old']);
});

test.each([
  ['a backup, over the store', false],
  ['the snapshot, after a loss', true],
])('restoring %s carries on with the same snapshot', async (_what, isLost) => {
  const desk = deskWith('old');
  const folder = dirname(desk.path);
  const backup = await backUp(desk.store.db, desk.path, 'manual');
  await refreshSnapshot(desk.store);
  if (isLost) lose(desk);
  await restore(isLost ? join(folder, SHARED) : backup, desk.path);
  const store = await openForWriting(desk.path);
  store.write(() => store.run(`UPDATE facts SET id = 'changed'`));
  utimesSync(join(folder, SHARED), 1, 1);
  await refreshSnapshot(store);
  store.close();
  expect(snapshotsIn(folder)).toEqual({ [SHARED]: ['changed'] });
});

test('a snapshot that is dated ahead of the clock is taken again', async () => {
  const desk = deskWith('old');
  await refreshSnapshot(desk.store);
  desk.fact('new', 'new');
  await refreshAfter(-24 * 365, desk);
  expect(snapshotsIn(dirname(desk.path))).toEqual({ [SHARED]: ['new', 'old'] });
});

test('a damaged store does not replace its good snapshot', async () => {
  const desk = deskWith('old');
  await refreshSnapshot(desk.store);
  const page = desk.store.number(`SELECT rootpage - 1 FROM sqlite_master WHERE name = 'facts'`);
  desk.close();
  writeFileSync(desk.path, readFileSync(desk.path).fill(0xff, page * 4_096, (page + 1) * 4_096));
  const store = await openForWriting(desk.path);
  utimesSync(join(dirname(desk.path), SHARED), 1, 1);
  await expect(refreshSnapshot(store)).rejects.toThrow('damaged');
  store.close();
  expect(snapshotsIn(dirname(desk.path))).toEqual({ [SHARED]: ['old'] });
});

test.skipIf(process.platform === 'win32')(
  'a link to a store leads to the same copies, even once it is lost',
  async () => {
    const desk = deskWith('old');
    const link = join(scratchFolder(), 'link.sqlite');
    symlinkSync(desk.path, link);
    const linked = await openForWriting(link);
    const backup = await backUp(linked.db, link, 'manual');
    await refreshSnapshot(linked);
    linked.close();
    expect([readdirSync(dirname(link)), snapshotsIn(dirname(desk.path))]).toEqual([
      ['link.sqlite'],
      { [SHARED]: ['old'] },
    ]);
    expect(snapshotsOf(link).map(({ path, kind }) => [basename(path), kind])).toEqual([[SHARED, 'current']]);
    lose(desk);
    expect(adviceFor(link)).toContain(SHARED);
    await restore(backup, link);
    expect(existsSync(desk.path)).toBe(true);
  },
);
