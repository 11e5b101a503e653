import { expect } from '@playwright/test';
import { region, runSql } from '../support/browsing.ts';
import { button, change, press, test } from '../support/dashboard.ts';
import { CARD, cardAdditions, cardReview, FOUR_FACTS, PAIR, plainFact, reflection } from '../support/household.ts';

test.use({ viewport: { width: 1280, height: 800 } });

const HOME = 'Noor lives in Utrecht';
const BREAD = plainFact('Noor bakes rye bread on Sundays');
const NEAR_BREAD = { facts: [{ ...PAIR, content: 'Noor bakes rye bread on Mondays', status: 'active' as const }] };
const CHORES = ['weaves baskets', 'grows tomatoes', 'repairs bicycles', 'collects stamps', 'plays chess', 'sings alto'];
const PLAIN = CHORES.map((chore) => ({ content: `Noor ${chore}`, cites: 2 }));
const FLAGGED = { content: 'The room is warm', cites: 3 };

test('Apply first brings a flagged change into view, from any tab', async ({ page, desk }) => {
  const { id } = await desk.review(reflection(...PLAIN, FLAGGED));
  await press(page, 't');
  await expect(page.getByRole('group', { name: 'Context before and after' })).toBeVisible();
  await press(page, 'ControlOrMeta+Enter');
  await expect(change(page, 'warm').getByRole('list', { name: 'Flags' })).toBeInViewport({ ratio: 1 });
  expect(await desk.waiting()).toEqual([id]);

  await press(page, 'x', 'ControlOrMeta+Enter');
  await expect(page.getByText('Applied 6 changes')).toBeVisible();
});

test('a flag that has been on screen costs no second press', async ({ page, desk }) => {
  await desk.review(reflection(FLAGGED, ...PLAIN));
  await page.waitForTimeout(1000);
  await press(page, ...PLAIN.map(() => 'n'), 'ControlOrMeta+Enter');
  await expect(page.getByText('Applied 7 changes')).toBeVisible();
});

test('a flag that was only scrolled past still stops Apply', async ({ page, desk }) => {
  const { id } = await desk.review(reflection(...PLAIN, FLAGGED));
  await page.locator('.change-list').evaluate(async (list) => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
    for (const top of [list.scrollHeight, list.scrollHeight * 2, 0]) {
      list.scrollTo({ top });
      await frame().then(frame);
    }
  });
  await press(page, 'ControlOrMeta+Enter');
  await expect(page.getByText('Not applied yet')).toBeVisible();
  expect(await desk.waiting()).toEqual([id]);
});

test('a proposal that a restore has taken away is no longer offered', async ({ page, desk, memdesk }) => {
  const { path } = await memdesk.json<{ path: string }>(['backup', '--db', desk.db]);
  await desk.review(BREAD);
  await memdesk.output(['restore', path, '--db', desk.db]);
  await expect(page.getByRole('heading', { name: 'Could not load the proposal' })).toBeVisible();
  await expect(button(page, 'Apply 1')).toHaveCount(0);
});

test('a flag that comes while the person reads is pointed out before it can be applied', async ({
  page,
  desk,
  python,
}) => {
  const { id } = await desk.review(BREAD);
  await python.writeStore(NEAR_BREAD, desk.db);
  await expect(page.getByText('A new flag came while you were reading')).toBeVisible();
  await press(page, 'ControlOrMeta+Enter');
  await expect(page.getByText('Not applied yet')).toBeVisible();
  expect(await desk.waiting()).toEqual([id]);
  await press(page, 'ControlOrMeta+Enter');
  await expect(page.getByText('Applied 1 change')).toBeVisible();
});

test('"Apply all unflagged" holds a proposal that gained a flag after it was listed', async ({
  page,
  desk,
  python,
}) => {
  const { id } = await desk.review(BREAD);
  await press(page, 'Shift+A');
  await expect(button(page, 'Apply 1 proposal')).toBeVisible();
  await python.writeStore(NEAR_BREAD, desk.db);
  await expect(page.getByText('1 flagged')).toBeAttached();
  await button(page, 'Apply 1 proposal').click();
  await expect(page.getByRole('dialog')).toContainText('Applied 0 of 1 proposal');
  expect(await desk.waiting()).toEqual([id]);
});

test('"Apply all unflagged" shows every change, from the top, with its outcome in sight', async ({ page, desk }) => {
  for (const fact of PLAIN) await desk.propose(reflection(fact));
  const sound = ['Noor bakes rye bread', 'Noor keeps two kilns', 'Noor has a studio'];
  await desk.propose(reflection(...sound.map((content) => ({ content, cites: 2 }))));
  await desk.review(cardReview([...CARD, 'Owns a kayak']));
  await press(page, 'Shift+A');
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/Owns a kayak.*rye bread.*two kilns.*studio/);
  await expect(dialog.getByRole('heading', { level: 3 }).first()).toBeInViewport();
  await press(page, 'Enter');
  await expect(dialog.getByText('Applied 8 of 8 proposals')).toBeInViewport();
});

