import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { writeMemoryFile } from '../../server/testing/hermes-home.ts';
import { test } from '../support/fixtures.ts';
import { HOUSEHOLD } from '../support/household.ts';

test('a bridge in shadow mode injects nothing, and sends the whole context once it is off', async ({
  memdesk,
  sandbox,
}) => {
  const db = ['--db', join(sandbox.folder, 'new.sqlite')];
  writeMemoryFile(sandbox.folder, 'USER.md', 'Keeps three newts');
  const conversation = { session_id: 'trial', agent: 'pip', hermes_home: sandbox.folder };
  const ask = async (request: object): Promise<unknown> =>
    JSON.parse(
      await memdesk.output(['bridge', ...db], { input: `${JSON.stringify({ id: 1, conversation, ...request })}\n` }),
    );
  const recall = { method: 'recall', query: 'How are my newts?' };

  await ask({ method: 'start' });
  await memdesk.output(['config', 'set', 'recall.shadow', 'true', ...db]);
  expect(await memdesk.output(['status', ...db])).toContain('Shadow mode is on');
  expect(await ask(recall)).toEqual({ id: 1, result: { text: '' } });

  const input = await memdesk.output(['shadow-log', ...db]);
  expect(JSON.parse(input)).toMatchObject({ query: recall.query, top_k_hit_rate: 1, acl_zero_leakage: true });
  const summary = await memdesk.json(['shadow-summary', ...db]);
  expect(summary).toMatchObject({ records: 1, mean_top_k_hit_rate: 1 });
  expect(await memdesk.json(['shadow-summary', '--log', '-'], { input })).toEqual(summary);

  await memdesk.output(['config', 'set', 'recall.shadow', 'false', ...db]);
  expect(await ask(recall)).toMatchObject({ result: { text: expect.stringContaining('# Local Memory') } });
});

test("a replay changes no byte of the Python package's store, and overwrites no file", async ({
  memdesk,
  python,
  sandbox,
}) => {
  const db = await python.writeStore(HOUSEHOLD);
  const before = readFileSync(db);
  const log = join(sandbox.folder, 'replay.jsonl');
  const replay = ['shadow-replay', '--db', db, '--hermes-home', sandbox.folder, '--log'];

  const summary = await memdesk.json([...replay, log]);
  expect(summary).toMatchObject({ records: 2, compared_records: 0, no_go_count: 0 });
  expect(await memdesk.json(['shadow-summary', '--log', log])).toEqual(summary);
  expect((await memdesk.run([...replay, db])).stderr).toContain('already exists');
  expect(readFileSync(db).equals(before)).toBe(true);
});
