import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { type MockOptions, type MockWorkspace, startHonchoServer } from '../../server/testing/honcho-server.ts';
import { expectAccessible } from '../support/axe.ts';
import { test as base, button, press } from '../support/dashboard.ts';
import { HOUSEHOLD, PAIR } from '../support/household.ts';
import type { Sandbox } from '../support/sandbox.ts';
import type { Server } from '../support/server.ts';

const KEY = 'a-key-for-this-test';
const OLD_KEY = 'an-expired-key-in-hermes';
const ABOUT_NOOR = { observer_id: 'hermes', observed_id: 'noor', session_id: 'studio' };
const WORKSPACE: MockWorkspace = {
  peers: [{ id: 'noor' }, { id: 'user-default-4471' }, { id: 'hermes' }],
  sessions: [
    {
      id: 'studio',
      members: ['noor', 'user-default-4471', 'hermes'],
      messages: [
        { id: 'm1', peer_id: 'noor', content: 'The kiln is fired on Fridays.' },
        { id: 'm2', peer_id: 'user-default-4471', content: 'Noor again, from my phone.' },
        { id: 'm3', peer_id: 'hermes', content: 'Noted.' },
      ],
    },
  ],
  conclusions: [
    { id: 'c1', content: 'Noor fires the kiln on Fridays', ...ABOUT_NOOR },
    { id: 'c2', content: 'Noor mixes her own glazes', ...ABOUT_NOOR },
  ],
};

const test = base.extend<{ empty: Server; honcho: (options?: MockOptions) => Promise<string> }>({
  empty: async ({ sandbox, memdesk, serve }, provide) => {
    const db = join(sandbox.folder, 'store.sqlite');
    await memdesk.output(['init', '--db', db]);
    await provide(await serve(db));
  },
  // Starts a Honcho server, and names it in the sandbox's Hermes settings.
  honcho: async ({ sandbox }, provide) => {
    const started: { close(): Promise<void> }[] = [];
    await provide(async (options) => {
      const server = await startHonchoServer(WORKSPACE, { apiKey: KEY, ...options });
      started.push(server);
      writeHermesFile(sandbox, 'honcho.json', JSON.stringify({ baseUrl: server.baseUrl, apiKey: OLD_KEY }));
      return server.baseUrl;
    });
    await Promise.all(started.map((server) => server.close()));
  },
});

function writeHermesFile(sandbox: Sandbox, name: string, content: string | Buffer): void {
  mkdirSync(join(sandbox.folder, 'home/.hermes', name, '..'), { recursive: true });
  sandbox.write(join('home/.hermes', name), content);
}

async function openScreen(page: Page, name: string): Promise<void> {
  await page.getByRole('navigation').getByRole('link', { name }).click();
}

test('an empty store leads to a Markdown import, which is previewed, run and undone', async ({
  page,
  sandbox,
  empty,
}) => {
  writeHermesFile(sandbox, 'memories/USER.md', 'Noor keeps bees\n§\nNoor lives in Leeds\n');
  writeHermesFile(sandbox, 'profiles/work/memories/MEMORY.md', 'The shop runs on Debian\n');
  await page.goto(empty.url);
  await expect(page.getByRole('group', { name: 'Found in Hermes' }).getByRole('listitem')).toHaveText([
    /Markdown memory, default profile.*2 entries/,
    /Markdown memory, work profile.*1 entry/,
  ]);
  await expectAccessible(page);

  await button(page, 'Import…').click();
  const preview = button(page, 'Preview Markdown memory, default profile');
  await expect(preview).toBeInViewport();
  await preview.click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('Noor keeps bees');
  await expectAccessible(page);
  expect((await empty.api('status')).counts.facts).toBe(0);

  await button(dialog, 'Import').click();
  await expect(page.getByText('Imported 2 facts.')).toBeVisible();
  await expect(page.getByRole('group', { name: 'Backups' })).toContainText('before-import');
  await expectAccessible(page);
  await page.getByRole('link', { name: 'See the facts' }).click();
  await expect(page.getByText(/Entry \d of USER\.md in Hermes/)).toBeVisible();

  await page.goBack();
  await button(page, 'Undo').click();
  await expect(page.getByText('The import was undone.')).toBeVisible();
  expect((await empty.api('status')).counts.facts).toBe(0);
  await openScreen(page, 'History');
  await expect(page.getByText('To bring it back, run the import again.')).toBeVisible();
  await expect(button(page, /Redo/)).toHaveCount(0);
});

