import { expect, type Locator, type Page } from '@playwright/test';
import { expectAccessible } from '../support/axe.ts';
import { test as base, button, press } from '../support/dashboard.ts';
import { CARD } from '../support/household.ts';
import type { Server } from '../support/server.ts';
import { WITH_STRANGERS } from '../support/strangers.ts';

const test = base.extend<{ server: Server }>({
  server: async ({ python, serve }, provide) => provide(await serve(await python.writeStore(WITH_STRANGERS))),
});

const rows = (page: Page): Locator => page.getByRole('list', { name: 'Questions' }).getByRole('link');
const panel = (page: Page, name: string): Locator => page.getByRole('group', { name, exact: true });
const asking = (page: Page, name: string): Locator => page.getByRole('heading', { name, level: 2 });

async function openQuestion(page: Page, server: Server, name: string): Promise<void> {
  const { items } = await server.api('listQuestions');
  await page.goto(server.urlOf(`/identity/${items.find(({ peer_name }) => peer_name === name)?.id}`));
  await expect(panel(page, name)).toBeVisible();
}

async function aliasesOf(server: Server, id: string): Promise<string[]> {
  return (await server.api('peer', { params: { id } })).aliases.map(({ alias }) => alias).sort();
}

test('"same person" shows what the account would be told, and moves only its alias', async ({ page, server }) => {
  await server.api('editPeer', { params: { id: 'noor' }, body: { owner: true } });
  await server.api('propose', {
    body: {
      schema: 'hermes-local-memory.peer-review-patch.v1',
      human_prompts: [{ peer_id: 'honcho-5001', question: 'Is this Noor, or Emil?', suggested_aliases: ['emil'] }],
    },
  });
  await openQuestion(page, server, 'clay_n');
  await expect(page.getByText('Is this Noor, or Emil?')).toBeVisible();
  await expect(page.getByRole('radio', { name: /Noor.*same id/ })).toBeChecked();
  await expect(panel(page, 'clay_n')).toContainText('The <b>glaze</b> cracked again.');
  const told = panel(page, 'What this account would newly be told');
  await expect(told).toContainText(/Noor is an owner.*Has a greyhound/);

  await press(page, 'n');
  await expect(page).toHaveURL(/with=emil/);
  await expect(told).toContainText('No card line or fact about Emil');
  await page.getByRole('radio', { name: /Noor/ }).click();
  await expect(told).toContainText('Noor is an owner');
  await press(page, 's');
  await expect(asking(page, '7002')).toBeVisible();
  expect(await aliasesOf(server, 'noor')).toEqual(['honcho:5001', 'telegram:5001']);
  expect(await server.api('peer', { params: { id: 'honcho-5001' } })).toMatchObject({ message_count: 1 });
});

test('a merge is previewed, loses nothing, and is undone with one key', async ({ page, server }) => {
  const noor = () => server.api('peer', { params: { id: 'noor' } });
  const before = await noor();
  await openQuestion(page, server, 'clay_n');
  await expect(panel(page, 'What a merge moves')).toContainText(/Messages1.*Facts2.*1 duplicate fact folded/);
  await press(page, 'm');
  await expect(page.getByText('Merged clay_n into Noor')).toBeVisible();
  expect(await noor()).toMatchObject({
    message_count: 3,
    fact_count: 2,
    cards: [{ items: [...CARD, 'Fires stoneware'] }],
  });

  await expect(rows(page)).toHaveCount(1);
  await press(page, 'z');
  await expect(rows(page)).toHaveCount(2);
  expect(await noor()).toEqual(before);
  expect(await aliasesOf(server, 'honcho-5001')).toEqual(['honcho:5001']);
});

