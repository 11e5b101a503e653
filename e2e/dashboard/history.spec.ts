import { expect } from '@playwright/test';
import { button, change, press, test } from '../support/dashboard.ts';
import { CARD, cardReview, consolidation, FOUR_FACTS, PAIR } from '../support/household.ts';

test("an entry keeps the agent's wording, the edit and what was skipped", async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  await press(page, 'x', 'e');
  await page.getByRole('textbox', { name: 'Fact' }).fill('Noor keeps two kilns');
  await press(page, 'Enter', 'ControlOrMeta+Enter');
  await expect(page.getByText('Applied 3 changes')).toBeVisible();

  await page.getByRole('link', { name: 'History', exact: true }).click();
  const entry = page.getByRole('region', { name: 'Entry' });
  await expect(entry).toContainText(/Edited in review.*three kilns.*two kilns.*Skipped in review.*rye bread/);
  await page.getByRole('link', { name: 'Open the proposal' }).click();
  await expect(change(page, 'rye bread')).toContainText('Skipped');
});

test('an undo records its reason, and undoing it redoes the entry', async ({ page, desk }) => {
  await desk.approve(cardReview(['Likes clay']));
  await page.goto(desk.server.urlOf('/history'));
  await button(page, 'Undo…').click();
  await page.getByLabel('Reason').fill('It lost too much');
  await press(page, 'Enter');
  await expect(page.getByRole('region', { name: 'Entry' })).toContainText('It lost too much');
  expect(await desk.card()).toEqual(CARD);

  await press(page, 'z', 'Enter');
  await expect(page.getByText('Redone', { exact: true })).toBeVisible();
  expect(await desk.card()).toEqual(['Likes clay']);
});

test('an undo that meets later work shows the conflict, and can undo the rest', async ({ page, desk, python }) => {
  const id = await desk.approve(
    consolidation({ card_replace: ['Likes clay'], new_facts: [{ content: 'Noor sails' }] }),
  );
  await python.writeStore({ cards: [{ ...PAIR, items: ['Likes porcelain'] }] }, desk.db);
  await page.goto(desk.server.urlOf(`/history/${id}`));
  await button(page, 'Undo…').click();
  await button(page, 'Undo').click();
  await expect(page.getByRole('alert')).toContainText(/Was.*Likes clay.*Now.*Likes porcelain/);
  expect(await desk.facts()).toContain('Noor sails');

  await button(page, 'Undo the rest').click();
  await expect(button(page, 'Redo…')).toBeVisible();
  expect(await desk.facts()).toEqual(['Noor lives in Utrecht']);
  expect(await desk.card()).toEqual(['Likes porcelain']);
});

test('an old card edit is undone line by line, by keyboard or command', async ({ page, desk, memdesk }) => {
  const yacht = await desk.approve(cardReview([...CARD, 'Owns a yacht']));
  const castle = await desk.approve(cardReview([...CARD, 'Owns a yacht', 'Owns a castle']));
  await desk.approve(cardReview([...CARD, 'Owns a yacht', 'Owns a castle', 'Owns a kayak']));
  await page.goto(desk.server.urlOf(`/history/${yacht}`));
  await expect(button(page, 'Undo…')).toBeVisible();
  await press(page, 'z', 'Enter');
  await expect(page.getByRole('alert')).toContainText(/Undone line by line(?!.*yacht).*castle.*kayak/);
  await expect(button(page, 'Undo line by line')).toBeFocused();
  await press(page, 'Enter');
  await expect(button(page, 'Redo…')).toBeVisible();

  expect((await memdesk.run(['undo', castle, '--db', desk.db])).stderr).toContain('Add --by-line');
  await memdesk.output(['undo', castle, '--by-line', '--db', desk.db]);
  expect(await desk.card()).toEqual([...CARD, 'Owns a kayak']);
});

test('filters narrow the list and live in the address', async ({ page, desk }) => {
  await desk.approve(FOUR_FACTS);
  await desk.approve(cardReview([...CARD, 'Owns a kayak']));
  await page.goto(desk.server.urlOf('/history'));
  const rows = page.getByRole('list', { name: 'Entries' }).getByRole('link');
  await expect(rows).toHaveCount(2);

  await press(page, '/');
  await page.keyboard.type('kayak');
  await expect(rows).toHaveCount(1);
  await expect(page).toHaveURL(/q=kayak/);
  await page.reload();
  await expect(page.getByLabel('Search history')).toHaveValue('kayak');
  await expect(rows).toHaveCount(1);

  await button(page, 'Clear filters').click();
  const days = page.getByRole('listbox', { name: 'Activity by day' }).getByRole('option');
  await days.first().click();
  await expect(page.getByRole('heading', { name: 'No entry matches' })).toBeVisible();
  await days.last().click();
  await expect(rows).toHaveCount(2);
});

test('line by line writes what the panel shows, and shows it again if the card has moved', async ({ page, desk }) => {
  const yacht = await desk.approve(cardReview([...CARD, 'Owns a yacht']));
  await desk.approve(cardReview([...CARD, 'Owns a yacht', 'Owns a kayak']));
  await page.goto(desk.server.urlOf(`/history/${yacht}`));
  await button(page, 'Undo…').click();
  await button(page, 'Undo').click();
  await expect(page.getByRole('alert')).toContainText(/Undone line by line.*kayak/);

  const moved = [...CARD, 'Owns a yacht', 'Owns a castle'];
  await desk.approve(cardReview(moved));
  await button(page, 'Undo line by line').click();
  await expect(page.getByRole('alert')).toContainText(/changed again.*Undone line by line(?!.*kayak).*castle/);
  expect(await desk.card()).toEqual(moved);
  await button(page, 'Undo line by line').click();
  await expect(button(page, 'Redo…')).toBeVisible();
  expect(await desk.card()).toEqual([...CARD, 'Owns a castle']);
});

test('a rejection is listed and found by its reason, and offers no undo', async ({ page, desk }) => {
  await desk.approve(cardReview([...CARD, 'Owns a kayak']));
  const { id } = await desk.propose(FOUR_FACTS);
  await desk.server.api('reject', { params: { id }, body: { reason: 'She was joking' } });
  await page.goto(desk.server.urlOf('/history'));
  const rows = page.getByRole('list', { name: 'Entries' }).getByRole('link');
  await expect(rows).toHaveText([/rye bread.*Rejected: Noor/, /kayak/]);
  await expect(page.getByRole('region', { name: 'Entry' })).toContainText(/She was joking.*What was rejected.*opera/);
  await expect(button(page, 'Undo…')).toHaveCount(0);
  await page.getByLabel('Search history').fill('joking');
  await expect(rows).toHaveCount(1);
});

test('the undo key offers only an entry that the person opened, and names it', async ({ page, desk }) => {
  await desk.approve(cardReview([...CARD, 'Owns a kayak']));
  await page.goto(desk.server.urlOf('/history'));
  await expect(button(page, 'Undo…')).toBeVisible();
  await page.getByRole('link', { name: 'Facts', exact: true }).click();
  await desk.approve(FOUR_FACTS);
  await expect(page.getByText('Noor adores opera').first()).toBeVisible();

  await page.getByRole('link', { name: 'History', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Entry' })).toContainText('add 4 facts');
  await expect(button(page, 'Undo…')).toBeVisible();
  await press(page, 'z', 'j');
  await expect(page.getByRole('region', { name: 'Entry' })).toContainText('edit card');
  await press(page, 'z');
  await expect(page.getByRole('dialog')).toContainText('Noor: edit card');
});
