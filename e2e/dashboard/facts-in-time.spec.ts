import { expect, type Locator, type Page } from '@playwright/test';
import { expectAccessibleWideAndNarrow, listRows, region, runSql } from '../support/browsing.ts';
import { button, change, press, test } from '../support/dashboard.ts';
import { consolidation, reflection } from '../support/household.ts';
import type { Server } from '../support/server.ts';

const PAIR = { peer: 'noor', observer: 'pip' };
const HOME = { params: { id: 'home' } };

const timeline = (page: Page): Locator => page.getByRole('list', { name: 'Timeline' }).getByRole('listitem');

/** Beside the household's one fact: one ended, one replaced by a pinned one, and one to come. */
async function addDatedFacts(server: Server): Promise<void> {
  const add = (content: string, fields: object) => server.api('addFact', { body: { ...PAIR, content, ...fields } });
  await add('Noor is in Rome', { valid_from: '2021-03-10', valid_until: '2021-03-14' });
  const { fact_id } = await add('Noor drives a van', { valid_from: '2020-01-01' });
  await add('Noor rides a cargo bike', { valid_from: '2022-06-01', replaces: fact_id, pinned: true });
  await add('Noor is retired', { valid_from: '2090-01-01' });
}

test('facts are filtered and sorted by date and pin in the address, and ended together', async ({ page, desk }) => {
  await addDatedFacts(desk.server);
  await page.goto(desk.server.urlOf('/facts'));
  const rows = listRows(page, 'Facts');
  await page.getByLabel('Sort').selectOption('Earliest start');
  await expect(rows).toHaveText([
    /van.*Replaced/,
    /Rome.*Mar 10\s–\s14, 2021Ended/,
    /bike.*Pinned/,
    /Utrecht/,
    /Upcoming/,
  ]);

  await page.getByText('Dates and more').click();
  await page.getByLabel('As of').pressSequentially('03122021');
  await expect(rows).toHaveText([/van/, /Rome/]);
  await page.reload();
  await expect(page.getByLabel('As of')).toHaveValue('2021-03-12');
  await page.getByLabel('Search facts').fill('van');
  await expect(rows).toHaveText([/van/]);
  await button(page, 'Clear filters').click();
  await page.getByLabel('Pin', { exact: true }).selectOption('Pinned');
  await expect(rows).toHaveText([/bike/]);

  await page.goto(desk.server.urlOf('/facts?as_of=soon&sort=up'));
  await expect(rows).toHaveCount(5);
  await press(page, 'Shift+V');
  await button(region(page, 'Selected facts'), 'End').dblclick();
  await expect(page.getByText('Ended 2 facts')).toBeVisible();
  await expect(rows.filter({ hasText: 'Ended' })).toHaveCount(3);
  await press(page, 'z');
  await expect(rows.filter({ hasText: 'Ended' })).toHaveCount(1);
});

test("editing one of a fact's dates leaves the other exact, and never overwrites unseen", async ({ page, desk }) => {
  const stated = async (): Promise<object> => (await desk.server.api('fact', HOME)).stated;
  await desk.server.api('editFact', { ...HOME, body: { valid_from: '2020-05-01T09:30:00Z' } });
  await page.goto(desk.server.urlOf('/facts/home'));
  await button(page, 'Edit').click();
  await page.getByLabel('Last day').fill('2019-01-01');
  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText('is before');

  await desk.server.api('editFact', { ...HOME, body: { valid_until: '2095-01-01' } });
  await page.getByLabel('Last day').fill('2090-01-01');
  await press(page, 'Enter');
  await expect(page.getByRole('alert')).toContainText(/Now.*until 2095-01-01/);
  await button(page, 'Save mine anyway').click();
  await expect(region(page, 'Fact')).toContainText(/From May 1, 2020, 9:30\sAM until Jan 1, 2090/);
  expect(await stated()).toEqual({ valid_from: '2020-05-01 09:30:00', valid_until: '2090-01-01', pinned: false });
});

test('a fact is pinned, and replaced from a day to come by one that keeps the pin', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/facts/home'));
  const fact = region(page, 'Fact');
  await button(fact, 'Pin').dblclick();
  await expect(button(fact, 'Unpin')).toBeVisible();
  await press(page, 'Shift+U');
  await page.getByLabel('New fact').fill('Noor lives in Leiden');
  await page.getByLabel('First day').fill('2090-03-10');
  await press(page, 'Enter');
  await expect(fact).toContainText(/until Mar 9, 2090.*Replaced byNoor lives in Leiden/);
  await expect(listRows(page, 'Facts').filter({ hasText: 'Leiden' })).toContainText(/Upcoming.*Pinned/);
  await button(page, 'Undo').click();
  await expect(fact).toContainText('with no end');
  await expect(listRows(page, 'Facts')).toHaveCount(1);
});