test('a memory file that is not UTF-8 gets a choice of encoding, which leaves the other file alone', async ({
  page,
  sandbox,
  empty,
}) => {
  writeHermesFile(sandbox, 'memories/USER.md', Buffer.from('Noor runs a café', 'latin1'));
  writeHermesFile(sandbox, 'memories/MEMORY.md', 'The shop is in Köln');
  await page.goto(empty.urlOf('/settings?section=import'));
  await button(page, 'Preview Markdown memory').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('alert')).toContainText('USER.md is not valid UTF-8');
  await expect(button(dialog, 'Import')).toBeDisabled();
  await expectAccessible(page);
  await dialog.getByLabel('Encoding of USER.md').selectOption('windows-1251');
  await expect(dialog).toContainText('Noor runs a cafй');
  await dialog.getByLabel('Encoding of USER.md').selectOption('windows-1252');
  await expect(dialog).toContainText('Noor runs a café');
  await button(dialog, 'Import').click();
  await expect(page.getByText('Imported 2 facts.')).toBeVisible();
  const { items } = await empty.api('listFacts', { query: {} });
  expect(items.map(({ content }) => content).sort()).toEqual(['Noor runs a café', 'The shop is in Köln']);
});

test('a Honcho import names a wrong key, keeps the right one nowhere, and leaves candidates', async ({
  page,
  sandbox,
  empty,
  honcho,
}) => {
  const url = await honcho();
  await page.goto(empty.urlOf('/settings?section=import'));
  await button(page, 'Connect to Honcho').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByLabel('URL')).toHaveValue(url);
  await expectAccessible(page);
  await button(dialog, 'Preview').click();
  await expect(dialog.getByRole('alert')).toContainText('key');
  await expect(button(dialog, 'Import')).toBeDisabled();

  await button(dialog, 'Back').click();
  await dialog.getByLabel('API key').fill(KEY);
  await press(page, 'Enter');
  await expect(dialog).toContainText('Noor mixes her own glazes');
  await button(dialog, 'Import').click();
  await expect(page.getByText('Imported 2 facts and 3 messages.')).toBeVisible();
  await expectAccessible(page);

  const storeFiles = readdirSync(sandbox.folder).filter((name) => name.startsWith('store.sqlite'));
  const kept = [
    ...storeFiles.map((name) => readFileSync(join(sandbox.folder, name), 'latin1')),
    JSON.stringify([await empty.api('importSources'), await empty.api('latestImport')]),
    await page.evaluate(() => JSON.stringify([localStorage, sessionStorage])),
  ].join();
  expect(kept).toContain('Noor mixes her own glazes');
  expect([KEY, OLD_KEY].filter((key) => kept.includes(key))).toEqual([]);

  await page.getByRole('link', { name: 'See the candidates' }).click();
  await expect(page.getByText('A conclusion in Honcho workspace hermes')).toBeVisible();
  expect((await empty.api('status')).counts.pending_proposals).toBe(0);
  await page.goBack();
  await button(page, 'Connect to Honcho').click();
  await dialog.getByLabel('API key').fill(KEY);
  await press(page, 'Enter');
  await expect(dialog.getByText('already stored')).toHaveText(['2 already stored', '3 already stored']);
  await button(dialog, 'Import').click();
  await expect(page.getByText('There was nothing new to import.')).toBeVisible();
});

test('a running import survives a reload, excludes another, and ends by leading to Identity', async ({
  page,
  empty,
  honcho,
}) => {
  let release = (): void => {};
  const released = new Promise<undefined>((resolve) => {
    release = () => resolve(undefined);
  });
  const source = { kind: 'honcho-api', base_url: await honcho({ intercept: () => released }), api_key: KEY } as const;
  await empty.api('startImport', { body: { mode: 'dry-run', source } });
  await page.goto(empty.urlOf('/settings?section=import'));
  await button(page, 'Stop').click();
  await expect(button(page, 'Connect to Honcho')).toBeEnabled();

  const { id } = await empty.api('startImport', { body: { mode: 'apply', source } });
  await page.reload();
  await expect(page.getByRole('progressbar', { name: 'Honcho' })).toBeVisible();
  await expect(button(page, 'Connect to Honcho')).toBeDisabled();
  await expect(empty.api('startImport', { body: { mode: 'dry-run', source } })).rejects.toThrow('still running');
  await expect(empty.api('dismissImport', { params: { id } })).rejects.toThrow('still running');

  release();
  await button(page, 'Go to Identity').click();
  await expect(page).toHaveTitle('Identity · Memdesk');
  await expect(page.getByRole('main')).toContainText('user-default-4471');
});

