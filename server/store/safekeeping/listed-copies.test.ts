import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { ListedCopy } from '../../../shared/schemas/backups.ts';
import { runDoctor } from '../../doctor/doctor.ts';
import { Desk, scratchFolder } from '../../testing/desk.ts';
import { openForWriting } from '../connection/open.ts';
import { setSetting } from '../tables/settings.ts';
import { backUp, backupsOf, copyStore } from './backup.ts';
import { listCopies, restoreListed } from './listed-copies.ts';
import { refreshSnapshot } from './snapshot.ts';

async function listed(): Promise<{ desk: Desk; copy: ListedCopy }> {
  const desk = new Desk();
  await backUp(desk.store.db, desk.path, 'manual');
  desk.fact('kiln', 'Ada owns a kiln');
  return { desk, copy: listCopies(desk.store)[0] as ListedCopy };
}

test('a request that is sent twice restores once, whether or not the first has finished', async () => {
  const { desk, copy } = await listed();
  const first = restoreListed(desk.store, copy);
  await expect(restoreListed(desk.store, copy)).rejects.toMatchObject({ code: 'conflict' });
  await first;
  desk.fact('tea', 'Ada drinks tea');
  const reopened = await openForWriting(desk.path);
  await expect(restoreListed(reopened, copy)).rejects.toMatchObject({ code: 'conflict' });
  reopened.close();
  expect([desk.facts(), backupsOf(desk.path).length]).toEqual([['Ada drinks tea'], 2]);
});

test('only a copy that the list showed is restored, and only as it was then', async () => {
  const { desk, copy } = await listed();
  const other = await listed();
  await expect(restoreListed(desk.store, other.copy)).rejects.toMatchObject({ code: 'not_found' });
  utimesSync(copy.path, 1, 1);
  await expect(restoreListed(desk.store, copy)).rejects.toMatchObject({ code: 'conflict' });
  expect(desk.facts()).toEqual(['Ada owns a kiln']);
});

test("a lost store's snapshot is listed for the store that took its place, and doctor points to it", async () => {
  const lost = new Desk();
  await refreshSnapshot(lost.store);
  lost.close();
  rmSync(lost.path);
  const desk = new Desk(lost.path);
  const path = join(dirname(desk.path), 'memdesk-snapshot.db');
  expect(listCopies(desk.store)).toMatchObject([{ path, kind: 'earlier_snapshot' }]);
  const { checks } = await runDoctor({ db: desk.path });
  expect(checks.find(({ name }) => name === 'snapshots')).toMatchObject({
    status: 'warning',
    findings: [{ fix: expect.stringContaining(`memdesk restore ${path} --db ${desk.path}`) }],
  });
});

test("a store does not take a neighbour's backups for its own because their names begin alike", async () => {
  const folder = scratchFolder();
  const [work, old] = [new Desk(join(folder, 'work')), new Desk(join(folder, 'work-old'))];
  await backUp(old.store.db, old.path, 'manual');
  expect(backupsOf(work.path)).toEqual([]);
});

test('pruning spares the last backup of a lost store', async () => {
  const lost = new Desk();
  const last = await backUp(lost.store.db, lost.path, 'before-import');
  lost.close();
  rmSync(lost.path);
  // A file system dates files by a coarse clock.
  await sleep(20);
  const desk = new Desk(lost.path);
  setSetting(desk.store, 'backups.keep', 1);
  const fresh = await backUp(desk.store.db, desk.path, 'before-import');
  expect(backupsOf(desk.path).map(({ path }) => path)).toEqual([fresh, last]);
});

test('a copy does not replace a file that took its name while it was being written', async () => {
  const desk = new Desk();
  const target = join(scratchFolder(), 'copy.bak');
  const copying = copyStore(desk.store.db, target);
  writeFileSync(target, 'Mine');
  await expect(copying).rejects.toThrow('exists already');
});
