import { expect } from '@playwright/test';
import { button, change, press, test } from '../../support/dashboard.ts';
import { CARD, cardReview, consolidation, FOUR_FACTS, PAIR, reflection } from '../../support/household.ts';

const NEW_CARD = ['Teaches ceramics', 'Runs on Sundays before work', 'Has a greyhound', 'Likes rye', 'Owns a kayak'];

test('decisions and edits survive a reload', async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  await press(page, 'x', 'e');
  await page.getByLabel('Subject').selectOption('emil');
  await page.getByLabel('Kind').fill('hobby');
  await page.getByLabel('Keep as candidate').check();
  await button(page, 'Save').click();
  await expect(page.getByText('Draft saved')).toBeVisible();

  await page.reload();
  await expect(button(change(page, 'rye bread'), 'Skip')).toHaveAttribute('aria-pressed', 'true');
  await expect(change(page, 'kilns')).toContainText(/Emil, as known to Pip.*hobby.*Stays a candidate/);
});

test('card lines are skipped, edited and reordered by keyboard', async ({ page, desk }) => {
  await desk.review(cardReview(NEW_CARD));
  await expect(page.locator('ins')).toHaveText('Sundays');
  await press(page, 'y', 'x', 'e');
  await page.keyboard.type(' bread');
  await press(page, 'Enter', 'Alt+ArrowUp', 'n', 'n', 'x');
  await expect(page.getByText('Draft saved')).toBeVisible();

  await page.reload();
  const kayak = page.getByRole('list', { name: 'Card lines' }).getByRole('listitem').filter({ hasText: 'kayak' });
  await expect(button(kayak, 'Skip')).toHaveAttribute('aria-pressed', 'true');
  await button(kayak, 'Accept').click();
  await button(page, 'Apply 1').click();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  expect(await desk.card()).toEqual([CARD[0], CARD[1], 'Likes rye bread', CARD[2], 'Owns a kayak']);
});

test('a similar fact can be replaced instead of kept', async ({ page, desk }) => {
  await desk.review(reflection({ content: 'Noor lives in Leiden', cites: 4 }));
  await button(page, 'Replace it').click();
  await expect(page.locator('del')).toHaveText('Utrecht');
  await press(page, 'u');
  await expect(button(page, 'Replace it')).toBeVisible();
  await press(page, 'u');
  await expect(button(page, 'Keep both')).toBeVisible();
  await button(page, 'Apply 1').click();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  expect(await desk.facts()).toEqual(['Noor lives in Leiden']);
});

test('a stale proposal shows what moved, and applies only after a rebase', async ({ page, desk, python }) => {
  await desk.review(cardReview([...CARD.slice(0, 2), 'Has a greyhound called Moss']));
  await python.writeStore({ cards: [{ ...PAIR, items: ['Speaks Farsi', ...CARD] }] }, desk.db);

  await expect(change(page, 'Card')).toContainText(/Now.*Speaks Farsi/);
  await expect(button(page, 'Apply 1')).toBeDisabled();
  await button(page, 'Rebase').click();
  await button(page, 'Apply 1').click();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  expect(await desk.card()).toEqual(['Speaks Farsi', CARD[0], CARD[1], 'Has a greyhound called Moss']);
});

test("someone else's edit is never applied unseen", async ({ page, desk }) => {
  const { id, changes } = await desk.review(FOUR_FACTS);
  const params = { id, change: changes[0]?.id ?? '' };
  await desk.server.api('editChange', { params, body: { content: 'Noor sells rye bread' } });
  await expect(page.getByText('changed elsewhere')).toBeVisible();

  await press(page, 'x', 'ControlOrMeta+Enter');
  await expect(page.getByRole('alert')).toBeVisible();
  expect(await desk.facts()).toEqual(['Noor lives in Utrecht']);
  await button(page, 'Apply 3').click();
  await expect(page.getByText('Applied 3 changes')).toBeVisible();
});

test('a refused edit says why, and keeps what was typed', async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  await press(page, 'e');
  const field = page.getByRole('textbox', { name: 'Fact' });
  const tooLong = 'rye '.repeat(1500);
  await field.fill(tooLong);
  await press(page, 'Enter');
  await expect(change(page, 'rye bread').getByRole('alert')).toContainText(/4,?000/);
  await expect(field).toHaveValue(tooLong);
});

test("another process's proposal appears without disturbing an edit", async ({ page, desk, memdesk, sandbox }) => {
  await desk.review(FOUR_FACTS);
  await press(page, 'e');
  await page.keyboard.type(' on Sundays');
  await memdesk.output(['propose', sandbox.write('card.json', cardReview(NEW_CARD)), '--db', desk.db]);

  await expect(page.getByRole('list', { name: 'Proposals' }).getByRole('link')).toHaveCount(2);
  await page.keyboard.type(' only');
  await expect(page.getByRole('textbox', { name: 'Fact' })).toHaveValue('Noor bakes rye bread on Sundays only');
});

test('markup and hidden characters in stored text are shown as text', async ({ page, desk, python }) => {
  const probe = '<b id=probe>x</b>';
  await python.writeStore({ peers: [{ id: 'noor', display_name: probe, kind: 'human' }] }, desk.db);
  await desk.review(consolidation({ new_facts: [{ content: `${probe} pot\u200btery`, kind: probe }] }));
  await expect(page.getByRole('article')).toContainText(`${probe} pot⟨U+200B⟩tery`);
  await expect(page.getByRole('article')).toContainText(`${probe}, as known to Pip${probe}`);
  await expect(page.locator('#probe')).toHaveCount(0);

  await button(page, 'Apply 1').click();
  await page.getByRole('link', { name: 'History', exact: true }).click();
  await expect(page.getByRole('region', { name: 'Entry' })).toContainText(probe);
  await expect(page.locator('#probe')).toHaveCount(0);
});

test('a proposal of 500 changes renders only those in sight, and the keys reach the rest', async ({ page, desk }) => {
  const facts = Array.from({ length: 500 }, (_, index) => ({ content: `Glaze ${index} is in jar ${index}`, cites: 2 }));
  await desk.review(reflection(...facts));
  expect(await page.getByRole('article').count()).toBeLessThan(40);

  await press(page, ...Array<string>(40).fill('n'), 'x');
  await expect(page.getByText('499 of 500 accepted')).toBeVisible();
  await expect(button(change(page, 'Glaze 40 is'), 'Skip')).toHaveAttribute('aria-pressed', 'true');
  await expect(change(page, 'Glaze 41 is')).toBeInViewport();
  await press(page, 't');
  await expect(page.getByText('The others are found by search')).toBeVisible();
});