test('a question that is opened again does not suggest a peer that has been merged into it', async ({
  page,
  server,
}) => {
  await server.api('editPeer', { params: { id: 'telegram-7002' }, body: { display_name: 'clay_n' } });
  await server.api('setAlias', { body: { alias: 'slack:7002', peer: 'honcho-5001' } });
  await page.goto(server.urlOf('/identity'));
  await expect(page.getByRole('radio', { name: /clay_n/ })).toBeChecked();
  await press(page, 'j');
  await expect(page.getByRole('radio', { name: /telegram:7002 has the same id/ })).toBeChecked();
  await expect(button(page, 'Same: merge')).toBeEnabled();
  await press(page, 'm');
  await expect(rows(page)).toHaveCount(1);
  await expect(page.getByRole('radio', { name: /Noor/ })).toBeChecked();
});

test('"later" puts a question last, and "new person" names the account', async ({ page, server }) => {
  await openQuestion(page, server, '7002');
  await press(page, 'l');
  await expect(asking(page, 'clay_n')).toBeVisible();
  await expect(rows(page)).toHaveText([/clay_n/, /7002.*Later/]);

  await press(page, 'w');
  await page.getByRole('textbox', { name: 'Name' }).fill('Sanne');
  await press(page, 'Enter');
  await expect(rows(page)).toHaveText([/7002/]);
  const peer = await server.api('peer', { params: { id: 'honcho-5001' } });
  expect(peer).toMatchObject({ display_name: 'Sanne', unverified: false });

  await page.getByRole('tab', { name: 'Answered' }).click();
  await expect(panel(page, 'Answer')).toContainText('Sanne is a new person.');
});

test('"different" is remembered, and any other peer can be picked', async ({ page, server }) => {
  await openQuestion(page, server, 'clay_n');
  await button(page, 'Different').click();
  await expect(asking(page, '7002')).toBeVisible();
  await expect(rows(page)).toHaveCount(1);
  expect(await server.api('packet', { params: { type: 'peer-review' } })).toMatchObject({
    answered_questions: [{ peer_id: 'honcho-5001', answer: 'different', answer_peer_id: 'noor' }],
  });

  await expect(button(page, 'Same: merge')).toBeDisabled();
  await page.getByRole('combobox', { name: 'Compare with' }).fill('emi');
  await page.getByRole('option', { name: 'Emil' }).click();
  await button(page, 'Same: move alias').click();
  await expect(page.getByRole('heading', { name: 'No open questions' })).toBeVisible();
  expect(await aliasesOf(server, 'emil')).toEqual(['telegram:7002']);
});

test('Identity, Peers and Settings pass axe on the demo, light and wide or dark and narrow', async ({ page, demo }) => {
  const [question] = (await demo.api('listQuestions')).items;
  const screens = {
    [`/identity/${question?.id}`]: 'What a merge moves',
    [`/peers/${question?.suggestions[0]?.peer_id}`]: 'Sessions',
    '/settings': 'Backups',
  };
  for (const [path, lastPanel] of Object.entries(screens)) {
    await page.setViewportSize({ width: 1440, height: 900 });
    await page.emulateMedia({ colorScheme: 'light' });
    await page.goto(demo.urlOf(path));
    await expect(panel(page, lastPanel)).toBeVisible();
    await expectAccessible(page);
    await page.setViewportSize({ width: 390, height: 800 });
    await page.emulateMedia({ colorScheme: 'dark' });
    await expectAccessible(page);
    expect(await page.locator('.detail-body, .settings').evaluate((body) => body.scrollWidth)).toBeLessThanOrEqual(390);
  }
});

test('on an empty store the three screens say what comes next, and pass axe', async ({ page, python, serve }) => {
  const server = await serve(await python.writeStore({}));
  await page.goto(server.urlOf('/identity'));
  const says = { Identity: 'No open questions', Peers: 'No peers yet', Settings: 'No agent has used this store' };
  for (const [name, text] of Object.entries(says)) {
    await page.getByRole('navigation').getByRole('link', { name }).click();
    await expect(page.getByText(text)).toBeVisible();
    await expectAccessible(page);
  }
});
