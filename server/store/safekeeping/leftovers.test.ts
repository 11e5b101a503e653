import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../testing/desk.ts';
import { createStore, openForWriting } from '../connection/open.ts';

test("the next write removes what a killed backup or preparation left, and nobody else's files", async () => {
  const folder = scratchFolder();
  createStore(join(folder, 'store.sqlite')).close();
  const ended = spawnSync(process.execPath, ['--version']).pid;
  const abandoned = [
    `store.sqlite-1.bak.${ended}.partial`,
    `store.sqlite-1.bak.${ended}.partial-journal`,
    `memdesk-snapshot.db.${ended}.partial`,
    'store.sqlite-preparing',
  ];
  const kept = [`store.sqlite-2.bak.${process.pid}.partial`, 'store.sqlite-3.bak', `film.${ended}.partial`];
  for (const name of [...abandoned, ...kept]) writeFileSync(join(folder, name), '');

  (await openForWriting(join(folder, 'store.sqlite'))).close();
  expect(readdirSync(folder).sort()).toEqual([...kept, 'store.sqlite'].sort());
});
