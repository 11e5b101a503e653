import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import jsQR from 'jsqr';
import { expectAccessible } from '../../support/axe.ts';
import { button, change } from '../../support/dashboard.ts';
import { FOUR_FACTS } from '../../support/household.ts';
import { test as base } from '../../support/nginx.ts';

const test = base.extend<{ phone: Page }>({
  phone: async ({ browser }, provide) => {
    const context = await browser.newContext({ viewport: { width: 390, height: 844 }, ignoreHTTPSErrors: true });
    await provide(await context.newPage());
    await context.close();
  },
});

const SETTINGS = '/settings?section=phone';
const panel = (page: Page): Locator => page.getByRole('group', { name: 'Review from anywhere' });
const signInPage = (page: Page): Locator => page.getByRole('heading', { name: 'needs its access token' });

/** Reads the code from the screen's pixels, as a camera would. */
async function scan(page: Page): Promise<string> {
  await button(page, 'Show code').click();
  const picture = await page.getByRole('img', { name: 'Sign-in code' }).screenshot();
  const { pixels, width, height } = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const { width, height } = image;
      const canvas = new OffscreenCanvas(width, height).getContext('2d');
      canvas?.drawImage(image, 0, 0);
      return { pixels: canvas?.getImageData(0, 0, width, height).data ?? new Uint8ClampedArray(), width, height };
    },
    [...picture],
  );
  return jsQR(pixels, width, height, { inversionAttempts: 'dontInvert' })?.data ?? 'There is no code.';
}

test('a phone scans the code, decides a proposal through nginx, and is signed out by a new token', async ({
  page,
  phone,
  desk,
  nginx,
  serve,
  sandbox,
}) => {
  await nginx.passTo(desk.server.origin);
  await desk.propose(FOUR_FACTS);
  const loaded: string[] = [];
  page.on('request', (request) => loaded.push(request.url()));
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto(desk.server.urlOf(SETTINGS));
  const field = page.getByLabel("Your proxy's address");
  await field.fill(`${nginx.address}/memdesk`);
  await field.press('Enter');
  await expect(panel(page).getByRole('alert')).toContainText('must have no path');
  await field.fill(`${nginx.address.toUpperCase()}/`);
  await field.press('Enter');
  await expect(field).toHaveValue(nginx.address);
  expect(loaded.filter((url) => url.includes('qr-code'))).toEqual([]);

  const link = await scan(page);
  expect(loaded.filter((url) => url.includes('qr-code') || !url.startsWith(desk.server.origin))).toHaveLength(1);
  await expectAccessible(page);
  await phone.goto(link);
  await phone.getByText('Noor: add 4 facts').click();
  expect(phone.url()).toMatch(new RegExp(`^${nginx.address}/[^#]*$`));
  await button(change(phone, 'three kilns'), 'Skip').click();
  await button(phone, 'Apply 3').click();
  await expect.poll(() => desk.waiting()).toEqual([]);
  expect(await desk.facts()).toContain('Noor bakes rye bread');
  expect(readFileSync(join(sandbox.folder, 'access.log'), 'utf8')).not.toContain(desk.server.token);

  await button(page, 'Change token…').click();
  await button(page.getByRole('dialog'), 'Change token').click();
  await expect(page.getByText('every other browser is signed out')).toBeVisible();
  await expect(page.getByRole('img', { name: 'Sign-in code' })).toBeHidden();
  await expect(signInPage(phone)).toBeVisible();
  await expect(phone.getByText('has been changed')).toBeVisible();
  await expectAccessible(phone);
  expect((await desk.server.fetch('/api/status')).status).toBe(401);

  await phone.getByLabel('paste the sign-in link').fill(link);
  await button(phone, 'Sign in').click();
  await expect(phone.getByRole('alert')).toContainText('not the present token');
  await page.reload();
  const newLink = await scan(page);
  await phone.getByLabel('paste the sign-in link').fill(newLink);
  await button(phone, 'Sign in').click();
  await expect(phone.getByRole('navigation', { name: 'Screens' })).toBeVisible();

  await desk.server.stop();
  expect(newLink).toBe(`${nginx.address}/#token=${(await serve(desk.db)).token}`);
});

test('behind a proxy that was not named, a decision is refused with the next step', async ({
  page,
  desk,
  nginx,
  memdesk,
}) => {
  await nginx.passTo(desk.server.origin);
  const { id } = await desk.propose(FOUR_FACTS);
  await page.goto(`${nginx.address}/review/${id}#token=${desk.server.token}`);
  await button(page, 'Apply 4').click();
  await expect(page.getByRole('alert')).toContainText('--public-url');

  await memdesk.output(['config', 'set', 'dashboard.url', nginx.address, '--db', desk.db]);
  await page.reload();
  await button(page, 'Apply 4').click();
  await expect.poll(() => desk.waiting()).toEqual([]);
});

test("a read-only demo is shown through a proxy that passes on the browser's Host", async ({ page, nginx, listen }) => {
  const demo = await listen(['demo', '--read-only', '--public-url', nginx.address]);
  await nginx.passTo(demo.origin, 'proxy_set_header Host $http_host;');
  await page.goto(`${nginx.address}${SETTINGS}`);
  await expect(page.getByText("scan the code with this phone's camera")).toBeVisible();
  await page.getByLabel('paste the sign-in link').fill(demo.token);
  await button(page, 'Sign in').click();
  await expect(panel(page)).toContainText(`It also answers at ${nginx.address}, as --public-url says`);
  await expect(button(page, 'Change token…')).toHaveCount(0);
  expect(await scan(page)).toBe(`${nginx.address}/#token=${demo.token}`);
});

test('a token from the environment cannot be changed, and the page says why', async ({ page, sandbox, listen }) => {
  sandbox.env.MEMDESK_TOKEN = 'a+b c/d';
  const demo = await listen(['demo', '--public-url', 'https://desk.invalid']);
  await page.goto(demo.urlOf(SETTINGS));
  await expect(panel(page)).toContainText('The token comes from MEMDESK_TOKEN');
  expect(await scan(page)).toBe(`https://desk.invalid/${new URL(demo.url).hash}`);
});

test('a public address that cannot work is refused before anything is served', async ({ memdesk }) => {
  const { code, stdout, stderr } = await memdesk.run(['--public-url', 'http://desk.invalid', '--no-open']);
  expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining('--public-url must begin with https://')]);
});
