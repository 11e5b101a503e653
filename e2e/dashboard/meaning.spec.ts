import { expect } from '@playwright/test';
import { type EmbeddingsServer, startEmbeddingsServer } from '../../server/testing/embeddings-server.ts';
import { expectAccessible } from '../support/axe.ts';
import { test as base, button } from '../support/dashboard.ts';
import { consolidation } from '../support/household.ts';

const test = base.extend<{ endpoint: EmbeddingsServer }>({
  endpoint: async ({ desk: _desk }, provide) => {
    const endpoint = await startEmbeddingsServer();
    await provide(endpoint);
    endpoint.close();
  },
});

const FACT = 'Noor likes Python more than JavaScript';

function patchOf(content: string): object {
  return consolidation({ new_facts: [{ content, status: 'active' }] });
}

test('search by meaning is turned on, finds a fact in other words, falls back and is turned off', async ({
  page,
  desk,
  endpoint,
  memdesk,
}) => {
  await desk.approve(patchOf(FACT));
  const section = page.getByRole('group', { name: 'Search by meaning' });
  await page.goto(desk.server.urlOf('/settings'));
  await section.getByLabel('Endpoint').fill(endpoint.url);
  await expect(section).toContainText(`sends text to ${endpoint.url}`);
  await button(section, 'Turn on').click();
  await expect(section.getByRole('alert')).toContainText('embedding models');
  expect(endpoint.requests).toEqual([]);

  await section.getByLabel('Model').fill('topics');
  await button(section, 'Turn on').click();
  await expect(section).toContainText('Facts 2 of 2 embedded');
  await section.getByLabel('Try a search').fill('coding');
  await expect(section.getByRole('listitem')).toHaveText([/Python.*0\.\d\d similar/]);
  await expectAccessible(page);
  expect(await memdesk.output(['search', 'coding', '--db', desk.db])).toMatch(/^SIMILARITY .*\n0\.\d\d .*Python/);

  await page.getByRole('navigation').getByRole('link', { name: 'Facts' }).click();
  endpoint.requests.length = 0;
  await page.getByLabel('Search facts').pressSequentially('programming');
  await expect(page.getByRole('link', { name: FACT })).toContainText(/0\.\d\d similar/);
  expect(endpoint.requests.flatMap(({ input }) => input)).toContain('programming');
  expect(endpoint.requests.length).toBeLessThan('programming'.length / 2);

  await page.goto(desk.server.urlOf('/context?peer=noor&observer=pip&query=programming'));
  await page.getByRole('link', { name: FACT }).click();
  await expect(page.getByRole('list', { name: 'Why it matches' })).toContainText('Its meaning has a similarity');

  await desk.review(patchOf('Noor keeps a newt'));
  await page.getByRole('tab', { name: 'Effect on prompt' }).click();
  await expect(page.getByText('embedded for search only once it is approved')).toBeVisible();

  endpoint.faults.push({ status: 500 });
  await page.goto(desk.server.urlOf('/facts?q=Utrecht'));
  await expect(page.getByText(/Searched by keywords alone: .* answered 500/)).toBeVisible();
  await expect(page.getByRole('link', { name: 'Noor lives in Utrecht' })).toBeVisible();
  await expectAccessible(page);

  await page.goto(desk.server.urlOf('/settings'));
  await button(section, 'Turn off').click();
  await expect(page.getByText('Search by meaning is off')).toBeVisible();
  expect(await desk.server.api('search', { query: { q: 'coding' } })).toMatchObject({ total: 0 });
});

test('an endpoint that fails is named in Settings, whether or not a fact waits for it', async ({
  page,
  desk,
  endpoint,
}) => {
  const section = page.getByRole('group', { name: 'Search by meaning' });
  async function name(url: string, action: string): Promise<void> {
    await section.getByLabel('Endpoint').fill(url);
    await button(section, action).click();
  }
  await page.goto(desk.server.urlOf('/settings'));
  await section.getByLabel('Model').fill('topics');
  await name(`${endpoint.url}/wrong`, 'Turn on');
  await expect(section.getByRole('alert')).toContainText('/wrong answered 404');

  await name(endpoint.url, 'Save');
  await expect(section).toContainText('Facts 1 of 1 embedded');
  await expect(section.getByRole('alert')).toBeHidden();

  await name(`${endpoint.url}/moved`, 'Save');
  await expect(section.getByRole('alert')).toContainText('/moved answered 404');
});
