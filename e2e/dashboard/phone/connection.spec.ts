import { expect, type Page, type Request, type Route } from '@playwright/test';
import { button, change, test } from '../../support/dashboard.ts';
import { cardAdditions, HOUSEHOLD, reflection, TWO_DOSES } from '../../support/household.ts';
import type { Server } from '../../support/server.ts';
import { WITH_STRANGERS } from '../../support/strangers.ts';

test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

const TWO_FACTS = reflection({ content: 'Noor bakes rye bread', cites: 2 }, { content: 'Noor has a studio', cites: 2 });
const NOT_SAVED = 'did not reach Memdesk';

async function loseReply(route: Route): Promise<void> {
  await route.fetch();
  await route.abort();
}

const badGateway = (route: Route): Promise<void> =>
  route.fulfill({ status: 502, contentType: 'text/html', body: '<h1>Bad Gateway</h1>' });

async function once(page: Page, path: RegExp, mishap: (route: Route) => unknown): Promise<void> {
  await page.route(path, mishap, { times: 1 });
}

/** Delivers a request late, or a second time. */
async function resend(server: Server, request: Request): Promise<Response> {
  const headers = { 'content-type': 'application/json', 'idempotency-key': request.headers()['idempotency-key'] ?? '' };
  return server.fetch(new URL(request.url()).pathname, { method: request.method(), headers, body: request.postData() });
}

test('a skip, an Apply and an undo whose replies are lost each count once, and none looks failed', async ({
  page,
  desk,
}) => {
  await desk.review(TWO_FACTS);
  await once(page, /\/changes/, loseReply);
  await button(change(page, 'studio'), 'Skip').tap();
  const approval = page.waitForRequest(/approve$/);
  await once(page, /approve$/, async (route) => {
    await route.fetch();
    await page.route('**/api/**', badGateway);
    await badGateway(route);
  });
  await button(page, 'Apply 1').tap();
  await expect(page.getByText('Not confirmed yet')).toBeVisible();
  await expect(page.getByRole('alert')).toContainText('Check your connection');
  await page.unrouteAll();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(await (await resend(desk.server, await approval)).json()).toMatchObject({ status: 'applied' });
  expect(await desk.facts()).toEqual(['Noor bakes rye bread', 'Noor lives in Utrecht']);

  await once(page, /undo$/, loseReply);
  await button(page, 'Undo').tap();
  await expect(page.getByText(/^Undid/)).toBeVisible();
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect((await desk.server.api('listHistory')).total).toBe(2);
});

test('a skip and a typed reason that never arrived outlive a reload', async ({ page, desk }) => {
  page.on('dialog', (dialog) => void dialog.accept());
  await desk.review(TWO_FACTS);
  await page.route(/\/changes/, badGateway);
  await button(change(page, 'studio'), 'Skip').tap();
  await expect(page.getByText('Not saved yet: change 2')).toBeVisible();
  await page.reload();
  await expect(button(page, 'Apply 1')).toBeDisabled();
  await page.unrouteAll();
  await button(page, 'Apply 1').tap();
  await expect(page.getByText('Applied 1 change')).toBeVisible();
  expect(await desk.facts()).toEqual(['Noor bakes rye bread', 'Noor lives in Utrecht']);

  const { id } = await desk.review(cardAdditions('Keeps two kilns'));
  await button(page, 'Reject…').tap();
  await page.getByLabel('Reason').fill('She sold one');
  const hanging = page.waitForRequest(/reject$/);
  await once(page, /reject$/, () => {});
  await button(page, 'Reject').tap();
  const late = await hanging;
  await page.reload();
  await expect(page.getByRole('dialog')).toContainText(NOT_SAVED);
  // The page has said that it was not done, so it must not be done now.
  expect((await resend(desk.server, late)).status).toBe(503);
  await button(page, 'Reject').tap();
  await expect(page.getByText(/^Rejected/)).toBeVisible();
  expect(await desk.server.api('proposal', { params: { id } })).toMatchObject({ decision_reason: 'She sold one' });
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('memdesk.');
});

test('an answer and its undo stay to be sent again when the phone is offline or the request hangs', async ({
  page,
  context,
  python,
  serve,
}) => {
  const server = await serve(await python.writeStore(WITH_STRANGERS));
  const open = async (): Promise<number> => (await server.api('status')).counts.open_questions;
  await page.goto(server.urlOf('/identity'));
  await page.getByRole('link', { name: /clay_n/ }).tap();
  const merge = button(page, 'Same: merge');
  await expect(merge).toBeEnabled();
  await context.setOffline(true);
  await merge.tap();
  await expect(page.getByText(NOT_SAVED)).toBeVisible();
  await context.setOffline(false);

  await once(page, /answer$/, () => {});
  await merge.tap();
  await expect(merge).toBeDisabled();
  await expect(page.getByText(NOT_SAVED)).toBeVisible();
  expect(await open()).toBe(2);
  await once(page, /answer$/, loseReply);
  await merge.tap();
  await expect(page.getByText('Merged clay_n into Noor')).toBeVisible();
  expect(await open()).toBe(1);

  await once(page, /undo$/, badGateway);
  await button(page, 'Undo').tap();
  await button(page, 'Try again').tap();
  await expect.poll(open).toBe(2);
});

test("a finding's new wording outlives a failure and a reload, and is then stored once", async ({
  page,
  python,
  serve,
}) => {
  page.on('dialog', (dialog) => void dialog.accept());
  const server = await serve(await python.writeStore({ ...HOUSEHOLD, facts: TWO_DOSES }));
  await page.goto(server.urlOf('/health'));
  await button(page, 'Start').tap();
  await button(page, 'Edit').tap();
  await page.getByRole('textbox').fill('Noor has hay fever');
  await once(page, /fix$/, badGateway);
  await button(page, 'Save').tap();
  await expect(page.getByRole('alert')).toContainText(NOT_SAVED);

  await page.reload();
  await expect(page.getByRole('textbox')).toHaveValue('Noor has hay fever');
  await once(page, /fix$/, loseReply);
  await button(page, 'Save').tap();
  await expect(page.getByText(/^Reworded/)).toBeVisible();
  await expect(page.getByText(NOT_SAVED)).toHaveCount(0);
  expect((await server.api('listHistory')).items).toMatchObject([{ excerpt: 'Noor has hay fever' }]);
});
