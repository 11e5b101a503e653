import { expect, type Locator, type Page } from '@playwright/test';
import { region } from '../support/browsing.ts';
import { button, change, press, test } from '../support/dashboard.ts';
import { FOUR_FACTS, plainFact } from '../support/household.ts';
import { WITH_STRANGERS } from '../support/strangers.ts';

const BREAD = plainFact('Noor bakes rye bread');
const KILNS = plainFact('Noor keeps two kilns');
const HOME = 'Noor lives in Utrecht';

/**
 * Gives the page input events that are stamped `gap` ms apart, however slow the machine is, and lets the first one's
 * result appear in between.
 */
async function pressTwice(page: Page, key: 'Enter' | 'Ctrl+Enter' | 'l', gap: number, between: () => Promise<unknown>) {
  const session = await page.context().newCDPSession(page);
  const start = Date.now();
  const stroke = key === 'l' ? { key, text: key } : { key: 'Enter', text: '\r', windowsVirtualKeyCode: 13 };
  for (const delay of [0, gap]) {
    const event = { ...stroke, modifiers: key === 'Ctrl+Enter' ? 2 : 0, timestamp: (start + delay) / 1000 };
    for (const type of ['keyDown', 'keyUp'] as const) await session.send('Input.dispatchKeyEvent', { ...event, type });
    if (delay === 0) await between();
  }
  await settle(page);
}

/** Clicks or taps twice in one place, with the page's timers held, and lets the first one's result appear in between. */
async function hitTwice(target: Locator, between: () => Promise<unknown>, by: 'mouse' | 'touch' = 'mouse') {
  const page = target.page();
  await target.click({ trial: true });
  const { x = 0, y = 0, width = 0, height = 0 } = (await target.boundingBox()) ?? {};
  const hit = (drift: number): Promise<void> =>
    by === 'mouse'
      ? page.mouse.click(x + width - 10 - Math.min(drift * 4, width - 20), y + height / 2)
      : page.touchscreen.tap(x + width - 20 - drift, y + height / 2);
  await page.evaluate(() => {
    const real = window.setTimeout.bind(window);
    const held = (run: () => void, ms = 0): number => real(run, ms > 200 && ms < 600 ? 60_000 : ms);
    Object.assign(window, { setTimeout: held });
  });
  await hit(0);
  await between();
  await hit(12);
  await settle(page);
}

/** Whatever a gesture sent has been answered by the time that the page has polled twice. */
async function settle(page: Page): Promise<void> {
  await page.waitForResponse('**/api/status');
  await page.waitForResponse('**/api/status');
}

test('a double click on Apply leaves the next proposal waiting', async ({ page, desk }) => {
  const next = await desk.propose(KILNS);
  await desk.review(BREAD);
  await hitTwice(button(page, 'Apply 1'), () => change(page, 'kilns').waitFor());
  expect(await desk.waiting()).toEqual([next.id]);
});

test.describe('on a phone', () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 800 } });

  test('a double tap on Apply leaves the next proposal waiting', async ({ page, desk }) => {
    const next = await desk.propose(KILNS);
    await desk.review(BREAD);
    await hitTwice(button(page, 'Apply 1'), () => change(page, 'kilns').waitFor(), 'touch');
    expect(await desk.waiting()).toEqual([next.id]);
  });
});

test('a key pressed twice applies one proposal and says so, and a third press goes on', async ({ page, desk }) => {
  const next = await desk.propose(KILNS);
  await desk.review(BREAD);
  const told = page.getByText('A double press counts once').waitFor();
  await pressTwice(page, 'Ctrl+Enter', 450, () => change(page, 'kilns').waitFor());
  expect(await desk.waiting()).toEqual([next.id]);
  await told;

  await press(page, 'ControlOrMeta+Enter');
  await expect(page.getByRole('heading', { name: 'Nothing is waiting' })).toBeVisible();
});

test('the key that saves an edit does not go on to apply the proposal', async ({ page, desk }) => {
  const { id } = await desk.review(BREAD);
  await press(page, 'e', 's');
  await pressTwice(page, 'Ctrl+Enter', 120, () => page.getByText('Draft saved').waitFor());
  expect(await desk.waiting()).toEqual([id]);
});

test('a held key neither types into the dialog that it opens nor presses what lies beneath', async ({ page, desk }) => {
  await desk.review(BREAD);
  await page.keyboard.down('r');
  await expect(page.getByLabel('Reason')).toBeFocused();
  await page.keyboard.down('r');
  await page.keyboard.up('r');
  await expect(page.getByLabel('Reason')).toHaveValue('');

  await page.goto(desk.server.urlOf('/facts/home'));
  await button(page, 'Retract').focus();
  await page.keyboard.down('Enter');
  await button(page, 'Promote').focus();
  await page.keyboard.down('Enter');
  await settle(page);
  expect(await desk.facts()).toEqual([]);
});

test('a double click on Retract does not promote the fact again', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/facts/home'));
  await hitTwice(button(page, 'Retract'), () => button(page, 'Promote').waitFor());
  expect(await desk.facts()).toEqual([]);
});

test('a double click on a button that opens a dialog leaves the dialog open', async ({ page, desk }) => {
  await desk.review(BREAD);
  await hitTwice(button(page, 'Reject…'), () => page.getByRole('dialog').waitFor());
  await expect(page.getByRole('dialog')).toBeVisible();
});

test('an identity key pressed twice answers one question', async ({ page, python, serve }) => {
  const server = await serve(await python.writeStore(WITH_STRANGERS));
  await page.goto(server.urlOf('/identity'));
  await expect(button(page, 'Later')).toBeEnabled();
  const first = page.url();
  await pressTwice(page, 'l', 300, async () => {
    await expect(page).not.toHaveURL(first);
    await expect(page.getByRole('progressbar')).toHaveCount(0);
  });
  expect((await server.api('listQuestions')).items.filter(({ deferred }) => deferred)).toHaveLength(1);
});

test('the undo key never reaches past the last act', async ({ page, desk }) => {
  await desk.propose(KILNS);
  await desk.review(BREAD);
  await press(page, 'ControlOrMeta+Enter');
  await expect(change(page, 'kilns')).toBeVisible();
  await press(page, 'Shift+A');
  await button(page, 'Apply 1 proposal').click();
  await button(page, 'Done').click();
  await press(page, 'z');

  await page.getByRole('tab', { name: 'Decided' }).click();
  await expect(button(region(page, 'Proposal'), 'Undo')).toBeVisible();
  await press(page, 'z');

  await page.getByRole('link', { name: 'History', exact: true }).click();
  await expect(button(page, 'Undo…')).toBeVisible();
  await press(page, 'z');
  await settle(page);
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect(await desk.facts()).toEqual(['Noor bakes rye bread', 'Noor keeps two kilns', HOME]);
});

test('the undo key takes back the last act from another screen, and names it', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/facts/home'));
  await button(page, 'Retract').click();
  await expect(page.getByText('Retracted 1 fact')).toBeVisible();
  await desk.propose(FOUR_FACTS);
  await page.getByRole('link', { name: /^Review/ }).click();
  await button(page, 'Apply 4').click();
  await expect(page.getByText('Applied 4 changes')).toBeVisible();

  await page.getByRole('link', { name: 'Facts', exact: true }).click();
  await expect(region(page, 'Fact')).toBeVisible();
  await press(page, 'z');
  await expect(page.getByText(/^Undid .*4 facts/)).toBeVisible();
  expect(await desk.facts()).toEqual([]);
});
