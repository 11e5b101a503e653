import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import type { FindingDetail, FindingsPage } from '../../../shared/findings/schemas.ts';
import { viewFinding } from '../../browse/findings.ts';
import { trendOf } from '../../browse/trend.ts';
import { atOnce } from '../../jobs/turns.ts';
import { endpointOf } from '../../models/embeddings.ts';
import { embedAll } from '../../recall/meaning/embedder.ts';
import { createStore, openForReading } from '../../store/connection/open.ts';
import base from '../../store/migrations/000-base.sql?raw';
import type { Store } from '../../store/store.ts';
import { apiOf } from '../../testing/api.ts';
import { Desk, scratchFolder } from '../../testing/desk.ts';
import { startEmbeddingsServer } from '../../testing/embeddings-server.ts';
import { faultsIn, findingsIn, theFinding, unrelatedText } from '../../testing/findings.ts';
import { OPERATOR } from '../draft.ts';
import { forget } from '../forget/forget.ts';
import { changeSettings } from '../settings.ts';
import { dismiss } from './decide.ts';
import { healthOf } from './health.ts';
import { scanning } from './scan.ts';

function closing(store: Store): Store {
  onTestFinished(() => store.close());
  return store;
}

/** Every tenth fact has a copy. */
function messy(count: number): Desk {
  const desk = new Desk();
  desk.other.transaction(() => {
    for (let number = 0; number < count; number += 1)
      desk.fact(`f${number}`, unrelatedText(number - Number(number % 10 === 9)));
  })();
  return desk;
}

test('a scan that is cut off shows its progress, and another connection goes on from there', () => {
  const desk = messy(600);
  const steps = scanning(desk.store);
  while (healthOf(desk.store).examined.done === 0) steps.next();
  expect(healthOf(desk.store)).toMatchObject({ scanning: true, examined: { done: 200, total: 600 }, total: 20 });
  const next = closing(createStore(desk.path));
  expect(findingsIn(next)).toHaveLength(60);
  atOnce(steps);
  expect(healthOf(desk.store)).toMatchObject({ scanning: false, total: 60 });
});

test('a scan stops while another program has the lock, and does not wait for it', () => {
  const desk = messy(10);
  desk.other.exec('BEGIN IMMEDIATE');
  atOnce(scanning(desk.store));
  expect(healthOf(desk.store).scanning).toBe(true);
  desk.other.exec('COMMIT');
  expect(faultsIn(desk.store)).toEqual(['duplicate f8 f9']);
});

test('catching up after a new fact takes a few steps, however many facts there are', () => {
  const desk = messy(600);
  findingsIn(desk.store);
  desk.fact('new', unrelatedText(3));
  expect([...scanning(desk.store)].length).toBeLessThan(10);
  expect(faultsIn(desk.store)).toContain('duplicate f3 new');
});

test('after any edits, the findings are those that a scan from nothing gives', () => {
  const texts = ['Ada lives in Ghent', 'Ada lives in Porto', 'Ada rows', 'Ada flies tomorrow'];
  const statuses = ['active', 'active', 'candidate', 'retracted', 'gone'];
  const edit = fc.tuple(fc.nat(4), fc.constantFrom(...texts), fc.constantFrom(...statuses), fc.boolean());
  fc.assert(
    fc.property(fc.array(edit, { minLength: 4, maxLength: 14 }), (edits) => {
      const desk = new Desk();
      for (const [id, content, status, scans] of edits) {
        if (status === 'gone') desk.other.prepare('DELETE FROM facts WHERE id = ?').run(`f${id}`);
        else
          desk.other
            .prepare(
              `INSERT INTO facts (id, subject_peer_id, observer_peer_id, content, status, created_at)
               VALUES ('f' || @id, 'ada', 'sage', @content, @status, '2026-02-1' || @id || ' 10:00:00')
               ON CONFLICT DO UPDATE SET content = @content, status = @status`,
            )
            .run({ id: String(id), content, status });
        if (scans) findingsIn(desk.store);
      }
      const kept = [faultsIn(desk.store), healthOf(desk.store).total];
      desk.other.exec(`DELETE FROM desk_findings; DELETE FROM desk_finding_links;
                       INSERT INTO desk_unexamined (fact_id) SELECT id FROM facts`);
      expect(kept).toEqual([faultsIn(desk.store), faultsIn(desk.store).length]);
      desk.close();
    }),
    { seed: 17, numRuns: 150 },
  );
});

test.each([0, 150])('beside %i others, a repeat in other words is found once the facts are embedded', async (count) => {
  const embed = (text: string): number[] => {
    const own = /rows|oars/.test(text) ? 0 : 1 + Buffer.from(text).reduce((sum, byte) => (sum * 31 + byte) % 1021, 0);
    return Array.from({ length: 1024 }, (_, index) => (index === own ? 1 : 0));
  };
  const server = await startEmbeddingsServer(embed);
  onTestFinished(() => server.close());
  const desk = new Desk();
  for (let number = 0; number < count; number += 1) desk.fact(`f${number}`, unrelatedText(number));
  desk.fact('old', 'Ada rows on the river');
  desk.fact('new', 'Ada is out with the oars');
  expect(faultsIn(desk.store)).toEqual([]);
  changeSettings(desk.store, { 'embeddings.url': server.url, 'embeddings.model': 'all-minilm' });
  const endpoint = endpointOf(desk.store);
  if (endpoint) await embedAll(desk.store, endpoint, { factsOnly: true });
  expect(findingsIn(desk.store)).toContainEqual(
    expect.objectContaining({ fact_ids: ['old', 'new'], check: 'meaning' }),
  );
});

