import { expect, type Page } from '@playwright/test';
import { INNER_PLACES } from '../../web/app/navigation.ts';
import { button, change, press, test } from '../support/dashboard.ts';
import { FOUR_FACTS } from '../support/household.ts';

test('a page with no token says what to do, and takes one from the address', async ({ page, demo }) => {
  await page.goto(`${demo.origin}/review`);
  await expect(page.getByRole('heading', { name: 'needs its access token' })).toBeVisible();

  await page.evaluate((token) => location.assign(`#token=${token}`), demo.token);
  await expect(page.getByText('Demo', { exact: true })).toBeVisible();
  await expect(page.getByRole('article').first()).toBeVisible();
  expect(page.url()).not.toContain('token');
  await page.reload();
  await expect(page.getByRole('article').first()).toBeVisible();
});

test('a stopped server is reported, and no decision pretends to be saved', async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  await desk.server.stop();
  await expect(page.getByRole('alert')).toContainText('start it again');

  await press(page, 'x');
  await expect(page.getByText('Not saved yet: change 1')).toBeVisible();
  await expect(page.getByText('Draft saved')).toHaveCount(0);
  await expect(button(page, 'Apply 3')).toBeDisabled();
});

test('a read-only store has a badge, and neither controls nor keys that write', async ({ page, desk, serve }) => {
  await desk.propose(FOUR_FACTS);
  const readOnly = await serve(desk.db, '--read-only');
  const writes: string[] = [];
  page.on('request', (request) => request.method() !== 'GET' && writes.push(request.url()));
  await page.goto(readOnly.url);
  await expect(page.getByText('Read-only', { exact: true })).toBeVisible();
  await expect(change(page, 'rye bread')).toBeVisible();
  await expect(button(page, /Accept|Skip|Edit|Apply|Reject|Add patch/)).toHaveCount(0);

  await press(page, 'x', 'e', 'r', 'ControlOrMeta+Enter', 't');
  await expect(page.getByText('No preview in read-only mode')).toBeVisible();
  expect(writes).toEqual([]);
});

test('the arrow keys scroll the palette to its last choice', async ({ page, demo }) => {
  await page.goto(demo.url);
  await expect(page.getByRole('article').first()).toBeVisible();
  await press(page, '/');
  const choices = page.getByRole('menuitem');
  await expect(choices.last()).not.toBeInViewport();
  await press(page, ...Array<string>(await choices.count()).fill('ArrowDown'));
  await expect(choices.last()).toBeInViewport();
});

test('the palette runs commands and finds screens, and the help lists the keys', async ({ page, desk }) => {
  await desk.review(FOUR_FACTS);
  for (const choice of ['Skip the change', 'Keyboard shortcuts', 'History']) {
    await press(page, 'ControlOrMeta+k');
    await page.keyboard.type(choice);
    await expect(page.getByRole('menuitem', { name: choice })).toHaveAttribute('data-focused');
    await press(page, 'Enter');
    if (choice === 'Skip the change') await expect(page.getByText('3 of 4 accepted')).toBeVisible();
    if (choice === 'Keyboard shortcuts') {
      await expect(page.getByRole('dialog', { name: choice })).toContainText('Apply the proposal');
      await press(page, 'Escape');
    }
  }
  await expect(page.getByRole('heading', { name: 'No history yet' })).toBeVisible();
});

/** Keeps requests waiting until they are released, and then until the page has drawn the first answer. */
async function hold(page: Page, url: string): Promise<{ asked: Promise<unknown>; release(): Promise<void> }> {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  await page.route(url, (route) => opened.then(() => route.continue()));
  const asked = page.waitForRequest(url);
  return {
    asked,
    async release() {
      open();
      await (await (await asked).response())?.finished();
      for (let frame = 0; frame < 5; frame += 1) await page.evaluate(() => new Promise(requestAnimationFrame));
    },
  };
}

test('the palette keeps its top result highlighted when that arrives last', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/history'));
  await expect(page.getByText('No history yet')).toBeVisible();
  const peers = await hold(page, '**/api/peers?*');
  await press(page, 'ControlOrMeta+k');
  await page.keyboard.type('Noor');
  await expect(page.getByRole('group', { name: 'Facts' }).getByRole('menuitem').first()).toHaveAttribute(
    'data-focused',
  );
  await peers.release();
  await expect(page.getByRole('group', { name: 'Peers' }).getByRole('menuitem')).toHaveAttribute('data-focused');
  await press(page, 'Enter');
  await expect(page).toHaveURL(/peers\/noor$/);
});

test('the palette leads to each place inside a screen', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/history'));
  await expect(page.getByText('No history yet')).toBeVisible();
  for (const { label, link } of INNER_PLACES) {
    await press(page, 'ControlOrMeta+k');
    await page.getByPlaceholder('Search or run a command').fill(label);
    await page.getByRole('group', { name: 'Go to' }).getByRole('menuitem', { name: label }).click();
    const { section } = (link.search ?? {}) as { section?: string };
    if (section)
      await expect(page.locator(`#settings-${section}`).getByRole('group', { name: label }).first()).toBeVisible();
    else await expect(page.getByRole('link', { name: label })).toHaveAttribute('aria-current');
  }
});

for (const [path, data] of [
  ['/review', '**/api/proposals?*'],
  ['/context', '**/api/sessions?*'],
] as const) {
  test(`data that reaches ${path} while the next screen loads does not bring the person back`, async ({
    page,
    desk,
  }) => {
    await desk.propose(FOUR_FACTS);
    const [held, nextScreen] = [await hold(page, data), await hold(page, '**/history-screen-*.js')];
    await page.goto(desk.server.urlOf(path));
    await held.asked;
    await page.getByRole('link', { name: 'History', exact: true }).click();
    await nextScreen.asked;
    await held.release();
    await nextScreen.release();
    await expect(page.getByRole('heading', { name: 'No history yet' })).toBeVisible();
  });
}