test("an edit of a card line lands on that line after another writer's line", async ({ page, desk, python }) => {
  await desk.review(cardAdditions('Lives in Leeds'));
  const line = page.getByRole('list', { name: 'Card lines' }).getByRole('listitem').filter({ hasText: 'greyhound' });
  await line.hover();
  await button(line, 'Edit').click();
  await page.keyboard.type(' called Moss');
  await python.writeStore({ cards: [{ ...PAIR, items: ['Speaks Farsi', ...CARD] }] }, desk.db);
  await expect(change(page, 'Card')).toContainText('Speaks Farsi');
  await button(page, 'Save').click();
  await button(page, 'Apply 1').click();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  expect(await desk.card()).toEqual([
    'Speaks Farsi',
    CARD[0],
    CARD[1],
    'Has a greyhound called Moss',
    'Lives in Leeds',
  ]);
});

test("the editor of a whole card keeps another writer's line", async ({ page, desk, python }) => {
  await desk.review(cardAdditions('Lives in Leeds'));
  await press(page, 'e');
  await page.keyboard.type(' now');
  const refetched = page.waitForResponse(async (reply) => (await reply.text()).includes('Speaks Farsi'));
  await python.writeStore({ cards: [{ ...PAIR, items: ['Speaks Farsi', ...CARD] }] }, desk.db);
  await refetched;
  await button(page, 'Save').click();
  await expect(page.getByText('Draft saved')).toBeVisible();
  await button(page, 'Apply 1').click();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  expect(await desk.card()).toEqual(['Speaks Farsi', ...CARD, 'Lives in Leeds now']);
});

test('rebasing leaves the notice of an edit made elsewhere', async ({ page, desk, python }) => {
  const { id } = await desk.review(cardReview([...CARD.slice(0, 2), 'Has a whippet']));
  await desk.server.api('editChange', {
    params: { id, change: 'c1' },
    body: { items: [...CARD.slice(0, 2), 'Has a cat'] },
  });
  await python.writeStore({ cards: [{ ...PAIR, items: ['Speaks Farsi', ...CARD] }] }, desk.db);
  await button(page, 'Rebase').click();
  await expect(button(page, 'Apply 1')).toBeEnabled();
  await expect(page.getByText('changed elsewhere')).toBeVisible();
});

test('a toast covers no part of the next proposal', async ({ page, desk }) => {
  await desk.propose(FOUR_FACTS);
  await desk.review(plainFact('Noor sails'));
  await press(page, 'ControlOrMeta+Enter');
  await expect(change(page, 'opera')).toBeAttached();
  for (const width of [1280, 390]) {
    await page.setViewportSize({ width, height: 800 });
    await expect(async () => {
      const toast = await page.locator('.toast').boundingBox();
      const parts = await region(page, 'Proposal').locator('> :visible').all();
      expect(parts).toHaveLength(3);
      for (const part of parts) {
        const box = await part.boundingBox();
        const isClear =
          toast &&
          box &&
          (toast.x + toast.width <= box.x || toast.y + toast.height <= box.y || toast.y >= box.y + box.height);
        expect(isClear).toBe(true);
      }
    }).toPass({ timeout: 5000 });
  }
});

test('every count is of what is written', async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  await press(page, 'x', 'e');
  await page.getByRole('textbox', { name: 'Fact' }).fill(HOME);
  await press(page, 'Enter');
  await button(page, 'Apply 2').click();
  await expect(page.getByText('Applied 2 changes')).toBeVisible();
  await page.getByRole('tab', { name: 'Decided' }).click();
  await expect(page.getByRole('list', { name: 'Proposals' })).toContainText('2 of 4 changes');

  await desk.review(cardAdditions('Owns a kayak'));
  await press(page, 'y', 'x');
  await expect(button(page, 'Close without writing')).toBeVisible();
});

test('a fact that was reworded after it was shown is not retracted until that has been said', async ({
  page,
  desk,
}) => {
  await page.goto(desk.server.urlOf('/facts/home'));
  await expect(region(page, 'Fact')).toContainText(HOME);
  runSql(desk.db, "UPDATE facts SET content = 'Noor lives in Leiden' WHERE id = 'home'");
  await expect(region(page, 'Fact')).toContainText('Leiden');
  await button(page, 'Retract').click();
  await expect(page.getByRole('alert')).toContainText(/Was.*Utrecht.*Now.*Leiden/);
  await button(page, 'Retract').click();
  await expect(page.getByText('Retracted 1 fact')).toBeVisible();
});
