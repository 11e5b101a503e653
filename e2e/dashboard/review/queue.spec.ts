import { expect } from '@playwright/test';
import { button, change, press, test } from '../../support/dashboard.ts';
import { CARD, cardReview, FOUR_FACTS, PAIR, reflection } from '../../support/household.ts';

test('a rejection keeps its reason, moves on, and can be reviewed again', async ({ page, desk }) => {
  const next = await desk.propose(cardReview([...CARD, 'Likes rye']));
  const { id } = await desk.review(FOUR_FACTS);
  await press(page, 'r');
  await page.getByLabel('Reason').fill('Only small talk');
  await press(page, 'Enter');
  await expect(page).toHaveURL(new RegExp(`/review/${next.id}$`));
  const rejected = await desk.server.api('proposal', { params: { id } });
  expect(rejected).toMatchObject({ status: 'rejected', decision_reason: 'Only small talk' });

  await button(page, 'Review again').click();
  await expect(button(page, 'Apply 4')).toBeEnabled();
});

test('j and k walk the queue, and Back returns', async ({ page, desk }) => {
  await desk.propose(FOUR_FACTS);
  await desk.propose(cardReview([...CARD, 'Likes rye']));
  await page.goto(desk.server.url);
  const rows = page.getByRole('list', { name: 'Proposals' }).getByRole('link');
  await expect(rows.nth(0)).toHaveAttribute('aria-current');
  await press(page, 'j');
  await expect(rows.nth(1)).toHaveAttribute('aria-current');
  await press(page, 'k');
  await expect(rows.nth(0)).toHaveAttribute('aria-current');
  await page.goBack();
  await expect(rows.nth(1)).toHaveAttribute('aria-current');
});

test('a pasted patch is queued, and a broken one is explained and kept', async ({ page, desk, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(desk.server.url);
  await expect(page.getByText('Paste a patch')).toBeVisible();
  await page.evaluate(() => navigator.clipboard.writeText('{"card_replace": ['));
  await press(page, 'ControlOrMeta+v');
  await button(page, 'Queue for review').click();
  await expect(page.getByRole('alert')).toContainText('JSON');
  await expect(page.getByLabel('Patch JSON')).toHaveValue('{"card_replace": [');

  const fenced = ['```json', JSON.stringify({ ...PAIR, card_replace: [...CARD, 'Likes rye'] }), '```'];
  await page.getByLabel('Patch JSON').fill(fenced.join('\n'));
  await page.getByLabel('Type').selectOption('card-review');
  await button(page, 'Queue for review').click();
  await expect(change(page, 'Card')).toContainText('Likes rye');
});

test('dropped files each get their own result, UTF-16 included', async ({ page, desk }) => {
  await page.goto(desk.server.url);
  await expect(button(page, 'Add patch')).toBeVisible();
  const bytes = [...Buffer.from(`\ufeff${JSON.stringify(FOUR_FACTS)}`, 'utf16le')];
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    for (const name of ['first.json', 'again.json']) transfer.items.add(new File([new Uint8Array(content)], name));
    return transfer;
  }, bytes);
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  await button(page, 'Queue for review').click();
  await expect(page.getByRole('dialog')).toContainText(/first\.json.*Queued as.*again\.json.*Nothing new to review/);
});

test('a file that is not UTF-8 is refused, and queued once its encoding is chosen', async ({ page, desk }) => {
  await page.goto(desk.server.url);
  await button(page, 'Add patch').click();
  const buffer = Buffer.from(JSON.stringify(cardReview([...CARD, 'Runs a café'])), 'latin1');
  await page.locator('input[type=file]').setInputFiles({ name: 'old.json', mimeType: 'application/json', buffer });
  await expect(page.getByLabel('Encoding of old.json')).toHaveCount(0);
  await button(page, 'Queue for review').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('not valid UTF-8');
  await page.getByLabel('Encoding of old.json').selectOption('windows-1252');
  await button(page, 'Queue for review').click();
  await expect(change(page, 'Card')).toContainText('Runs a café');
});

test('"Apply all unflagged" leaves flagged proposals, and reports each result', async ({ page, desk }) => {
  const flagged = await desk.propose(reflection({ content: 'The room is warm', cites: 3 }));
  await desk.propose(reflection({ content: 'Noor bakes rye bread', cites: 2 }));
  const moved = await desk.review(cardReview([...CARD, 'Owns a kayak']));
  await button(page, /^Apply all unflagged/).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('heading', { level: 3 })).toHaveCount(2);

  const params = { id: moved.id, change: moved.changes[0]?.id ?? '' };
  await desk.server.api('editChange', { params, body: { items: [...CARD, 'Owns a canoe'] } });
  await button(dialog, 'Apply 2 proposals').click();
  await expect(dialog).toContainText('Applied 1 of 2 proposals');
  await expect(dialog.getByRole('alert')).toHaveCount(1);
  const { items } = await desk.server.api('listProposals');
  expect(items.map(({ id }) => id).sort()).toEqual([flagged.id, moved.id].sort());
});
