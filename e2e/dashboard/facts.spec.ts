import { expect } from '@playwright/test';
import { expectAccessible } from '../support/axe.ts';
import { expectAccessibleWideAndNarrow, listRows, region, runSql } from '../support/browsing.ts';
import { button, press, test } from '../support/dashboard.ts';
import { FOUR_FACTS, PAIR } from '../support/household.ts';

const HOME = 'Noor lives in Utrecht';

test('a fact is reworded and another added, and each edit can be undone', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/facts'));
  const fact = region(page, 'Fact');
  await expect(fact).toContainText('Another program');
  await press(page, 'e');
  await page.getByRole('textbox', { name: 'Fact' }).fill('Noor lives in <b>Leiden</b>');
  await press(page, 'Enter');
  await expect(fact).toContainText(/Noor lives in <b>Leiden<\/b>.*Once worded.*Utrecht/);
  expect(await desk.facts()).toEqual(['Noor lives in <b>Leiden</b>']);
  await press(page, 'z');
  await expect(listRows(page, 'Facts')).toContainText([HOME]);

  await press(page, 'a');
  await expect(page.getByRole('dialog').getByLabel('Observer', { exact: true })).toHaveValue('pip');
  await page.getByRole('textbox', { name: 'Fact' }).fill('Noor sails');
  await press(page, 'Enter');
  await expect(fact).toContainText('Noor sails');
  expect(await desk.facts()).toEqual([HOME, 'Noor sails']);
  await button(page, 'Undo').click();
  await expect.poll(() => desk.facts()).toEqual([HOME]);
});

test('facts chosen by mouse or keyboard are retracted and promoted as one edit', async ({ page, desk }) => {
  await desk.approve(FOUR_FACTS);
  await page.goto(desk.server.urlOf('/facts'));
  const boxes = page.getByRole('checkbox');
  await boxes.first().click();
  await boxes.last().click({ modifiers: ['Shift'] });
  await button(region(page, 'Selected facts'), 'Retract').click();
  await expect(page.getByText('Retracted 5 facts')).toBeVisible();
  expect(await desk.facts()).toEqual([]);

  await page.getByLabel('Status').selectOption('Retracted');
  const rows = listRows(page, 'Facts');
  await expect(page).toHaveURL(/facts\/.+status=retracted/);
  await expect(rows.first()).toHaveAttribute('aria-current');
  await press(page, 'v', 'j');
  await expect(rows.nth(1)).toHaveAttribute('aria-current');
  await press(page, 'v', 'Shift+P');
  await expect(rows).toHaveCount(3);
  expect(await desk.facts()).toHaveLength(2);
  await press(page, 'z');
  await expect(rows).toHaveCount(5);
  expect(await desk.facts()).toEqual([]);
});

test("other programs' writes show without a reload, and never under an edit", async ({ page, desk, python }) => {
  await page.goto(desk.server.urlOf('/facts/home'));
  await button(page, 'Edit').click();
  const editor = page.getByRole('textbox', { name: 'Fact' });
  await editor.fill('Noor lives in Leiden');

  await python.writeStore({ facts: [{ ...PAIR, content: 'Noor owns a kayak', status: 'active' }] }, desk.db);
  await expect(listRows(page, 'Facts').filter({ hasText: 'kayak' })).toBeVisible();
  runSql(desk.db, "UPDATE facts SET content = 'Noor lives in Delft' WHERE id = 'home'");
  await expect(listRows(page, 'Facts').filter({ hasText: 'Delft' })).toBeVisible();
  await expect(editor).toBeFocused();

  await press(page, 'Enter');
  await expect(page.getByRole('alert')).toContainText(/Was.*Utrecht.*Now.*Delft/);
  await button(page, 'Save mine anyway').click();
  await expect(editor).toHaveCount(0);
  expect(await desk.facts()).toEqual(['Noor lives in Leiden', 'Noor owns a kayak']);
});

test('a read-only store can be searched, and offers no way to write', async ({ page, desk, serve }) => {
  await desk.approve(FOUR_FACTS);
  await page.goto((await serve(desk.db, '--read-only')).urlOf('/facts'));
  await expect(listRows(page, 'Facts')).toHaveCount(5);
  await press(page, '/');
  await page.keyboard.type('kilns');
  await expect(listRows(page, 'Facts')).toHaveText([/three kilns/, /evidence/, /evidence/]);
  await page.reload();
  await expect(region(page, 'Fact')).toContainText('We keep two kilns');
  await expect(page.getByRole('list', { name: 'Why it matches' })).toContainText(/\d+% .*kiln/);

  await press(page, 'e', 'v', 'a');
  await expect(button(page, /Add fact|Edit|Save|Promote|Retract/)).toHaveCount(0);
  await expect(page.getByRole('checkbox')).toHaveCount(0);
});

test('the palette finds facts, messages, sessions and peers', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/history'));
  await expect(page.getByText('No history yet')).toBeVisible();
  for (const [text, choice, address] of [
    ['utrecht', HOME, /facts\/home$/],
    ['opera', 'I moved to Leiden', /sessions\/chat\?message=4$/],
    ['emil', 'Emil', /peers\/emil$/],
    ['chat', 'chat', /sessions\/chat$/],
  ] as const) {
    await press(page, 'ControlOrMeta+k');
    await page.keyboard.type(text);
    await expect(page.getByRole('menuitem', { name: choice })).toHaveAttribute('data-focused');
    await press(page, 'Enter');
    await expect(page).toHaveURL(address);
  }
});

test('Review and History lead to the facts and messages that they name', async ({ page, desk }) => {
  const { id } = await desk.review(FOUR_FACTS);
  await page.getByRole('link', { name: 'Cited message' }).first().click();
  await expect(page.getByRole('article', { name: 'Message 2' })).toHaveAttribute('aria-current');

  const { revision } = await desk.server.api('proposal', { params: { id } });
  await desk.server.api('approve', { params: { id }, body: { revision } });
  await page.goto(desk.server.urlOf('/history?peer=emil'));
  await expect(page.getByText('No entry matches')).toBeVisible();
  await page.getByLabel('Peer', { exact: true }).selectOption('Noor');
  await page.getByRole('link', { name: 'Fact', exact: true }).first().click();
  await expect(region(page, 'Fact')).toContainText(/Proposed by.*Pip/);
});

test("the demo's facts are accessible", async ({ page, demo }) => {
  await page.goto(demo.urlOf('/facts'));
  await page.getByRole('checkbox').first().click();
  await expect(region(page, 'Fact')).toBeVisible();
  await expectAccessibleWideAndNarrow(page);
});

test('an empty store says what to do next, accessibly', async ({ page, python, serve }) => {
  const server = await serve(await python.writeStore({}));
  for (const screen of ['/facts', '/sessions', '/context']) {
    await page.goto(server.urlOf(screen));
    await expect(button(page, 'Import existing memory')).toBeVisible();
    await expectAccessible(page);
  }
});
