import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { openForReading, openForWriting } from '../../store/connection/open.ts';
import { digest } from '../../store/ids.ts';
import { ANALYSIS_FORMAT, countUnindexedFacts } from '../../store/indexes/term-index.ts';
import type { Store } from '../../store/store.ts';
import { scratchFolder } from '../../testing/desk.ts';
import { loadDump } from '../../testing/sql-dump.ts';
import { find } from '../find.ts';
import { operatorScope } from '../scope.ts';
import { searchTermsOf } from '../text/word-parts.ts';
import { indexNextBatch } from './indexer.ts';

const TEXTS = ['The retry logic lives in fetchUserProfile', '来週は京都へ行きます', 'تعمل في المستشفى', 'גרה בירושלים'];
const QUERIES = ['user profile', '京都', 'مستشفى', 'ירושלים'];

/** A store of that format, whose index has passed over the texts as facts and messages, and over a passage. */
function storeOf(format: number, fillers: number): string {
  const path = join(scratchFolder(), 'store.sqlite');
  loadDump(readFileSync(join(import.meta.dirname, `../../store/fixtures/format-${format}.sql`), 'utf8'), path);
  const db = new Database(path);
  db.transaction(() => {
    for (const [id, content] of [...TEXTS, ...Array.from({ length: fillers }, (_, n) => `Filler ${n}`)].entries()) {
      db.prepare(`INSERT INTO facts (id, content, subject_peer_id, observer_peer_id) VALUES (?, ?, 'ada', 'sage')`).run(
        `t${id}`,
        content,
      );
      db.prepare(
        `INSERT INTO messages (session_id, peer_id, role, content) SELECT min(id), 'ada', 'user', ? FROM sessions`,
      ).run(content);
    }
    if (format === 0) return;
    db.exec(`
      DELETE FROM desk_changed; UPDATE desk_indexed_messages SET through_id = (SELECT max(id) FROM messages);
      UPDATE desk_passages SET content = '${TEXTS[0]}'`);
  })();
  db.close();
  return path;
}

function search(store: Store, within: 'facts' | 'messages'): { found: string[]; partial: boolean } {
  const results = QUERIES.map((text) => find(store, operatorScope(store), { in: within as 'facts', text, limit: 1 }));
  return {
    found: results.flatMap(({ hits }) => hits.map(({ row }) => row.content)),
    partial: results.every(({ partial }) => partial),
  };
}

function closedAfterwards(store: Store): Store {
  onTestFinished(() => store.close());
  return store;
}

test.each(['facts', 'messages'] as const)('a reader finds all %s of a small store with an older index', (within) => {
  expect(search(closedAfterwards(openForReading(storeOf(1, 0))), within)).toEqual({ found: TEXTS, partial: false });
});

test.each([
  [0, 'facts'],
  [0, 'messages'],
  [1, 'facts'],
  [1, 'messages'],
] as const)('a reader of a large store of format %i finds words inside the sentences of its %s', (format, within) => {
  const store = closedAfterwards(openForReading(storeOf(format, 1_100)));
  expect(search(store, within)).toEqual({ found: TEXTS.slice(1), partial: true });
});

test('an older index is built again in batches, and search works after each', async () => {
  const store = closedAfterwards(await openForWriting(storeOf(1, 1_500)));
  const repoId = store.column<string>('SELECT repo_id FROM desk_passages')[0] ?? '';
  const passages = (): number =>
    find(store, operatorScope(store), { in: 'passages', repoId, text: 'profile', limit: 1 }).hits.length;
  expect([search(store, 'facts').partial, passages()]).toEqual([true, 0]);
  do
    for (const within of ['facts', 'messages'] as const) {
      const { found, partial } = search(store, within);
      // Only our own index has the words of an identifier.
      expect(found).toEqual(expect.arrayContaining(partial ? TEXTS.slice(1) : TEXTS));
    }
  while (indexNextBatch(store));
  expect([search(store, 'facts').partial, search(store, 'messages').partial, passages()]).toEqual([false, false, 1]);
});

test("the first use of a Python package's file queues each fact once", async () => {
  const store = closedAfterwards(await openForWriting(storeOf(0, 10)));
  expect(countUnindexedFacts(store)).toBe(store.number('SELECT count(*) FROM facts'));
});

test('a change to the terms of a text comes with a migration that has every row indexed again', () => {
  const sample = `${TEXTS.join(' ')} Zoë's children bought 85,000 e-mails, C++ and 🐝 in Łódź. Казани l'école PDF\u200cها ۱۲ 서울로 ข้าว`;
  const advice = 'Add a migration like 006, and raise ANALYSIS_FORMAT';
  expect([ANALYSIS_FORMAT, digest(...searchTermsOf(sample))], advice).toEqual([6, '2c68904d25141f46c93b']);
});
