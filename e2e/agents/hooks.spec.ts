import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import Database from 'better-sqlite3';
import { GITHUB_TOKEN } from '../../server/testing/credentials.ts';
import type { Message } from '../../shared/schemas/rows.ts';
import { expectAccessibleWideAndNarrow } from '../support/browsing.ts';
import { test as base, button } from '../support/dashboard.ts';
import { MEMDESK_BIN } from '../support/fixtures.ts';
import { program } from '../support/sandbox.ts';

interface Hooks {
  db: string;
  home: string;
  /** Runs the hook on a prompt, and gives what it printed. It must exit with 0. */
  prompt: (text: string) => Promise<string>;
  said: () => Promise<string[]>;
}

const eventOf = (prompt: string): string =>
  JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'one', turn_id: prompt.slice(0, 10), prompt });

const test = base.extend<Hooks>({
  db: ({ sandbox }, provide) => provide(join(sandbox.folder, "it's mine.sqlite")),
  home: ({ sandbox }, provide) => provide(sandbox.env.HOME ?? ''),
  prompt: ({ memdesk, db }, provide) =>
    provide((text) => memdesk.output(['--db', db, 'hook', '--agent', 'codex'], { input: eventOf(text) })),
  said: ({ memdesk, db }, provide) =>
    provide(async () =>
      (await memdesk.json<Message[]>(['messages', '--db', db]))
        .toSorted((a, b) => a.id - b.id)
        .map(({ content }) => content),
    ),
});

function stateFiles(home: string, ending: string): string[] {
  const folder = join(home, '.local/state/memdesk');
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
}

const hostRow = (page: Page, name: string): ReturnType<Page['locator']> =>
  page.getByRole('list', { name: 'Agents to connect' }).getByRole('listitem').filter({ hasText: name }).first();

test('wrong usage and bad input print an empty object, and doctor says what happened', async ({ memdesk, db }) => {
  await memdesk.output(['init', '--db', db]);
  const attempts: [string[], string | Uint8Array, string][] = [
    [[], eventOf('Hi'), 'needs --agent'],
    [['--agent'], eventOf('Hi'), '--agent needs a value'],
    [['--agent', 'codex', '--fast'], eventOf('Hi'), 'no flag --fast'],
    [['--agent', 'codex', 'now'], eventOf('Hi'), 'takes no "now"'],
    [['--agent', 'codex'], '', 'no input'],
    [['--agent', 'codex'], eventOf('Hi').slice(0, -2), 'not a JSON object'],
    [['--agent', 'codex'], Uint8Array.of(0x7b, 0xff), 'not valid UTF-8'],
  ];
  for (const [flags, input] of attempts)
    expect(await memdesk.run(['hook', '--db', db, ...flags], { input })).toMatchObject({ code: 0, stdout: '{}\n' });
  const report = await memdesk.output(['doctor', '--db', db]);
  for (const [, , cause] of attempts) expect(report).toContain(cause);
  expect(await memdesk.output(['doctor', '--fix', '--db', db])).toMatch(/fixed +hooks/);
  expect(await memdesk.output(['hook', '--help'])).toContain('--agent <peer>');
});

test('turns said to a missing, a locked and a broken store are kept, and stored in order', async ({
  memdesk,
  db,
  home,
  prompt,
  said,
}) => {
  expect(await prompt(`Missing ${GITHUB_TOKEN}`)).toBe('{}\n');
  expect(existsSync(db)).toBe(false);
  expect((await memdesk.run(['doctor', '--db', db])).stderr).toMatch(/A hook of Codex failed .* 1 turn is kept/);

  await memdesk.output(['init', '--db', db]);
  const other = new Database(db).exec('BEGIN IMMEDIATE');
  expect(await prompt('Locked')).toBe('{}\n');
  other.close();

  renameSync(db, `${db}.away`);
  writeFileSync(db, 'This is no database. '.repeat(100));
  expect(await prompt('Broken')).toBe('{}\n');
  expect((await memdesk.run(['doctor', '--db', db])).stdout).toMatch(
    /not a SQLite database.*write lock.*no store.*3 turns are kept/s,
  );
  expect(
    stateFiles(home, '.json')
      .map((file) => readFileSync(file, 'utf8'))
      .join(),
  ).not.toContain(GITHUB_TOKEN);

  renameSync(`${db}.away`, db);
  expect(await prompt('Mended')).toContain('# Local Memory');
  expect(await said()).toEqual(['Missing [redacted]', 'Locked', 'Broken', 'Mended']);
});

test('a hook asks a running MCP server, and does without one that is suspended or killed', async ({
  sandbox,
  memdesk,
  db,
  home,
  prompt,
  said,
}) => {
  test.skip(process.platform === 'win32', 'It needs a Unix socket and signals.');
  await memdesk.output(['init', '--db', db]);
  const server = spawn(process.execPath, [MEMDESK_BIN, 'mcp', '--agent', 'codex', '--db', db], { env: sandbox.env });
  try {
    await expect.poll(() => stateFiles(home, '.sock')).toHaveLength(1);
    // Only a hook that works alone leaves compiled code. On a busy machine it may not wait for the server.
    let tries = 0;
    await expect(async () => {
      for (const file of stateFiles(home, '.v8')) renameSync(file, `${file}.old`);
      await Promise.all([prompt(`Relayed ${++tries}`), prompt(`Relayed ${tries}`)]);
      expect(stateFiles(home, '.v8')).toEqual([]);
    }).toPass();
    server.kill('SIGSTOP');
    await prompt('Suspended');
    server.kill('SIGKILL');
    await once(server, 'exit');
    await prompt('Killed');
    expect([stateFiles(home, '.sock'), stateFiles(home, '.v8').length]).toEqual([[], 1]);
    expect(await said()).toEqual([
      ...Array.from({ length: tries }, (_, at) => `Relayed ${at + 1}`),
      'Suspended',
      'Killed',
    ]);
  } finally {
    server.kill('SIGKILL');
  }
});

