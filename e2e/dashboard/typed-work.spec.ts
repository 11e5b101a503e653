import { expect } from '@playwright/test';
import { region } from '../support/browsing.ts';
import { button, change, press, test } from '../support/dashboard.ts';
import { CARD, cardAdditions, FOUR_FACTS, PAIR, plainFact } from '../support/household.ts';

test('an unsaved edit of a change is there on return, and keeps its proposal out of a batch', async ({
  page,
  desk,
}) => {
  await desk.propose(plainFact('Noor keeps two kilns'));
  const { id } = await desk.review(plainFact('Noor bakes rye bread'));
  await press(page, 'e');
  await page.keyboard.type(' badly');
  await page.getByLabel('Kind').fill('hobby');
  await page.getByRole('link', { name: /kilns/ }).click();
  await expect(change(page, 'kilns')).toBeVisible();

  await press(page, 'Shift+A');
  await expect(page.getByRole('dialog')).toContainText('your edit to it is not saved');
  await button(page, 'Apply 1 proposal').click();
  await button(page, 'Done').click();
  await expect(page).toHaveURL(new RegExp(id));
  const field = page.getByRole('textbox', { name: 'Fact' });
  await expect(field).toHaveValue('Noor bakes rye bread badly');
  await expect(page.getByLabel('Kind')).toHaveValue('hobby');
  await expect(field).not.toBeFocused();
  await press(page, 'e');
  await expect(field).toBeFocused();
});

test('unsaved edits of a fact and a card are there on return, and a cancelled one is not', async ({ page, desk }) => {
  const go = (name: string): Promise<void> => page.getByRole('link', { name, exact: true }).first().click();
  await page.goto(desk.server.urlOf('/peers/noor'));
  await button(page, 'Edit card').click();
  await page.getByRole('textbox', { name: 'Line 1' }).fill('Teaches glazing');
  await go('Facts');
  await button(region(page, 'Fact'), 'Edit').click();
  await page.keyboard.type(' by the canal');

  await go('Noor');
  await expect(page.getByRole('textbox', { name: 'Line 1' })).toHaveValue('Teaches glazing');
  await button(page, 'Cancel').click();
  await go('Facts');
  await expect(page.getByRole('textbox', { name: 'Fact' })).toHaveValue('Noor lives in Utrecht by the canal');
  await go('Noor');
  await expect(button(page, 'Edit card')).toBeVisible();

  const asked = page.waitForEvent('dialog');
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe('beforeunload');
});

test('the text of a card line that another writer removed can still be saved', async ({ page, desk, python }) => {
  await desk.review(cardAdditions('Lives in Leeds'));
  await press(page, 'n', 'e');
  await page.keyboard.type(' to children');
  await python.writeStore({ cards: [{ ...PAIR, items: CARD.slice(1) }] }, desk.db);
  await expect(page.getByText('no longer has this line')).toBeVisible();
  await button(page, 'Save').click();
  await button(page, 'Apply 1').click();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  expect(await desk.card()).toEqual([...CARD.slice(1), 'Lives in Leeds', 'Teaches ceramics to children']);
});

test('decisions made while the server is away are named, and saved when it is back', async ({ page, desk }) => {
  const { id } = await desk.review(FOUR_FACTS);
  await page.route('**/api/**', (route) => route.abort());
  // The first request can outrun the route.
  await page.waitForEvent('requestfailed');
  await press(page, 'x', 'x', 'x', 'ControlOrMeta+Enter');
  await expect(page.getByText('Not saved yet: changes 1, 2 and 3')).toBeVisible();
  await page.unroute('**/api/**');
  await expect(page.getByText(/this was not done|Draft saved/)).toBeVisible();
  expect(await desk.server.api('proposal', { params: { id } })).toMatchObject({ status: 'pending', accepted_count: 1 });
});

test('each refused decision is named', async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  const json = { error: { code: 'busy', message: 'The store is busy.' } };
  await page.route(/\/changes/, (route) => route.fulfill({ status: 503, json }));
  await press(page, 'x', 'x', 'x');
  await expect(page.getByText('Your edits to changes 1, 2 and 3 were not saved')).toBeVisible();
  await expect(button(page, 'Apply 4')).toBeDisabled();
});

test("the Enter and Escape of an input method are not the page's", async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/peers/noor'));
  await button(page, 'Add alias').click();
  const session = await page.context().newCDPSession(page);
  for (const [field, key] of [
    [page.getByLabel('New alias'), 'Escape'],
    [page.getByRole('searchbox'), 'Enter'],
  ] as const) {
    await field.focus();
    await session.send('Input.imeSetComposition', { text: 'とうげい', selectionStart: 4, selectionEnd: 4 });
    await session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, windowsVirtualKeyCode: 229 });
    await session.send('Input.insertText', { text: '陶芸' });
    await expect(field).toBeFocused();
  }
});

test('Ctrl+Enter saves an edit from its checkbox', async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  await press(page, 'e');
  await page.getByLabel('Keep as candidate').check();
  await press(page, 'ControlOrMeta+Enter');
  await expect(change(page, 'rye bread')).toContainText('Stays a candidate');
});

test('a dialog keeps its text at a click beside it, and its keys when its button goes off', async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  await press(page, 'c');
  await page.getByLabel('Patch JSON').and(page.locator('textarea')).fill(JSON.stringify(FOUR_FACTS));
  await page.mouse.click(5, 5);
  await button(page, 'Queue for review').click();
  await expect(page.getByRole('dialog')).toContainText('Nothing new to review');
  await press(page, 'Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
});
