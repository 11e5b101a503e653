import { expect, type Locator, mergeTests, type Page } from '@playwright/test';
import { expectAccessible } from '../support/axe.ts';
import { button, test as withDesk } from '../support/dashboard.ts';
import { consolidation } from '../support/household.ts';
import { test as withHub } from '../support/hub.ts';

const test = mergeTests(withDesk, withHub);

const DOWNLOAD = 'Download the built-in model';

const sectionOf = (page: Page): Locator => page.getByRole('group', { name: 'Search by meaning' });

test('one button sets up the built-in model, through a failure, a reload and a second tab', async ({
  page,
  desk,
  hub,
}) => {
  await desk.approve(consolidation({ new_facts: [{ content: 'Noor likes Python best', status: 'active' }] }));
  const section = sectionOf(page);
  await page.goto(desk.server.urlOf('/settings'));
  await expect(section).toContainText(/no text leaves this machine.*English model.*24 MB from 127\.0\.0\.1/);
  expect(hub.requests).toEqual([]);

  hub.fault = 'cut';
  await button(section, DOWNLOAD).click();
  await expect(section.getByRole('alert')).toContainText('cut off');
  const other = await page.context().newPage();
  await other.goto(desk.server.urlOf('/settings'));
  await expect(sectionOf(other).getByRole('alert')).toContainText('Nothing has changed');

  [hub.fault, hub.requests] = ['hold', []];
  await button(section, DOWNLOAD).dblclick();
  await expect(section).toContainText('Downloaded 12 of 24 MB');
  await button(sectionOf(other), DOWNLOAD).click();
  await expect(sectionOf(other)).toContainText('Downloaded 12 of 24 MB');
  await page.reload();
  await expect(section).toContainText('Downloaded 12 of 24 MB');
  await expect(button(section, DOWNLOAD)).toBeDisabled();
  await expectAccessible(page);

  hub.release();
  for (const tab of [page, other]) await expect(sectionOf(tab)).toContainText('Facts 2 of 2 embedded');
  await section.getByLabel('Try a search').fill('programming languages');
  await expect(section.getByRole('listitem').first()).toHaveText(/Python.*0\.\d\d similar/);
  await expectAccessible(page);

  await button(section, 'Turn off').click();
  await expect(section.getByLabel('Model')).toHaveValue('');
  await button(sectionOf(other), 'Use the built-in model').click();
  await expect(section).toContainText('Facts 2 of 2 embedded');
  expect(hub.requests).toHaveLength(3);
});

test('a model whose files are gone is repaired from Settings, but not in read-only mode', async ({
  page,
  desk,
  serve,
  hub,
}) => {
  await desk.server.api('editSettings', { body: { 'embeddings.url': 'local' } });
  const section = sectionOf(page);
  const reader = await serve(desk.db, '--read-only');
  await page.goto(reader.urlOf('/settings'));
  await expect(section.getByRole('alert')).toContainText('memdesk.js embed --local');
  await expect(section.getByRole('button')).toHaveCount(0);
  await expect(reader.api('setUpBuiltInModel')).rejects.toThrow('read-only');
  expect(hub.requests).toEqual([]);

  await page.goto(desk.server.urlOf('/settings'));
  await button(section, 'Repair the built-in model').click();
  await expect(section).toContainText('Facts 1 of 1 embedded');
  await expect(section.getByRole('alert')).toBeHidden();
});
