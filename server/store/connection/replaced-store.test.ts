import { copyFileSync, existsSync, renameSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { runImport } from '../../importers/run.ts';
import type { ImportSource } from '../../importers/source.ts';
import { OPERATOR } from '../../review/draft.ts';
import { Desk, failureOf, scratchFolder } from '../../testing/desk.ts';
import { backUp } from '../safekeeping/backup.ts';
import { restore } from '../safekeeping/restore.ts';
import type { Store } from '../store.ts';
import { getMemo, setMemo } from '../tables/memos.ts';
import { createStore, followForReading, openForReading } from './open.ts';

function note(store: Store, text: string): void {
  store.write(() => setMemo(store, 'note', text));
}

function noteIn(path: string): string | undefined {
  const store = openForReading(path);
  const text = getMemo<string>(store, 'note');
  store.close();
  return text;
}

/** The backup says "backup", and the store, so far only in its WAL, "latest". */
async function inUse(): Promise<{ store: Store; path: string; backup: string }> {
  const path = `${scratchFolder()}/store.sqlite`;
  const store = createStore(path);
  note(store, 'backup');
  const backup = await backUp(store.db, path, 'manual');
  note(store, 'latest');
  return { store, path, backup };
}

function removeWal(path: string): void {
  for (const suffix of ['-wal', '-shm']) rmSync(path + suffix);
}

describe.skipIf(process.platform === 'win32')('a writer is refused, and spoils nothing, once its store is', () => {
  test.each<[string, (path: string, backup: string) => unknown, string | null]>([
    ['deleted', (path) => rmSync(path), null],
    ['emptied', (path) => truncateSync(path), null],
    ['renamed over', (path, backup) => renameSync(backup, path), 'backup'],
    ['copied over', (path, backup) => copyFileSync(backup, path), 'backup'],
    ['restored', (path, backup) => restore(backup, path), 'backup'],
    ['without its WAL', removeWal, 'latest'],
    ['copied over, without its WAL', (path, backup) => [removeWal(path), copyFileSync(backup, path)], 'backup'],
  ])('%s', async (_how, act, left) => {
    const { store, path, backup } = await inUse();
    await act(path, backup);
    expect(failureOf(() => note(store, 'lost')).code).toBe('unavailable');
    store.close();
    const next = createStore(path);
    expect([getMemo(next, 'note') ?? null, next.db.pragma('integrity_check', { simple: true })]).toEqual([left, 'ok']);
    next.close();
  });

  test('deleted in the middle of a write', async () => {
    const { store, path } = await inUse();
    expect(failureOf(() => store.write(() => rmSync(path))).message).toContain('was deleted');
    store.close();
  });

  test('moved away, and the moved file has every acknowledged write', async () => {
    const { store, path } = await inUse();
    renameSync(path, `${path}.old`);
    store.close();
    expect([noteIn(`${path}.old`), existsSync(`${path}-wal`)]).toEqual(['latest', false]);
  });

  test('replaced, even if it finds out after another writer has moved on', async () => {
    const { store, path, backup } = await inUse();
    const slow = createStore(path);
    renameSync(backup, path);
    store.close();
    const next = createStore(path);
    note(next, 'new');
    slow.close();
    expect(noteIn(path)).toBe('new');
    next.close();
  });
});

test.skipIf(process.platform === 'win32')('a long-lived reader follows a store that is replaced', async () => {
  const { store, path, backup } = await inUse();
  store.close();
  const reader = followForReading(path);
  renameSync(backup, path);
  expect(getMemo(reader(), 'note')).toBe('backup');
  reader().close();
});

test('a checkpoint by another program, or a new date on the file, does not stop a writer', async () => {
  const { store, path } = await inUse();
  new Database(path).exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)').close();
  note(store, 'after the checkpoint');
  utimesSync(path, 1, 1);
  note(store, 'after the touch');
  store.close();
  expect(noteIn(path)).toBe('after the touch');
});

test('an import fails if a restore takes away the rows that it has written', async () => {
  const desk = new Desk();
  const backup = await backUp(desk.store.db, desk.path, 'manual');
  const peers = (from: number) =>
    Array.from({ length: 5_000 }, (_, n) => ({
      id: `p${from + n}`,
      display_name: 'P',
      kind: 'human' as const,
      metadata: {},
    }));
  const source: ImportSource = {
    title: 'Import',
    description: { kind: 'test' },
    async *read() {
      yield { peers: peers(0) };
      await restore(backup, desk.path);
      yield { peers: peers(5_000).slice(0, 1) };
    },
  };
  const target = { existing: desk.store, open: async () => ({ store: desk.store, backupPath: null }) };
  await expect(runImport(source, target, OPERATOR, () => {})).rejects.toThrow('restored meanwhile');
  expect(desk.store.number('SELECT count(*) FROM peers')).toBe(3);
});
