import { expect } from '@playwright/test';
import { expectAccessibleWideAndNarrow, listRows, region, runSql } from '../support/browsing.ts';
import { button, press, test } from '../support/dashboard.ts';
import { FOUR_FACTS } from '../support/household.ts';

test('a transcript shows summaries, drawn facts and reflection in place', async ({ page, desk, python }) => {
  await desk.approve(FOUR_FACTS);
  const summary = { session_id: 'chat', content: 'Studio news', covered_from_message_id: 1, covered_to_message_id: 2 };
  await python.writeStore({ summaries: [summary] }, desk.db);
  await page.goto(desk.server.urlOf('/sessions'));
  await expect(region(page, 'Session')).toContainText('Pip has reflected on 4 of 4 messages');
  await expect(page.getByRole('list', { name: 'Transcript' })).toContainText(
    /two kilns.*Noor bakes rye bread.*Studio news.*warm room.*Noor adores opera.*Pip has reflected up to here/,
  );

  await python.writeStore(
    { messages: [{ session_id: 'chat', peer_id: 'noor', role: 'user', content: 'Bye' }] },
    desk.db,
  );
  await expect(page.getByRole('article', { name: 'Message 5' })).toContainText('Bye');
});

test('a search finds a message in any session, whatever its id, and opens it whole', async ({ page, desk, python }) => {
  const id = 'slack:a/b%20c?.txt';
  const content = `The zeppelin ${'drifts on and on. '.repeat(2000)}It lands.`;
  await python.writeStore(
    { sessions: [{ id, platform: 'slack' }], messages: [{ session_id: id, peer_id: 'emil', role: 'user', content }] },
    desk.db,
  );
  await page.goto(desk.server.urlOf('/sessions'));
  await page.getByLabel('Platform').selectOption('cli');
  await expect(listRows(page, 'Sessions')).toHaveText([/chat/]);
  await press(page, '/');
  await page.getByRole('searchbox').fill('zeppelin');
  await button(page, 'Search the messages').click();
  await expect(listRows(page, 'Messages')).toHaveText([/zeppelin/]);
  await expect(page).toHaveURL(/message=5/);

  await page.reload();
  const message = page.getByRole('article', { name: 'Message 5' });
  await expect(message).toHaveAttribute('aria-current');
  await expect(message).not.toContainText('It lands.');
  await button(message, 'Show the whole message').click();
  await expect(message).toContainText('It lands.');
});

test('a session of 100,000 messages opens at any of them, and reads on in both directions', async ({ page, desk }) => {
  runSql(
    desk.db,
    `WITH RECURSIVE counter (id) AS (SELECT 5 UNION ALL SELECT id + 1 FROM counter WHERE id < 100000)
     INSERT INTO messages (id, session_id, peer_id, role, content) SELECT id, 'chat', 'noor', 'user', 'Hello' FROM counter`,
  );
  const message = (id: number) => page.getByRole('article', { name: `Message ${id}`, exact: true });
  await page.goto(desk.server.urlOf('/sessions/chat?message=60000'));
  await expect(message(60_000)).toBeInViewport();
  await expect(message(60_000)).toHaveAttribute('aria-current');
  expect(await page.getByRole('article').count()).toBeLessThan(60);

  await button(page, 'Load earlier messages').click();
  await expect(message(59_899)).toBeInViewport();
  await expect(async () => {
    await page.getByRole('group', { name: 'Transcript' }).evaluate((list) => list.scrollTo(0, list.scrollHeight));
    const last = await page.getByRole('article').last().getAttribute('aria-label');
    expect(Number(last?.split(' ')[1])).toBeGreaterThan(60_100);
  }).toPass();

  await page.getByRole('link', { name: 'Latest' }).click();
  await expect(message(100_000)).toBeInViewport();
  await page.getByRole('link', { name: 'First' }).click();
  await expect(message(1)).toBeInViewport();
});

test("the demo's sessions are accessible", async ({ page, demo }) => {
  await page.goto(demo.urlOf('/sessions?in=messages&q=boiler'));
  await expect(page.getByRole('article').first()).toBeVisible();
  await expectAccessibleWideAndNarrow(page);
});
