import { expect, onTestFinished, test } from 'vitest';
import { Desk } from '../../testing/desk.ts';
import { column, erase, filesWith } from '../../testing/forgetting.ts';
import { createStore } from '../connection/open.ts';
import type { Store } from '../store.ts';
import { backUp } from './backup.ts';
import { purgeIndexes } from './purge-indexes.ts';
import { restore } from './restore.ts';
import { claimSnapshots, refreshSnapshot, rewriteSnapshots } from './snapshot.ts';

/** Counts statements, since no timeout can stop a loop that never yields. */
function limitStatements(store: Store, most: number): void {
  const run = store.run.bind(store);
  const number = store.number.bind(store);
  let left = most;
  const counted = <T>(result: T): T => {
    left -= 1;
    if (left === 0) throw new Error('It does not end.');
    return result;
  };
  store.run = (...query) => counted(run(...query));
  store.number = (...query) => counted(number(...query));
}

test('a forget after a restore ends, and clears the log of changes on both sides of its jump', async () => {
  const desk = new Desk();
  const message = desk.say('ada', 'I keep zebrawood');
  desk.fact('zebrawood', 'Keeps timber', { evidence_message_ids: [message] });
  await restore(await backUp(desk.store.db, desk.path, 'manual'), desk.path);
  const store = createStore(desk.path);
  onTestFinished(() => store.close());
  limitStatements(store, 2_000);
  expect(await erase({ store }, { message })).toMatchObject({ complete: true, warnings: [] });
  expect(filesWith(desk, 'zebrawood')).toEqual([]);
});

function withLargeIndex(): Desk {
  const desk = new Desk();
  desk.say('ada', 'I keep zebrawood');
  for (let part = 0; part < 6; part += 1)
    desk.say('ada', Array.from({ length: 60_000 }, (_, word) => `${part}w${word.toString(36)}x${word}`).join(' '));
  desk.other.exec('DELETE FROM messages WHERE id = 1');
  return desk;
}

const blocksWith = (desk: Desk, word: string): unknown[] =>
  column(desk, `SELECT id FROM messages_fts_data WHERE instr(block, CAST('${word}' AS BLOB))`);

test('a large word index that another tool has set to merge at once is purged too', () => {
  const desk = withLargeIndex();
  desk.other.exec(`INSERT INTO messages_fts (messages_fts, rank) VALUES ('crisismerge', 2)`);
  desk.other.exec(`INSERT INTO messages_fts (messages_fts) VALUES ('rebuild')`);
  desk.other.exec(`DELETE FROM messages WHERE id = ${desk.say('ada', 'I keep zebrawood')}`);
  limitStatements(desk.store, 2_000);
  desk.store.write(() => [...purgeIndexes(desk.store)]);
  expect(blocksWith(desk, 'ebrawood')).toEqual([]);
});

test('a snapshot that is overtaken every time is given up with an error', async () => {
  const desk = new Desk();
  await refreshSnapshot(desk.store);
  const { store } = desk;
  const writeWhenFree = store.writeWhenFree.bind(store);
  let writes = 0;
  store.writeWhenFree = (...work) => {
    writes += 1;
    if (writes > 100) throw new Error('It does not end.');
    store.write(() => claimSnapshots(store));
    return writeWhenFree(...work);
  };
  await expect(rewriteSnapshots(store)).rejects.toThrow('keeps replacing');
});
