import { existsSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openForWriting } from '../../store/connection/open.ts';
import { backUp } from '../../store/safekeeping/backup.ts';
import { refreshSnapshot } from '../../store/safekeeping/snapshot.ts';
import { SHARED_NAME } from '../../store/safekeeping/snapshot-owners.ts';
import { Desk, scratchFolder } from '../../testing/desk.ts';
import { erase, filesWith, holds } from '../../testing/forgetting.ts';

const REQUEST = { fact: 'f', delete_backups: true };

async function backedUp(): Promise<{ desk: Desk; backup: string }> {
  const desk = new Desk();
  desk.fact('f', 'Collects zebrawood');
  await refreshSnapshot(desk.store);
  return { desk, backup: await backUp(desk.store.db, desk.path, 'manual') };
}

function moveAndLink(path: string): string {
  const moved = join(scratchFolder(), 'moved');
  renameSync(path, moved);
  symlinkSync(moved, path);
  return moved;
}

test('through a link to the store, the copies beside the file and beside the link are cleared', async () => {
  const { desk, backup } = await backedUp();
  const link = join(scratchFolder(), 'link.sqlite');
  symlinkSync(desk.path, link);
  const store = await openForWriting(link);
  onTestFinished(() => store.close());
  const other = await backUp(store.db, link, 'manual');
  const receipt = await erase({ store }, REQUEST);
  expect([receipt.complete, [backup, other].filter(existsSync), filesWith(desk, 'zebrawood')]).toEqual([true, [], []]);
});

test('a backup or a snapshot that is a link is cleared where its file is', async () => {
  const { desk, backup } = await backedUp();
  const [movedBackup, movedSnapshot] = [moveAndLink(backup), moveAndLink(join(dirname(desk.path), SHARED_NAME))];
  const { deleted_backups } = await erase(desk, REQUEST);
  expect([existsSync(movedBackup), holds(movedSnapshot, 'zebrawood')]).toEqual([false, false]);
  expect(deleted_backups).toEqual([backup, movedBackup]);
});

test('a link that is named like a backup deletes no live store and no other file', async () => {
  const [{ desk, backup }, other, letter] = [await backedUp(), new Desk(), join(scratchFolder(), 'letter.txt')];
  writeFileSync(letter, 'Dear Ada');
  const targets = [desk.path, other.path, letter];
  for (const [index, target] of targets.entries()) symlinkSync(target, `${desk.path}-${index}.bak`);
  const { deleted_backups, backups } = await erase(desk, REQUEST);
  expect([deleted_backups, targets.filter(existsSync)]).toEqual([[backup], targets]);
  expect(backups).toEqual([`${desk.path}-1.bak`, `${desk.path}-2.bak`]);
});

test('the backups of a store whose name begins alike stay', async () => {
  const { desk, backup } = await backedUp();
  const neighbour = new Desk(`${desk.path}-work`);
  await backUp(neighbour.store.db, neighbour.path, 'manual');
  expect((await erase(desk, REQUEST)).deleted_backups).toEqual([backup]);
});