test("the demo neither shows nor reads the user's files, and says how to start a store", async ({
  page,
  sandbox,
  demo,
}) => {
  writeHermesFile(sandbox, 'memories/USER.md', 'Noor keeps bees\n');
  expect(await demo.api('importSources')).toEqual({ hermes: [], honcho: null });
  const source = { kind: 'hermes-markdown', home: join(sandbox.folder, 'home/.hermes') } as const;
  await expect(demo.api('startImport', { body: { mode: 'dry-run', source } })).rejects.toThrow('403');
  await page.goto(demo.urlOf('/settings'));
  await expect(button(page, 'Start my own')).toBeVisible();
  await expect(page.getByRole('group', { name: 'Import' })).toContainText('The demo does not look at your files');
});

test('maintenance says when there is nothing to do, and otherwise opens its proposal', async ({
  page,
  python,
  serve,
}) => {
  const candidate = { id: 'honey', ...PAIR, content: 'Noor sells honey on Saturdays', status: 'candidate' } as const;
  const server = await serve(await python.writeStore({ ...HOUSEHOLD, facts: [candidate] }));
  await page.goto(server.url);
  await button(page, 'Run maintenance').click();
  await button(page, 'Run').click();
  await expect(page.getByText('There was nothing to do')).toBeVisible();
  await expectAccessible(page);

  await press(page, 'Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await press(page, 'ControlOrMeta+k');
  await page.getByRole('dialog').getByText('Run maintenance').click();
  await page.getByLabel('Also promote confident candidates').check();
  await button(page, 'Run').click();
  await expect(page.getByRole('article').first()).toContainText('Noor sells honey on Saturdays');
  expect((await server.api('listFacts', { query: { status: 'candidate' } })).total).toBe(1);
});

test('a memory file that cannot be read is named, and the other one is imported', async ({ page, sandbox, empty }) => {
  writeHermesFile(sandbox, 'memories/MEMORY.md', 'The shop runs on Debian\n');
  mkdirSync(join(sandbox.folder, 'home/.hermes/memories/USER.md'));
  await page.goto(empty.urlOf('/settings?section=import'));
  const section = page.getByRole('group', { name: 'Import' });
  await expect(section).toContainText(/Cannot read .*USER\.md/);
  await button(section, 'Preview Markdown memory').click();
  await expect(page.getByRole('dialog')).toContainText(/Cannot read .*USER\.md/);
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Import/ })
    .click();
  await expect(section).toContainText('Imported 1 fact.');
});

test("other programs' memory is found, previewed for another agent, and imported beside an upload", async ({
  page,
  sandbox,
  memdesk,
  empty,
}) => {
  mkdirSync(join(sandbox.folder, 'home/.claude/projects/-app/memory'), { recursive: true });
  sandbox.write('home/.claude/projects/-app/memory/tea.md', '---\ntype: user\n---\nDrinks oolong.');
  await page.goto(empty.url);
  await expect(page.getByRole('group', { name: 'Found on this computer' })).toContainText(/Claude Code.*1 fact/);
  await button(page, 'Import…').click();
  await button(page, 'Preview Claude Code').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('as Claude Code remembers');
  await button(dialog, 'Change peers').click();
  await dialog.getByLabel('Assistant peer').fill('pip');
  await expectAccessible(page);
  await button(dialog, 'Preview').click();
  await expect(dialog).toContainText('as Pip remembers');
  await button(dialog, 'Import').dblclick();
  await expect(page.getByText('Imported 1 fact.')).toBeVisible();

  const saved = JSON.stringify({
    results: [
      { id: '1', memory: 'Keeps bees' },
      { id: '2', memory: 'Rows' },
    ],
  });
  await page.setViewportSize({ width: 390, height: 600 });
  await button(page, 'Upload Mem0').click();
  await dialog.getByLabel('File').setInputFiles(sandbox.write('cut.json', saved.slice(0, -9)));
  await button(dialog, 'Preview').click();
  await expect(dialog).toContainText('cut off');
  await button(dialog, 'Back').click();
  await dialog.getByLabel('File').setInputFiles(sandbox.write('mem0.json', saved));
  await button(dialog, 'Preview').click();
  await button(dialog, 'Import').click();
  await expect(page.getByText('Imported 2 facts.')).toBeInViewport();
  const pair = ['--peer', 'cli:default', '--observer', 'pip'];
  const context = await memdesk.output(['context', ...pair, '--db', join(sandbox.folder, 'store.sqlite')]);
  for (const fact of ['Drinks oolong', 'Keeps bees']) expect(context).toContain(fact);
});
