import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect } from '@playwright/test';
import { expectAccessibleWideAndNarrow, region } from '../support/browsing.ts';
import { button, press, test } from '../support/dashboard.ts';
import { HOUSEHOLD, reflection } from '../support/household.ts';

/** The store, its log and its backups, as far as their bytes match. */
function filesHolding(db: string, pattern: RegExp): string[] {
  return readdirSync(dirname(db)).filter(
    (name) => name.startsWith(basename(db)) && pattern.test(readFileSync(join(dirname(db), name), 'latin1')),
  );
}

test('a person is forgotten but for one mention, down to the bytes and the backups', async ({
  page,
  python,
  serve,
}) => {
  const db = await python.writeStore({
    ...HOUSEHOLD,
    peers: [...(HOUSEHOLD.peers ?? []), { id: 'quillon', display_name: 'Quillon Thornapple', kind: 'human' }],
    messages: [
      { session_id: 'chat', peer_id: 'quillon', role: 'user', content: 'My locker code is zugzwang.' },
      { session_id: 'chat', peer_id: 'noor', role: 'user', content: 'Quillon borrowed the ladder.' },
      { session_id: 'chat', peer_id: 'noor', role: 'user', content: 'The Thornapple bakery is shut.' },
    ],
  });
  const server = await serve(db);
  const patch = reflection({ content: 'Noor lent Quillon a ladder', cites: 2 });
  const { id, revision } = await server.api('propose', { body: patch });
  const { history_id } = await server.api('approve', { params: { id }, body: { revision } });
  let previews = 0;
  page.on('request', (request) => request.url().includes('/api/forget?') && (previews += 1));

  await page.goto(server.urlOf('/peers/quillon?q=quillon'));
  await expect(button(page, /^Forget…/)).toBeVisible();
  await press(page, 'Shift+F');
  const dialog = page.getByRole('dialog');
  const mentions = dialog.getByRole('group', { name: 'Mentions elsewhere' });
  await mentions.getByRole('checkbox', { name: '3 of 3 ticked' }).click();
  await expect(dialog).toContainText('3 unticked items stay');
  await mentions.getByRole('checkbox', { name: '0 of 3 ticked' }).click();
  await mentions.getByRole('checkbox', { name: 'bakery' }).uncheck();
  await expect(button(dialog, 'Forget for good')).toBeDisabled();
  await expectAccessibleWideAndNarrow(page);

  await test.step('a mention that arrives meanwhile is shown before anything goes', async () => {
    const refreshed = page.waitForResponse('**/api/peers/quillon');
    await server.api('addFact', { body: { peer: 'noor', observer: 'pip', content: 'Noor avoids Quillon' } });
    await refreshed;
    expect(previews).toBe(1);
    await dialog.getByRole('textbox').fill('forget');
    await press(page, 'Enter');
    await expect(dialog.getByRole('alert')).toContainText('nothing was erased');
    await expect(mentions.getByRole('checkbox', { name: 'Noor avoids Quillon' })).toBeChecked();
    await expect(mentions.getByRole('checkbox', { name: 'bakery' })).not.toBeChecked();
  });

  await dialog.getByRole('textbox').fill('forget');
  await button(dialog, 'Forget for good').click();
  await expect(dialog).toContainText('1 peer, 2 messages, 2 facts');
  await expectAccessibleWideAndNarrow(page);
  const secrets = /quillon|zugzwang|ladder/i;
  expect(filesHolding(db, secrets)).toEqual([expect.stringMatching(/\.bak$/)]);
  await button(dialog, 'Delete 1 backup').click();
  await expect(dialog).toContainText('Deleted 1 backup');
  expect(filesHolding(db, secrets)).toEqual([]);
  await button(dialog, 'Done').click();
  await page.setViewportSize({ width: 1440, height: 900 });
  await expect(page.getByText('3 peers')).toBeVisible();
  expect(page.url() + (await page.content())).not.toMatch(secrets);

  await test.step('nothing offers to undo it', async () => {
    for (const [address, says] of [
      ['/history', 'Forgetting cannot be undone'],
      [`/history/${history_id}`, 'has been forgotten, so it cannot be undone'],
      [`/review/${id}?status=decided`, 'What is forgotten cannot be undone'],
    ] as const) {
      await page.goto(server.urlOf(address));
      await expect(page.getByText(says)).toBeVisible();
      await press(page, 'z');
      await expect(dialog.or(page.getByRole('alert')).or(button(page, /^Undo/))).toHaveCount(0);
    }
  });
});

test('a message, a fact and a session are each forgotten from their own screen', async ({ page, desk }) => {
  async function confirm(named: string): Promise<void> {
    const dialog = page.getByRole('dialog', { name: 'Forget for good' });
    await expect(dialog).toContainText(named);
    await dialog.getByRole('textbox').fill('forget');
    await press(page, 'Enter');
    await button(page, 'Done').click();
  }

  await page.goto(desk.server.urlOf('/sessions/chat?message=4'));
  await expect(button(page, 'Forget message 4…')).toBeVisible();
  await press(page, 'Shift+X');
  await confirm('Leiden');
  await expect(region(page, 'Session').getByRole('article')).toHaveCount(3);
  await expect(page).toHaveURL(/\/sessions\/chat$/);

  await press(page, 'Control+k');
  await page.keyboard.type('forget this');
  await page.getByRole('dialog').getByText('Forget this peer, session or fact').click();
  await confirm('the session');
  await expect(page.getByText('No sessions yet')).toBeVisible();

  await page.goto(desk.server.urlOf('/facts/home'));
  await button(page, /^Forget…/).click();
  await confirm('Utrecht');
  await expect(page).toHaveURL(/\/facts$/);
  expect(await desk.facts()).toEqual([]);
});
