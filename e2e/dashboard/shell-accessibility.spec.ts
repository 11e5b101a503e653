import { expect, type Page } from '@playwright/test';
import { expectAccessible } from '../support/axe.ts';
import { button, press, test } from '../support/dashboard.ts';
import { cardReview, consolidation, PAIR } from '../support/household.ts';

const IS_LONG = process.env.MEMDESK_LONG === '1';

/** Checks the page as it is now. The long run keeps a picture of it with the test's results. */
async function check(page: Page, state: string): Promise<void> {
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  if (IS_LONG) await page.screenshot({ path: test.info().outputPath(`${state}.png`) });
  await test.step(state, () => expectAccessible(page));
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
}

async function checkDialog(page: Page, key: string, state: string): Promise<void> {
  await press(page, key);
  await expect(page.getByRole('dialog')).toBeVisible();
  await check(page, state);
  await press(page, 'Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

const LOOKS = [
  ['light', 1440],
  ['dark', 390],
  ['dark', 1440],
  ['light', 390],
] as const;

for (const [colorScheme, width] of LOOKS.slice(0, IS_LONG ? 4 : 2)) {
  test.describe(`${colorScheme}, ${width} px wide`, () => {
    test.use({ colorScheme, viewport: { width, height: 900 } });
    test.slow();

    test('every proposal and dialog of the demo is accessible', async ({ page, demo }) => {
      await page.goto(demo.url);
      await expect(page.getByRole('list', { name: 'Proposals' })).toBeVisible();
      await check(page, 'queue');
      await checkDialog(page, 'Shift+A', 'apply-unflagged');
      await checkDialog(page, 'c', 'add-patch');
      await checkDialog(page, '?', 'help');
      await checkDialog(page, '/', 'palette');

      for (const { id } of (await demo.api('listProposals')).items) {
        await page.goto(`${demo.origin}/review/${id}`);
        await expect(page.getByRole('article').first()).toBeVisible();
        await check(page, id);
      }
      await page.goto(`${demo.origin}/history`);
      await expect(page.getByRole('list', { name: 'Entries' })).toBeVisible();
      await check(page, 'history');
    });

    test('editing, empty and error states are accessible', async ({ page, desk, python }) => {
      const seen = async (text: string, state: string): Promise<void> => {
        await expect(page.getByText(text).first()).toBeVisible();
        await check(page, state);
      };
      await page.goto(desk.server.origin);
      await seen('needs its access token', 'no-token');
      await page.goto(desk.server.urlOf('/history'));
      await seen('No history yet', 'empty-history');
      await page.goto(desk.server.urlOf('/review'));
      await seen('Nothing is waiting', 'empty-queue');
      await page.goto(desk.server.urlOf('/review/p404'));
      await seen('Could not load the proposal', 'unknown-proposal');

      const new_facts = [{ content: 'Noor adores opera' }, { content: 'Noor lives in Leiden' }];
      await desk.review(consolidation({ new_facts, card_replace: ['Teaches ceramics to adults'] }));
      await button(page.getByRole('article', { name: 'opera' }), 'Skip').click();
      await button(page.getByRole('article', { name: 'Leiden' }), 'Edit').click();
      await seen('Keep as candidate', 'editing');
      await press(page, 'Escape', 't');
      await seen('is told about', 'effect');
      await press(page, 't');
      await seen('card_replace', 'patch');
      await checkDialog(page, 'r', 'reject');
      await press(page, 't');
      await expect(page.getByRole('article').first()).toBeVisible();
      // On a phone the flags do not fit on one screen, so Apply first shows each that is out of sight.
      await expect(async () => {
        await press(page, 'ControlOrMeta+Enter');
        await expect(page.getByText('Applied 2 changes').first()).toBeVisible({ timeout: 3_000 });
      }).toPass({ timeout: 20_000 });
      await seen('Applied 2 changes', 'applied');

      await desk.approve(cardReview(['Teaches pottery']));
      await python.writeStore({ cards: [{ ...PAIR, items: ['Teaches glazing'] }] }, desk.db);
      await page.goto(desk.server.urlOf('/history/h1'));
      await button(page, 'Undo…').click();
      await button(page, 'Undo').click();
      await seen('Undo the rest', 'undo-conflict');
      await desk.server.stop();
      await seen('is not answering', 'stopped');
    });
  });
}
