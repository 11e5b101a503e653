import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { OPERATOR } from '../review/draft.ts';
import { Desk, scratchFolder } from '../testing/desk.ts';
import { HermesHistory, writeMemoryFile } from '../testing/hermes-home.ts';
import { startHonchoServer } from '../testing/honcho-server.ts';
import { JUNK_TIMEOUT, junkBytes, junkNumber, junkText, mutated, mutation, refusalOf, runs } from '../testing/junk.ts';
import { IDENTITY_MAP, scratchHome, WORKSPACE } from '../testing/junk-imports.ts';
import { findHermesHomes } from './hermes/discover.ts';
import { markdownSource } from './hermes/markdown.ts';
import { hermesSessionsSource } from './hermes/sessions.ts';
import { honchoApiSource } from './honcho/api-source.ts';
import { findHonchoConfig } from './honcho/hermes-config.ts';
import { previewImport, runImport } from './run.ts';
import type { ImportSource } from './source.ts';

/** The import ends or is refused, and either way leaves no row that points at nothing. */
async function expectSoundImport(source: () => ImportSource): Promise<void> {
  const desk = new Desk();
  const { store } = desk;
  await refusalOf(() =>
    runImport(source(), { existing: store, open: async () => ({ store, backupPath: null }) }, OPERATOR, () => {}),
  );
  expect(desk.other.pragma('foreign_key_check')).toEqual([]);
  desk.close();
}

test('junk in a memory file is imported or refused', JUNK_TIMEOUT, async () => {
  const profileHome = scratchHome();
  const files = junkBytes(
    fc.constantFrom('Likes tea\n§\nOwns a kiln\n', '# Ada\n## Likes\n- Tea\n  green\n1. Figs\n---\n'),
  );
  await fc.assert(
    fc.asyncProperty(files, files, async (user, memory) => {
      writeMemoryFile(profileHome, 'USER.md', user);
      writeMemoryFile(profileHome, 'MEMORY.md', memory);
      expect(findHermesHomes()).toBeInstanceOf(Array);
      await expectSoundImport(() => markdownSource({ profileHome }));
    }),
    runs(25),
  );
});

test("junk in any column of Hermes' history is imported or refused", JUNK_TIMEOUT, async () => {
  scratchHome();
  const columns = fc.constantFrom(
    ...[
      'id',
      'source',
      'user_id',
      'parent_session_id',
      'started_at',
      'end_reason',
      'title',
      'model_config',
      'chat_id',
      'chat_type',
    ].map((name) => ['sessions', name]),
    ...['content', 'content', 'timestamp', 'timestamp', 'active', 'compacted'].map((name) => ['messages', name]),
  );
  const parts = mutated(fc.constant([{ type: 'text', text: 'Tea' }])).map((value) => `\0json:${JSON.stringify(value)}`);
  const cell = fc.oneof(junkText, junkNumber, parts, fc.constantFrom(null, 'a', 'b', Buffer.from('blob')));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(columns, cell, fc.constantFrom(1, 2)), { minLength: 1, maxLength: 6 }),
      async (cells) => {
        const hermesHome = scratchFolder();
        const history = new HermesHistory(hermesHome)
          .session('a', { source: 'telegram', user_id: '7', chat_type: 'dm', end_reason: 'compression' })
          .session('b', { parent_session_id: 'a' })
          .say('a', ['I like tea', '>Noted'])
          .say('b', ['And figs']);
        for (const [[table, column], value, row] of cells)
          history.db.prepare(`UPDATE OR IGNORE ${table} SET ${column} = ? WHERE rowid = ?`).run(value, row);
        history.db.close();
        await expectSoundImport(() => hermesSessionsSource({ hermesHome }));
      },
    ),
    runs(40),
  );
});

test("junk in any of Honcho's replies, or in an identity map, is imported or refused", JUNK_TIMEOUT, async () => {
  scratchHome();
  let spoilNext: (body: unknown) => unknown = (body) => body;
  const honcho = await startHonchoServer(WORKSPACE, {
    unchecked: true,
    intercept: (_, reply) => ({ ...reply, body: spoilNext(reply.body) }),
  });
  onTestFinished(() => honcho.close());
  const maps = fc.oneof({ weight: 3, arbitrary: fc.constant(IDENTITY_MAP) }, mutated(fc.constant(IDENTITY_MAP)));
  await fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat(10)), mutation, maps, async (spoiltReply, spoil, identityMap) => {
      let replies = 0;
      spoilNext = (body) => (replies++ === spoiltReply ? spoil(body) : body);
      await expectSoundImport(() => honchoApiSource({ baseUrl: honcho.baseUrl, identityMap }));
    }),
    runs(40),
  );
});

test('a name that is half a character is refused in words', async () => {
  scratchHome();
  const honcho = await startHonchoServer(WORKSPACE, { unchecked: true });
  onTestFinished(() => honcho.close());
  const source = honchoApiSource({ baseUrl: honcho.baseUrl, workspace: '\ud800' });
  const preview = (): Promise<unknown> => previewImport(source, { path: '', store: null }, () => {});
  expect(await refusalOf(preview)).toContain('cannot be the name');
});

test("junk in Hermes' Honcho settings is passed over", JUNK_TIMEOUT, () => {
  const path = join(scratchHome(), 'honcho.json');
  const config = fc.constant({ baseUrl: 'http://127.0.0.1/v3', apiKey: 'key', hosts: { hermes: { workspace: 'w' } } });
  fc.assert(
    fc.property(junkBytes(mutated(config).map((value) => JSON.stringify(value))), (bytes) => {
      writeFileSync(path, bytes);
      expect(findHonchoConfig()?.workspace ?? '').toBeTypeOf('string');
    }),
    runs(100),
  );
});
