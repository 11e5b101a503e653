import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { HermesHistory, writeMemoryFile } from '../../server/testing/hermes-home.ts';
import type { ImportResult } from '../../shared/schemas/imports.ts';
import { ROOT } from '../setup/commands.js';
import { venvProgram } from '../setup/python.js';
import { test } from '../support/fixtures.ts';
import { emptied } from '../support/other-makers.ts';
import { program } from '../support/sandbox.ts';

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

test("of a history that Hermes wrote, a kanban worker's sessions stay out, and a branch adds only its own turns", async ({
  memdesk,
  sandbox,
  python: _installed,
}) => {
  const chat = { source: 'telegram', user_id: '1', session_key: 'agent:main:telegram:dm:1' };
  const sessions = [
    { session_id: 'worker', source: 'cli', said: ['work kanban task t_0a1b2c3d', 'On it'], end: 'compression' },
    { session_id: 'more-work', source: 'cli', parent_session_id: 'worker', said: ['[CONTEXT SUMMARY]: Work', 'Done'] },
    // The gateway's /branch ends the parent as a reset does, and stays in the same chat.
    { session_id: 'chat', ...chat, said: ['Order clay', 'Ordered'], end: 'session_switch' },
    {
      session_id: 'branch',
      ...chat,
      parent_session_id: 'chat',
      model_config: { _branched_from: 'chat' },
      said: ['Order clay', 'Ordered', 'And glaze'],
    },
  ];
  const hermes = program(emptied(sandbox), venvProgram('python'), join(ROOT, 'e2e/python/write_history.py'));
  await hermes.output([], { input: JSON.stringify(sessions) });

  const { stdout, stderr } = await memdesk.run(['import', 'hermes-sessions', '--apply']);
  expect(stdout + stderr).toContain('Left out 2 sessions');
  expect(await memdesk.json(['messages'])).toMatchObject([
    { session_id: 'chat', content: 'Order clay' },
    { session_id: 'chat', content: 'Ordered' },
    { session_id: 'branch', content: 'And glaze' },
  ]);
});
