import { join } from 'node:path';
import { expect } from '@playwright/test';
import Database from 'better-sqlite3';
import { PATCH_TYPES } from '../../shared/patch-types.ts';
import { test } from '../support/fixtures.ts';
import { HOUSEHOLD, PAIR } from '../support/household.ts';
import type { StoreDescription } from '../support/python-package.ts';

const STORE: StoreDescription = {
  ...HOUSEHOLD,
  peers: [
    ...(HOUSEHOLD.peers ?? []),
    { id: 'telegram-5', display_name: '5', kind: 'human', metadata: { external_id: '5' } },
  ],
  aliases: [
    { alias: 'user', peer_id: 'noor', verified: true },
    { alias: 'telegram:5', peer_id: 'telegram-5' },
  ],
  facts: [
    { id: 'home', ...PAIR, content: 'Noor lives in Utrecht', evidence_message_ids: [2, 4] },
    {
      id: 'c1',
      ...PAIR,
      content: 'Noor likes 茶',
      status: 'candidate',
      confidence: 0.7,
      source: 'honcho-api-conclusion',
    },
    { id: 'c2', ...PAIR, content: 'Noor has two kilns', status: 'candidate' },
  ],
  summaries: [
    { session_id: 'chat', content: 'Studio news.', covered_from_message_id: 1, covered_to_message_id: 2, model: 'm' },
  ],
};

/** The schema's meaning, without the case and spacing of its text. */
function baseSchemaOf(path: string): string[] {
  const db = new Database(path, { readonly: true });
  const statements = db
    .prepare<[], string>(`SELECT sql FROM sqlite_master WHERE sql NOTNULL AND name NOT GLOB 'desk_*' ORDER BY name`)
    .pluck()
    .all();
  db.close();
  return statements.map((sql) => sql.toLowerCase().replace(/\s+/g, ''));
}

test('a store that Memdesk creates has the schema of the Python package, which can write to it', async ({
  memdesk,
  python,
  sandbox,
}) => {
  const ours = join(sandbox.folder, 'ours.sqlite');
  await memdesk.output(['init', '--db', ours]);
  expect(baseSchemaOf(ours)).toEqual(baseSchemaOf(await python.writeStore({})));
  await python.writeStore(STORE, ours);
  expect(await python.json(['--db', ours, 'search', 'utrecht'])).toMatchObject([{ id: 'home' }]);
});

test('the Python package uses a store with dates and pins, and drops an ended fact once it is superseded', async ({
  memdesk,
  python,
  serve,
}) => {
  const db = await python.writeStore(STORE);
  const server = await serve(db);
  const pair = { peer: 'noor', observer: 'pip' };
  const told = (): Promise<string> => python.output(['--db', db, 'context', '--peer', 'noor', '--observer', 'pip']);
  await server.api('editFact', { params: { id: 'home' }, body: { valid_until: '2020-01-01', pinned: true } });
  await server.api('addFact', { body: { ...pair, content: 'Noor lives in Delft', valid_from: '2999-01-01' } });
  await python.output(['--db', db, 'fact', 'add', 'Noor fires raku', '--peer', 'noor', '--observer', 'pip']);
  for (const text of ['Utrecht', 'Delft', 'raku']) expect(await told()).toContain(text);
  expect((await server.api('listFacts', { query: { phase: 'holds' } })).items).toMatchObject([
    { content: 'Noor fires raku' },
  ]);

  await server.api('setFactStatus', { body: { ids: ['home'], status: 'superseded' } });
  expect(await told()).not.toContain('Noor lives in Utrecht');
  expect(await memdesk.json(['--db', db, 'doctor'])).toMatchObject({ ok: true });
});

test("every packet holds all that the Python package's does, and the context command prints the same text, besides recent sessions", async ({
  memdesk,
  python,
  serve,
}) => {
  const db = await python.writeStore(STORE);
  const server = await serve(db);
  const flagsOf = (query: object): string[] =>
    Object.entries(query).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const pair = { peer: 'user', observer: 'pip' };

  for (const type of PATCH_TYPES) {
    const query = { reflection: { session: 'chat', observer: 'pip' }, 'peer-review': {} }[type as string] ?? pair;
    const theirs = await python.json<Record<string, unknown>>(['--db', db, `${type}-packet`, ...flagsOf(query)]);
    expect(await server.api('packet', { params: { type }, query })).toMatchObject(theirs);
  }
  for (const query of [pair, { ...pair, session: 'chat' }, { peer: 'emil', observer: 'pip' }]) {
    const command = ['--db', db, 'context', ...flagsOf(query)];
    expect(await memdesk.output(command)).toBe(await python.output(command));
  }
});