test("a peer's timeline says what held when, however many facts there are", async ({ page, desk }) => {
  await addDatedFacts(desk.server);
  await page.goto(desk.server.urlOf('/peers/noor'));
  await expect(timeline(page)).toHaveText([/retired.*Upcoming/, /Utrecht/, /bike/, /Rome.*Ended/, /van.*Replaced/]);
  await expectAccessibleWideAndNarrow(page);

  runSql(
    desk.db,
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
     INSERT INTO facts (id, subject_peer_id, observer_peer_id, kind, content, status, source, created_at)
     SELECT 'f' || i, 'noor', 'pip', 'note', 'Noor fired pot ' || i, 'active', 'manual',
       datetime('2023-01-01', '+' || i || ' hours') FROM n`,
  );
  await expect(page.getByText('5,005 facts over time')).toBeVisible();
  expect(await timeline(page).count()).toBeLessThan(50);
  await page.getByLabel('As of').fill('2021-03-14');
  await expect(timeline(page)).toHaveText([/Rome/, /van/]);
  await page.getByRole('link', { name: 'Noor drives a van' }).click();
  await expect(region(page, 'Fact')).toContainText(/HeldFrom Jan 1, 2020 until May 31, 2022/);
});

test('a waiting replacement is dated and pinned, and says when the old fact ends', async ({ page, desk }) => {
  const leiden = { content: 'Noor lives in Leiden', evidence_message_ids: [4] };
  await desk.review(consolidation({ supersede_fact_ids: ['home'], new_facts: [leiden] }));
  const card = change(page, 'Leiden');
  await press(page, 'e');
  await page.getByLabel('First day').fill('2090-04-01');
  await page.getByLabel('Last day').fill('2089-01-01');
  await page.getByLabel('Pinned').check();
  await button(card, 'Save').click();
  await expect(card.getByRole('alert')).toContainText('is before');
  await page.getByLabel('Last day').fill('');
  await press(page, 'Enter');
  await expect(card).toContainText(/From 2090-04-01, pinned.*Its last day is Mar 31, 2090/);
  await press(page, 'ControlOrMeta+Enter');
  await expect.poll(async () => (await desk.server.api('fact', HOME)).valid_until).toBe('2090-03-31');
});

test("one key writes out a relative date and sets the event's end", async ({ page, desk }) => {
  runSql(
    desk.db,
    "UPDATE messages SET content = 'I fly to Oslo tomorrow.', created_at = '2026-03-09 12:00:00' WHERE id = 4",
  );
  const { id } = await desk.review(reflection({ content: 'Noor flies to Oslo tomorrow', cites: 4 }));
  await expect(page.getByRole('article').first()).toContainText(/Suggested.*Until 2026-03-10/);
  await press(page, 'g');
  await expect
    .poll(async () => (await desk.server.api('proposal', { params: { id } })).changes[0])
    .toMatchObject({ content: expect.stringContaining('2026'), valid_until: '2026-03-10' });
});

test('the context is shown as of a day, ends a wrong line, and says when pins do not fit', async ({ page, desk }) => {
  await addDatedFacts(desk.server);
  await page.goto(desk.server.urlOf('/context'));
  const text = region(page, 'Context text');
  await text.getByRole('link', { name: 'Utrecht' }).click();
  await button(region(page, 'Source of the line'), 'End').click();
  await expect(region(page, 'Source of the line')).toContainText('Ended');
  await expect(text).not.toContainText('Utrecht');

  await page.getByLabel('As of').fill('2021-03-12');
  await expect(text).toContainText('Noor is in Rome');
  await expect(text).not.toContainText('cargo bike');
  await page.getByLabel('As of').fill('');
  await desk.server.api('editSettings', { body: { 'context.budget': 100 } });
  await desk.server.api('addFact', { body: { ...PAIR, content: `Noor ${'really '.repeat(50)}sails`, pinned: true } });
  await expect(text).toContainText(/pinned facts? do(es)? not fit/);
  await expectAccessibleWideAndNarrow(page);
  await page.getByRole('link', { name: 'Unpin some' }).click();
  await expect(listRows(page, 'Facts')).toHaveCount(2);
});

test("the demo's waiting end is given another day, which History shows", async ({ page, demo }) => {
  await page.goto(demo.urlOf('/review'));
  await page.getByRole('link', { name: 'bookbinding' }).click();
  const card = change(page, 'End fact');
  await button(card, 'Edit').click();
  await page.getByLabel('Last day').fill('2090-01-01');
  await expectAccessibleWideAndNarrow(page);
  await button(card, 'Save').click();
  await expect(card).toContainText('Until 2090-01-01');
  await press(page, 'ControlOrMeta+Enter');
  await expect(button(page, 'Undo')).toBeVisible();
  await page.goto(demo.urlOf('/history'));
  await page.getByRole('link', { name: 'end 1 fact' }).click();
  await expect(page.getByRole('list', { name: 'Changes' })).toContainText(/End of a fact.*2090-01-01/);
});

test("the time zone decides on which day a fact's exact start falls", async ({ page, desk }) => {
  await desk.server.api('editFact', { ...HOME, body: { valid_from: '2020-05-01T20:00:00Z' } });
  await page.goto(desk.server.urlOf('/settings?section=recall'));
  await page.getByRole('combobox', { name: 'Zone' }).selectOption('Asia/Tokyo');
  await expect(page.getByText('The time zone is now Asia/Tokyo')).toBeVisible();
  await page.goto(desk.server.urlOf('/facts/home'));
  await button(page, 'Edit').click();
  await expect(page.getByLabel('First day')).toHaveValue('2020-05-02');
});