test.each([0, 150])('beside %i others, rows that another program has damaged do not stop the scan', (count) => {
  const desk = messy(count);
  const texts = [
    '',
    '\u0000',
    'Ada flies tomorrow',
    'Ada plans a trip on 31 February',
    'Ada flies tomorrow. '.repeat(20_000),
  ];
  const times = [
    'yesterday',
    '',
    '0000-01-01 00:00:00',
    '9999-12-31 23:59:59',
    '1700000000',
    '2026-02-01T10:00:00+02:00',
  ];
  for (const [index, content] of texts.entries())
    for (const created_at of times)
      desk.fact(
        `${index} ${created_at}`,
        `${content}${index > 1 ? ` ${unrelatedText(times.indexOf(created_at))}` : ''}`,
        { created_at },
      );
  desk.other.exec(`UPDATE facts SET evidence_json = '{', content = CAST(content AS BLOB) WHERE id LIKE '2 %';
                   INSERT INTO desk_fact_dates VALUES ('3 ', 'valid_until', 'soon');
                   INSERT INTO cards (subject_peer_id, observer_peer_id, content_json) VALUES ('ada', 'sage', '[1, "Flies"')`);
  const findings = findingsIn(desk.store);
  expect(healthOf(desk.store)).toMatchObject({ scanning: false, total: findings.length });
  for (const { id, fact_ids } of findings.filter(({ kind }) => kind === 'dated'))
    expect(viewFinding(desk.store, id).fact_ids).toEqual(fact_ids);
  expect(trendOf(desk.store).periods.at(-1)?.in_use).toBeGreaterThan(0);
});

test('a reader lists what a writer would, follows the file, and changes no byte', () => {
  const desk = messy(30);
  dismiss(desk.store, findingsIn(desk.store)[0]?.id ?? '');
  desk.fact('new', unrelatedText(3));
  const reader = closing(openForReading(desk.path));
  const bytes = (): Buffer[] => [desk.path, `${desk.path}-wal`].map((path) => readFileSync(path));
  const before = bytes();
  const read = faultsIn(reader);
  expect(bytes().map((now, index) => before[index]?.equals(now))).toEqual([true, true]);
  expect([read.length, read]).toEqual([3, faultsIn(desk.store)]);
  desk.other.exec(`DELETE FROM facts WHERE id = 'new'`);
  expect(faultsIn(reader)).toHaveLength(2);
});

test('a file that Memdesk has never written is scanned read-only, with the same counts in the status', async () => {
  const path = join(scratchFolder(), 'python.sqlite');
  const python = new Database(path);
  python.exec(
    `${base}; INSERT INTO peers (id, display_name, kind) VALUES ('ada', 'Ada', 'human'), ('sage', 'Sage', 'ai')`,
  );
  const add = python.prepare(
    `INSERT INTO facts (id, subject_peer_id, observer_peer_id, content) VALUES (?, 'ada', 'sage', ?)`,
  );
  for (const id of ['a', 'b']) add.run(id, 'Ada rows');
  const call = await apiOf(closing(openForReading(path)));
  const before = readFileSync(path);
  const list = (await call('GET', '/api/findings')).json<FindingsPage>();
  expect(list).toMatchObject({ total: 1, scanning: false, items: [{ kind: 'duplicate', fact_ids: ['a', 'b'] }] });
  expect((await call('GET', `/api/findings/${list.items[0]?.id}`)).json<FindingDetail>().fixes).toMatchObject([
    { context: null },
  ]);
  expect((await call('POST', `/api/findings/${list.items[0]?.id}/dismiss`)).statusCode).toBe(403);
  expect(readFileSync(path).equals(before)).toBe(true);
  add.run('c', 'Ada flies tomorrow');
  python.close();
  expect((await call('GET', '/api/status')).json()).toMatchObject({
    counts: { findings: 2 },
    findings: { by_kind: { dated: 1 } },
  });
});

test('forgetting leaves nothing of a finding, and the copies that stay are found again', async () => {
  const desk = new Desk().peer('zanzibar', 'Zanzibar');
  for (const id of ['quokka-1', 'quokka-2']) desk.fact(id, 'Keeps a quokka', { subject_peer_id: 'zanzibar' });
  desk.fact('quokka-3', 'Buys a quokka tomorrow', { subject_peer_id: 'zanzibar' });
  desk.setCard(['Keeps 2 quokkas'], { subject_peer_id: 'zanzibar', observer_peer_id: 'sage' });
  dismiss(desk.store, theFinding(desk.store, 'dated').id);
  for (const id of ['a', 'b']) desk.fact(id, 'Ada rows');
  findingsIn(desk.store);
  await forget(desk.store, { peer: 'zanzibar', keep: [], also: [] }, OPERATOR);
  expect(readFileSync(desk.path, 'latin1')).not.toMatch(/quokka|zanzibar/i);
  expect(faultsIn(desk.store)).toEqual(['duplicate a b']);
});

test('the trend counts facts learned, ended and in use, in a unit that reaches back to the first', () => {
  const desk = new Desk();
  desk.fact('holds', 'Ada rows');
  desk.fact('ended', 'Ada sings', { status: 'superseded', updated_at: '2026-03-03 10:00:00' });
  desk.fact('candidate', 'Ada paints', { status: 'candidate' });
  const busy = (): object[] => trendOf(desk.store).periods.filter(({ learned, ended }) => learned + ended > 0);
  expect(busy()).toEqual([
    { from: '2026-01-26', learned: 2, ended: 0, in_use: 2 },
    { from: '2026-03-02', learned: 0, ended: 1, in_use: 1 },
  ]);
  desk.fact('old', 'Ada swims', { created_at: '2024-05-05 10:00:00' });
  expect([trendOf(desk.store).unit, busy()[0]]).toEqual([
    'month',
    { from: '2024-05-01', learned: 1, ended: 0, in_use: 1 },
  ]);
});
