import { expect } from '@playwright/test';
import { expectAccessibleWideAndNarrow, region } from '../support/browsing.ts';
import { button, press, test } from '../support/dashboard.ts';
import { FOUR_FACTS, PAIR, reflection } from '../support/household.ts';

test('a line of the prompt leads to its fact, its approval and its message', async ({ page, context, desk }) => {
  await desk.approve(FOUR_FACTS);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(desk.server.urlOf('/context'));
  await expect(page).toHaveURL(/peer=noor&observer=pip&session=chat/);

  await button(page, 'Copy').click();
  await expect(page.getByText('Copied the context')).toBeVisible();
  const { text } = await desk.server.api('context', { query: { peer: 'noor', observer: 'pip', session: 'chat' } });
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);

  await page.getByRole('link', { name: 'Noor bakes rye bread' }).click();
  const source = region(page, 'Source of the line');
  await expect(source).toContainText(/Proposed by.*Pip.*Approved by.*entry h1.*I bake rye bread while they cool/);
  await source.getByRole('link', { name: 'Open the fact' }).click();
  await region(page, 'Fact').getByRole('link', { name: 'Cited message' }).click();
  const message = page.getByRole('article', { name: 'Message 2' });
  await expect(message).toHaveAttribute('aria-current');
  await expect(message).toContainText('I bake rye bread while they cool');
});

test('asking about an absent fact says why it is absent', async ({ page, desk, python }) => {
  const facts = [
    { ...PAIR, id: 'kayak', content: 'Noor owns a kayak', status: 'retracted' },
    { ...PAIR, observer_peer_id: 'emil', content: 'Noor plays chess', status: 'active' },
  ] as const;
  await python.writeStore({ facts: [...facts] }, desk.db);
  await page.goto(desk.server.urlOf('/facts/kayak'));
  await page.getByRole('link', { name: 'Is it in the context?' }).click();
  const leftOut = region(page, 'Left out');
  await expect(leftOut.getByRole('listitem')).toHaveText([/Noor owns a kayak.*Retracted/]);

  const ask = page.getByLabel('Ask about a fact');
  await ask.fill('chess');
  await expect(leftOut.getByRole('listitem')).toHaveText([/Noor plays chess.*Other observer/]);
  await ask.fill('Utrecht');
  await expect(leftOut).toContainText('It is in the text');

  const { id } = await desk.propose(reflection({ content: 'Noor bakes rye bread', cites: 2 }));
  await ask.fill('rye bread');
  await expect(leftOut.getByRole('listitem')).toHaveText([/Noor bakes rye bread.*Pending/]);
  await leftOut.getByRole('link').click();
  await expect(page).toHaveURL(new RegExp(`/review/${id}`));
});

test("the demo's context is accessible", async ({ page, demo }) => {
  await page.goto(demo.urlOf('/context?peer=maren&observer=juniper&query=walnuts'));
  await expect(page.getByRole('meter')).toBeVisible();
  await press(page, 'j');
  await expect(region(page, 'Source of the line')).toContainText('Approved by');
  await expectAccessibleWideAndNarrow(page);
});

test('asking about part of a word does not say that it is in the text', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/context?peer=noor&observer=pip&about=Utrecht'));
  const leftOut = page.getByRole('region', { name: 'Left out' });
  await expect(leftOut).toContainText('It is in the text');
  await leftOut.getByLabel('Ask about a fact').fill('trec');
  await expect(leftOut).toContainText('No fact like that was left out.');
});

test("a recent session's line leads to it, and a turn that gets nothing says why", async ({ page, demo }) => {
  await page.goto(demo.urlOf('/context?peer=maren&observer=juniper&session=boiler&query=ok'));
  await expect(region(page, 'Context text')).toContainText('A bare acknowledgement gets no memory.');
  await page.getByLabel('Query').fill('');
  await page.getByRole('link', { name: 'step-free tram routes' }).click();
  await expect(page).toHaveURL(/sessions\/ankle\?message=/);
});
