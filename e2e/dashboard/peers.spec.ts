import { expect, type Locator, type Page } from '@playwright/test';
import Database from 'better-sqlite3';
import { button, press, test } from '../support/dashboard.ts';
import { CARD, PAIR } from '../support/household.ts';
import { WITH_STRANGERS } from '../support/strangers.ts';

const rows = (page: Page): Locator => page.getByRole('list', { name: 'Peers' }).getByRole('link');
const panel = (page: Page, name: string): Locator => page.getByRole('group', { name, exact: true });
const title = (page: Page): Locator => page.getByRole('region', { name: 'Peer' }).getByRole('heading', { level: 2 });

async function pick(page: Page, name: string): Promise<void> {
  await page.getByRole('dialog').getByRole('combobox').fill(name);
  await page.getByRole('option', { name }).click();
}

test('a name, an owner mark, a fact and a card are edited in place, and undone', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/peers/noor'));
  await button(page, 'Rename…').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Noor B');
  await press(page, 'Enter');
  await expect(title(page)).toHaveText('Noor B');
  await expect(page.getByRole('dialog')).toBeHidden();
  await button(page, 'Undo').click();
  await expect(title(page)).toHaveText('Noor');

  await page.getByRole('checkbox', { name: 'Owner' }).click();
  await expect(rows(page).filter({ hasText: 'Noor' })).toContainText('Owner');
  await press(page, 'z');
  await expect(page.getByRole('checkbox', { name: 'Owner' })).not.toBeChecked();

  await button(page, 'Add fact').click();
  await page.getByLabel('New fact').fill('Noor sails');
  await press(page, 'Enter');
  await expect(page.getByLabel('New fact')).toBeHidden();
  expect(await desk.facts()).toEqual(['Noor lives in Utrecht', 'Noor sails']);
  await press(page, 'z');
  await expect(panel(page, 'Facts').getByRole('listitem')).toHaveText([/Utrecht/]);

  await button(page, 'Edit card').click();
  await button(page, 'Remove line 2').click();
  await page.getByRole('textbox', { name: 'Line 2' }).press('Enter');
  await page.keyboard.type('Owns a kayak');
  await button(page, 'Move line 3 up').click();
  await page.getByRole('textbox', { name: 'Line 1' }).press('ControlOrMeta+Enter');
  await expect(button(page, 'Edit card')).toBeVisible();
  expect(await desk.card()).toEqual(['Teaches ceramics', 'Owns a kayak', 'Has a greyhound']);
  await press(page, 'z');
  await expect(panel(page, 'Card kept by Pip').getByRole('listitem')).toHaveText(CARD);
});

test('a card that is written during an edit keeps the draft, and conflicts', async ({ page, desk, python }) => {
  const emil = { ...PAIR, subject_peer_id: 'emil' };
  await page.goto(desk.server.urlOf('/peers/emil'));
  await button(page, 'Add card').click();
  await page.keyboard.type('Plays cello');
  await python.writeStore({ cards: [{ ...emil, items: ['Plays viola'] }] }, desk.db);
  const card = panel(page, 'Card kept by Pip');
  await expect(card).toContainText('just now');
  await expect(page.getByRole('textbox', { name: 'Line 1' })).toHaveValue('Plays cello');

  await button(page, 'Save').click();
  await expect(card.getByRole('alert')).toContainText('Plays viola');
  await button(page, 'Save mine anyway').click();
  await expect(button(page, 'Edit card')).toBeVisible();
  await expect(card.getByRole('listitem')).toHaveText(['Plays cello']);
});

test('aliases are verified, added and moved, and a peer is merged and split again', async ({ page, python, serve }) => {
  const server = await serve(await python.writeStore(WITH_STRANGERS));
  await page.goto(server.urlOf('/peers/honcho-5001'));
  const aliases = panel(page, 'Aliases').getByRole('listitem');
  await button(page, 'Verify').click();
  await expect(aliases).toHaveText([/honcho:5001Verified/]);

  await button(page, 'Add alias').click();
  await page.getByLabel('New alias').fill('telegram:7002');
  await press(page, 'Enter');
  await expect(page.getByRole('alert')).toContainText('already an alias of 7002');
  await button(page, 'Move it here').click();
  await button(aliases.filter({ hasText: 'telegram:7002' }), 'Move…').click();
  await pick(page, 'Emil');
  await expect(aliases).toHaveCount(1);
  expect((await server.api('peer', { params: { id: 'telegram:7002' } })).id).toBe('emil');
  await button(page, 'Undo').click();
  await expect(aliases).toHaveCount(2);

  await button(page, 'Merge into…').click();
  await pick(page, 'Noor');
  await expect(panel(page, 'What a merge moves')).toContainText(/Aliases2Messages1/);
  await button(page, 'Merge').click();
  await expect(page).toHaveURL(/peers\/noor/);
  await expect(panel(page, 'Card kept by Pip')).toContainText('Fires stoneware');
  await button(page, 'Undo').click();
  await expect(rows(page)).toHaveCount(5);
  await expect(panel(page, 'Card kept by Pip').getByRole('listitem')).toHaveText(CARD);
});

test('filters live in the address, and a peer with an odd id and damaged rows opens', async ({
  page,
  desk,
  python,
}) => {
  const id = 'matrix:@a/b.c%20?#d';
  const pair = { ...PAIR, subject_peer_id: id };
  await python.writeStore(
    {
      peers: [{ id, display_name: '<i>Odd</i>', kind: 'human' }],
      facts: [{ ...pair, content: 'x'.repeat(1_000_000), status: 'active' }],
      cards: [{ ...pair, items: ['Soon lost'] }],
    },
    desk.db,
  );
  const db = new Database(desk.db);
  db.prepare("UPDATE cards SET content_json = '[oops' WHERE subject_peer_id = ?").run(id);
  db.close();

  await page.goto(desk.server.urlOf('/peers?kind=ai'));
  await expect(rows(page)).toHaveText([/Pip/]);
  await button(page, 'Clear filters').click();
  await press(page, '/');
  await page.keyboard.type('matrix');
  await expect(rows(page)).toHaveCount(1);
  await expect(title(page)).toHaveText('<i>Odd</i>');
  await page.reload();
  await expect(page.getByLabel('Search peers')).toHaveValue('matrix');
  await expect(panel(page, 'Card kept by Pip')).toContainText('Damaged');
  await expect(panel(page, 'Facts').getByRole('listitem').getByRole('link')).toHaveText(/^x{299}…$/);
  await page.getByRole('link', { name: 'All facts' }).click();
  await expect(page).toHaveURL((url) => url.searchParams.get('peer') === id);
});