test('a store that is deleted under a running MCP server is reported, and not replaced by an empty one', async ({
  sandbox,
  memdesk,
  db,
  home,
  prompt,
}) => {
  test.skip(process.platform === 'win32', 'It needs a Unix socket.');
  const server = spawn(process.execPath, [MEMDESK_BIN, 'mcp', '--agent', 'codex', '--db', db], { env: sandbox.env });
  try {
    await expect.poll(() => stateFiles(home, '.sock')).toHaveLength(1);
    for (const ending of ['', '-wal', '-shm']) rmSync(db + ending, { force: true });
    expect([await prompt('Lost'), existsSync(db)]).toEqual(['{}\n', false]);
    expect((await memdesk.run(['doctor', '--db', db])).stderr).toContain('1 turn is kept');
  } finally {
    server.kill('SIGKILL');
  }
});

test('connect shows its change, makes the store, and writes a hook that never fails in a shell', async ({
  sandbox,
  memdesk,
  db,
  home,
  said,
}) => {
  test.skip(process.platform === 'win32', 'It needs a POSIX shell.');
  const connect = ['connect', 'codex', '--db', db];
  expect(await memdesk.run(connect)).toMatchObject({ code: 1, stderr: expect.stringContaining('--apply') });
  expect(await memdesk.run(['connect', 'vim', '--apply'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('claude-code, codex, gemini'),
  });
  expect(await memdesk.output([...connect, '--dry-run'])).toMatch(/\+ \[mcp_servers\.memdesk\].*dry run/s);
  expect([existsSync(db), readdirSync(home)]).toEqual([false, []]);

  expect(await memdesk.output([...connect, '--apply'])).toContain('/hooks');
  expect(await memdesk.output(['connect', 'codex', '--apply'])).toContain(`connected already, to ${db}`);
  const hooksFile = join(home, '.codex/hooks.json');
  const hook = JSON.parse(/"command": (".*"),/.exec(readFileSync(hooksFile, 'utf8'))?.[1] ?? '') as string;
  const shell = program(sandbox, 'sh', '-c');
  await memdesk.output(['import', 'markdown', sandbox.write('notes.md', '- Keeps bees'), '--apply', '--db', db]);
  expect(await shell.output([hook], { input: `\ufeff${eventOf('Hello')}\r\n` })).toContain('Keeps bees');
  expect(await said()).toEqual(['Hello']);
  expect(await shell.run([hook.replace(process.execPath, '/moved/node')])).toMatchObject({ code: 0, stdout: '' });

  const config = join(home, '.codex/config.toml');
  writeFileSync(config, readFileSync(config, 'utf8').replace(process.execPath, '/moved/node'));
  expect(await memdesk.run(['doctor', '--db', db])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('/moved/node, which is missing'),
  });
  await memdesk.output([...connect, '--remove']);
  expect([readFileSync(hooksFile, 'utf8'), readFileSync(config, 'utf8')]).toEqual(['{}\n', '']);
});

test('Settings connects a host, shows its contact and its failures, and leaves a broken file alone', async ({
  page,
  memdesk,
  serve,
  db,
  home,
  prompt,
  said,
}) => {
  await prompt('Said before there was a store');
  await memdesk.output(['init', '--db', db]);
  mkdirSync(join(home, '.gemini'));
  writeFileSync(join(home, '.gemini/settings.json'), '{"theme": ');
  await page.goto((await serve(db)).urlOf('/settings?section=connect'));
  await expect(page.getByRole('list', { name: 'Hook failures' })).toContainText(
    /A hook of Codex failed.*There is no store/,
  );
  await expect.poll(said).toEqual(['Said before there was a store']);
  await expect(hostRow(page, 'Codex')).toContainText('Last contact');

  const dialog = page.getByRole('dialog');
  await button(page, 'Connect Gemini CLI').click();
  await expect(dialog).toContainText('is not valid JSON at line 1');
  await expect(button(dialog, 'Connect')).toBeDisabled();
  await button(dialog, 'Cancel').click();

  await button(page, 'Connect Claude Code').click();
  await expect(dialog).toContainText('"UserPromptSubmit"');
  expect(existsSync(join(home, '.claude'))).toBe(false);
  await expectAccessibleWideAndNarrow(page);
  await button(dialog, 'Connect').dblclick();
  await expect(hostRow(page, 'Claude Code')).toContainText(/No contact yet.*Connected/);
  await expect(page.getByText('Restart Claude Code')).toBeVisible();
  expect(readdirSync(join(home, '.claude'))).toEqual(['settings.json']);
  await expectAccessibleWideAndNarrow(page);

  await button(page, 'Disconnect Claude Code').click();
  await button(dialog, 'Disconnect').click();
  await expect(hostRow(page, 'Claude Code')).toContainText('Not connected');
  expect(readFileSync(join(home, '.claude.json'), 'utf8')).toBe('{}\n');
});

test('the demo and a read-only dashboard change no file of a host', async ({ memdesk, demo, serve, db, home }) => {
  await memdesk.output(['init', '--db', db]);
  const change = { params: { host: 'codex' }, body: { action: 'connect' } } as const;
  await expect(demo.api('changeHost', change)).rejects.toThrow('demo');
  await expect((await serve(db, '--read-only')).api('changeHost', change)).rejects.toThrow('read-only');
  expect(existsSync(join(home, '.codex'))).toBe(false);
});
