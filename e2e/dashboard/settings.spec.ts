import { basename } from 'node:path';
import { expect } from '@playwright/test';
import type { Fact } from '../../shared/schemas/rows.ts';
import { expectAccessible } from '../support/axe.ts';
import { button, press, test } from '../support/dashboard.ts';
import { program } from '../support/sandbox.ts';

test("the policy, the command line's mode and the budget are saved, and a budget out of range is refused", async ({
  page,
  desk,
}) => {
  await page.goto(desk.server.urlOf('/settings'));
  await expect(page.getByRole('radio', { name: 'Balanced' })).toBeChecked();
  await page.getByRole('radio', { name: 'Strict' }).click();
  await expect(page.getByText('The review policy is now strict')).toBeVisible();
  await page.getByRole('radio', { name: 'Wait for review' }).click();
  await expect(page.getByText('Command-line changes now wait for review')).toBeVisible();

  const budget = page.getByLabel('Tokens');
  await budget.fill('2501');
  await press(page, 'Enter');
  await expect(page.getByRole('alert')).toHaveText('The budget must be a whole number from 100 to 2,500.');
  await budget.fill('800');
  await press(page, 'Enter');
  await expect(page.getByText('The context budget is now 800 tokens')).toBeVisible();

  await page.reload();
  await expect(page.getByRole('radio', { name: 'Strict' })).toBeChecked();
  await expect(page.getByRole('radio', { name: 'Wait for review' })).toBeChecked();
  await expect(budget).toHaveValue('800');
});

test('Settings names the store and its agents, and makes a backup that opens', async ({ page, desk, python }) => {
  await page.goto(desk.server.urlOf('/settings'));
  await expect(page.getByRole('group', { name: 'Store' })).toContainText(desk.db);
  await expect(page.getByRole('group', { name: 'Agents' }).getByRole('link')).toHaveText(['Pip']);

  const earlier = (await desk.server.api('settings')).backups.map(({ path }) => path);
  await button(page, 'Back up now').click();
  await expect(page.getByRole('group', { name: 'Backups' }).getByRole('listitem')).toHaveCount(earlier.length + 1);
  const backup = (await desk.server.api('settings')).backups.find(({ path }) => !earlier.includes(path));
  expect(await python.json<Fact[]>(['--db', backup?.path ?? '', 'facts'])).toMatchObject([{ id: 'home' }]);
});

test('each command on the screen runs as shown, with no memdesk on PATH', async ({ page, desk, sandbox }) => {
  test.skip(process.platform === 'win32', 'It needs a POSIX shell.');
  await page.goto(desk.server.urlOf('/settings'));
  const commands = page.locator('code', { hasText: /memdesk(\.js)? / });
  await expect(commands.first()).toContainText(`--db ${desk.db}`);
  for (const line of await commands.allInnerTexts())
    await program(sandbox, '/bin/sh', '-c').output([line], { env: { PATH: '' } });
});

test('Restore asks first, restores once on a double click, and the page then shows the restored store', async ({
  page,
  desk,
}) => {
  const { path } = await desk.server.api('backUp');
  await desk.server.api('editSettings', { body: { 'review.policy': 'strict' } });
  await page.goto(desk.server.urlOf('/settings'));
  const panel = page.getByRole('group', { name: 'Backups' });

  await button(panel, `Restore ${basename(path)}`).dblclick();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(desk.db);
  await expect(dialog).toContainText(basename(path));
  await expectAccessible(page);
  expect((await desk.server.api('settings')).settings['review.policy']).toBe('strict');

  await button(dialog, 'Restore').dblclick();
  await expect(panel).toContainText(`Restored from ${basename(path)}`);
  await expect(dialog).toHaveCount(0);
  await expect(page.getByRole('radio', { name: 'Balanced' })).toBeChecked();
  await expect(panel.getByRole('listitem').filter({ hasText: 'before-restore' })).toHaveCount(1);
});

test('a read-only dashboard lists backups, and cannot restore one', async ({ page, desk, serve }) => {
  const { path } = await desk.server.api('backUp');
  const server = await serve(desk.db, '--read-only');
  await page.goto(server.urlOf('/settings'));
  const panel = page.getByRole('group', { name: 'Backups' });
  await expect(panel).toContainText(basename(path));
  await expect(panel.getByRole('button')).toHaveCount(0);
  const [body] = (await server.api('listBackups')).items;
  await expect(server.api('restoreBackup', { body })).rejects.toThrow('403');
});
