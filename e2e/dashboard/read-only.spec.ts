import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { test } from '../support/dashboard.ts';
import type { Server } from '../support/server.ts';
import { WITH_STRANGERS } from '../support/strangers.ts';

const SCREENS = ['Review', 'Identity', 'Peers', 'Facts', 'Sessions', 'Context', 'History', 'Settings'];

// Named one by one, so that a new control fails this test until someone has decided that it only reads.
const READING_CONTROLS = /^- (button "(Show all|Copy|Latest|Nearest facts)|radiogroup "Compare with"|textbox "As of")/;

/** Opens each screen at its first item, and fails on an error or on any control that is not known only to read. */
async function visitEveryScreen(page: Page, server: Server, shows: Record<string, string>): Promise<void> {
  await page.goto(server.url);
  await expect(page.getByText('Read-only', { exact: true })).toBeVisible();
  const main = page.getByRole('main');
  for (const name of SCREENS) {
    await page.getByRole('navigation').getByRole('link', { name }).click();
    await expect(page).toHaveTitle(`${name} · Memdesk`);
    await expect(main).toContainText(shows[name] ?? name);
    await expect(main.getByRole('progressbar')).toHaveCount(0);
    const controls = (await main.ariaSnapshot())
      .split('\n')
      .map((line) => line.trim().replace(/^- '/, '- '))
      .filter((line) => /^- (alert|button|checkbox|radiogroup|spinbutton|switch|textbox)\b/.test(line));
    expect(
      controls.filter((line) => !READING_CONTROLS.test(line)),
      name,
    ).toEqual([]);
  }
}

/** A commit may reach only the write-ahead log, so its size counts too. */
function fingerprint(path: string): object {
  const logBytes = statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0;
  return { sha256: createHash('sha256').update(readFileSync(path)).digest('hex'), logBytes };
}

test("the Python package's store is shown with no write control, and unchanged", async ({ page, python, serve }) => {
  const db = await python.writeStore(WITH_STRANGERS);
  const before = fingerprint(db);
  const server = await serve(db, '--read-only');
  await visitEveryScreen(page, server, {
    Review: 'Nothing is waiting',
    Identity: 'Who it may be',
    Peers: 'All sessions',
    Facts: 'Evidence',
    Sessions: 'has reflected on',
    Context: 'tokens',
    History: 'No history yet',
    Settings: '1,500 tokens',
  });
  expect((await server.api('search', { query: { q: 'glazes' } })).total).toBe(1);
  await expect(server.api('editPeer', { params: { id: 'noor' }, body: { owner: true } })).rejects.toThrow('403');
  await server.stop();
  expect(fingerprint(db)).toEqual(before);
});

test('the demo is shown with no write control or key, and unchanged', async ({ page, listen }) => {
  const server = await listen(['demo', '--read-only']);
  const { db_path } = await server.api('status');
  const before = fingerprint(db_path);
  const writes: string[] = [];
  page.on('request', (request) => request.method() !== 'GET' && writes.push(request.url()));
  await visitEveryScreen(page, server, {
    Review: 'Effect on prompt',
    Identity: 'What a merge moves',
    Peers: 'All sessions',
    Facts: 'Evidence',
    Sessions: 'has reflected on',
    Context: 'tokens',
    History: ' · via ',
    Settings: 'In use',
  });

  await page.getByRole('navigation').getByRole('link', { name: 'Identity' }).click();
  await expect(page.getByText('What a merge moves')).toBeVisible();
  for (const key of 'smwdlzt') await page.keyboard.press(key);
  await expect(page).toHaveURL(/status=answered/);
  expect(writes).toEqual([]);
  expect(fingerprint(db_path)).toEqual(before);
});
