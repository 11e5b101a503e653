import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { HermesHistory, writeMemoryFile } from '../../server/testing/hermes-home.ts';
import type { ImportResult } from '../../shared/schemas/imports.ts';
import { test } from '../support/fixtures.ts';

const MARKDOWN = ['import', 'hermes-markdown'];

test("neither program repeats the other's Markdown import", async ({ memdesk, python, sandbox }) => {
  const home = join(sandbox.folder, 'home/.hermes');
  writeMemoryFile(home, 'USER.md', 'Throws pots\n§\nLives in Zürich,\nby the lake');
  writeMemoryFile(home, 'MEMORY.md', 'The kiln log is a spreadsheet');
  for (const [db, first, second] of [
    ['a.sqlite', memdesk, python],
    ['b.sqlite', python, memdesk],
  ] as const) {
    const args = ['--db', db, ...MARKDOWN, '--apply'];
    expect((await first.json<ImportResult>(args)).writes.facts_inserted).toBe(3);
    expect((await second.json<ImportResult>(args)).writes).toMatchObject({
      facts_inserted: 0,
      facts_skipped_existing: 3,
    });
  }
});

test("a running Hermes' history joins the Markdown import's peers, and can be undone", async ({ memdesk, sandbox }) => {
  const home = join(sandbox.folder, 'home/.hermes');
  const store = join(home, 'memory/local_memory.sqlite');
  writeMemoryFile(home, 'USER.md', '- Throws pots');
  const history = new HermesHistory(home).session('s1').say('s1', ['My token is madeUp-4471', '>Noted']);
  const sourceBytes = (): Buffer[] => ['state.db', 'state.db-wal'].map((name) => readFileSync(join(home, name)));
  const before = sourceBytes();

  expect(await memdesk.output([...MARKDOWN, '--dry-run'])).toContain('+ user: Throws pots');
  expect(existsSync(store)).toBe(false);
  expect(await memdesk.output([...MARKDOWN, '--apply'])).toContain('1 fact');
  const { history_id, backup_path } = await memdesk.json<ImportResult>(['import', 'hermes-sessions', '--apply']);
  expect(await memdesk.json(['messages'])).toMatchObject([
    { session_id: 's1', peer_id: 'user', content: 'My token is [redacted]', created_at: '2024-06-01 08:01:00' },
    { session_id: 's1', peer_id: 'assistant', content: 'Noted' },
  ]);
  expect(readFileSync(store).includes('madeUp')).toBe(false);
  expect(await memdesk.json(['facts', '--db', backup_path ?? ''])).toHaveLength(1);
  expect(sourceBytes()).toEqual(before);
  history.db.close();

  await memdesk.output(['undo', history_id ?? '']);
  expect(await memdesk.json(['messages'])).toEqual([]);
});
