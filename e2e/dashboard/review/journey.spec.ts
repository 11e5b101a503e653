import { expect } from '@playwright/test';
import { button, change, press, test } from '../../support/dashboard.ts';
import { FOUR_FACTS, PAIR } from '../../support/household.ts';

const BEFORE = ['Noor lives in Utrecht'];
const APPROVED = ['Noor bakes rye bread', 'Noor has a studio', 'Noor keeps two kilns', ...BEFORE];
const LATER = { facts: [{ ...PAIR, content: 'Noor speaks Farsi', status: 'active' as const }] };

test('a patch is reviewed, applied and undone with the mouse', async ({ page, desk, python }) => {
  await desk.review(FOUR_FACTS);
  const bread = change(page, 'rye bread');
  await expect(bread.locator('mark')).toHaveText('I bake rye bread');
  await expect(bread).toContainText('How is the studio coming along?');
  await expect(bread).toContainText('That sounds like a warm room.');

  await expect(change(page, 'three kilns')).toContainText('The message says two, not three.');
  await button(change(page, 'three kilns'), 'Edit').click();
  await page.getByRole('textbox', { name: 'Fact' }).fill('Noor keeps two kilns');
  await button(page, 'Save').click();
  await expect(page.getByText('The message says two, not three.')).toBeHidden();
  await button(change(page, 'opera'), 'Skip').click();

  await page.getByRole('tab', { name: 'Effect on prompt' }).click();
  const effect = page.getByRole('group', { name: 'Context before and after' });
  await expect(effect).toContainText(/Added: .*Noor keeps two kilns/);
  await expect(effect).not.toContainText('opera');

  await button(page, 'Apply 3').click();
  await expect(page.getByRole('heading', { name: 'Nothing is waiting' })).toBeVisible();
  expect(await desk.facts()).toEqual(APPROVED);
  await python.writeStore(LATER, desk.db);

  await page.getByRole('tab', { name: 'Decided' }).click();
  await button(page.getByRole('region', { name: 'Proposal' }), 'Undo').click();
  await expect(button(page, 'Review again')).toBeVisible();
  expect(await desk.facts()).toEqual([...BEFORE, 'Noor speaks Farsi']);
});

test('a patch is reviewed, applied and undone with the keyboard alone', async ({ page, desk, python }) => {
  await desk.review(FOUR_FACTS);
  await press(page, 'y', 'e', 'ControlOrMeta+a');
  await page.keyboard.type('Noor keeps two kilns');
  await press(page, 'Enter', 'n', 'x', 'y', 't');
  await expect(page.getByRole('group', { name: 'Context before and after' })).toContainText('Noor keeps two kilns');

  await press(page, 'ControlOrMeta+Enter');
  await expect(page.getByText('Applied 3 changes')).toBeVisible();
  expect(await desk.facts()).toEqual(APPROVED);
  await python.writeStore(LATER, desk.db);

  await press(page, 'z');
  await expect(button(page, 'Review again')).toBeVisible();
  expect(await desk.facts()).toEqual([...BEFORE, 'Noor speaks Farsi']);
});

test('keys typed before the server has answered any of them all count', async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  let release = (): void => {};
  const typed = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/changes/*', (route) => typed.then(() => route.continue()));

  await press(page, 'x', 'y', 'x', 'x', 'y');
  await expect(page.getByText('2 of 4 accepted')).toBeVisible();
  await press(page, 'ControlOrMeta+Enter');
  release();

  await expect(page.getByText('Applied 2 changes')).toBeVisible();
  expect(await desk.facts()).toEqual(['Noor has a studio', 'Noor keeps three kilns', ...BEFORE]);
});
