import { expect } from '@playwright/test';
import { expectAccessibleWideAndNarrow, listRows, region } from '../support/browsing.ts';
import { button, change, press, test } from '../support/dashboard.ts';
import { FOUR_FACTS } from '../support/household.ts';
import type { Program } from '../support/sandbox.ts';

const conversation = { session_id: 'evening', agent: 'pip', user_peer: 'noor' };

/** Sends one request to a bridge of its own, as the Hermes plugin would, and returns the result. */
async function ask<Result>(memdesk: Program, db: string, request: object): Promise<Result> {
  const input = `${JSON.stringify({ id: 1, conversation, deadline_ms: 60_000, ...request })}\n`;
  const reply = JSON.parse(await memdesk.output(['bridge', '--db', db], { input })) as { result: Result };
  expect(reply).toHaveProperty('result');
  return reply.result;
}

/** Plays a turn, and returns what was put in front of it. */
async function turn(memdesk: Program, db: string, user: string, assistant: string): Promise<string> {
  const { text } = await ask<{ text: string }>(memdesk, db, { method: 'recall', query: user });
  await ask(memdesk, db, { method: 'capture', turn_id: user, user, assistant });
  return text;
}

test('a pasted reply finds its turn, with the text as it was sent and the source of each fact', async ({
  page,
  context,
  desk,
  memdesk,
}) => {
  test.slow();
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(desk.server.urlOf('/context'));
  await page.getByRole('link', { name: 'Past turns' }).click();
  await expect(page.getByRole('heading', { name: 'No past turns yet' })).toBeVisible();

  const first = await turn(memdesk, desk.db, 'Where should I walk?', 'Try the canals of Utrecht at dusk.');
  await desk.approve(FOUR_FACTS);
  const second = await turn(
    memdesk,
    desk.db,
    'What could I make tonight?',
    'Toast yesterday’s loaf, with <b>mushrooms</b>.',
  );
  expect(await turn(memdesk, desk.db, 'And for dessert?', 'Pears, poached.')).toBe('');
  await page.goto(desk.server.urlOf('/context/turns'));
  await expect(listRows(page, 'Turns')).toHaveText([/dessert.*Nothing new/, /tonight.*Update/, /walk.*Noor to Pip$/]);
  const open = region(page, 'Turn');
  await expect(open).toContainText('Nothing new was sent.');
  await expect(region(page, 'Sent earlier in this session')).toContainText('Noor bakes rye bread');

  async function expectSent(text: string): Promise<void> {
    const sent = region(page, 'Text as sent');
    await expect(sent.locator('.context-lines > div')).toHaveText(text.split('\n'));
    await button(sent, 'Copy').click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(text);
  }
  await press(page, 'j');
  await expect(open).toContainText(/with <b>mushrooms<\/b>.*Earlier turns of this session carried the rest/);
  await expectSent(second);
  await open.getByRole('link', { name: 'Noor bakes rye bread' }).click();
  await page.reload();
  await expect(region(page, 'Source of the line')).toContainText(/Approved by.*I bake rye bread while they cool/);
  await expectAccessibleWideAndNarrow(page);

  await page.setViewportSize({ width: 1440, height: 900 });
  const paste = page.getByLabel('Find a turn by its reply');
  await paste.fill(`Try the canals at dusk. ${'Éé '.repeat(4_000)}`);
  await expect(open).toContainText('Where should I walk?');
  await expect(open).not.toContainText('Earlier turns');
  await expectSent(first);
  await paste.fill('zeppelin');
  await expect(page.getByRole('heading', { name: 'No turn matches' })).toBeVisible();

  await test.step('a fact behind a reply is reworded and retracted there, by keyboard', async () => {
    await page.goto(desk.server.urlOf('/context/turns'));
    await expect(region(page, 'Sent earlier in this session')).toBeVisible();
    const source = region(page, 'Source of the line');
    await press(page, 'n');
    await expect(button(source, 'Edit')).toBeVisible();
    await press(page, 'e');
    await source.getByRole('textbox').fill('Noor lives in Leiden');
    await press(page, 'Enter');
    await expect(button(source, 'Retract')).toBeEnabled();
    expect(await desk.facts()).toContain('Noor lives in Leiden');
    await press(page, 'Shift+R');
    await expect(source).toContainText(/Leiden.*retracted/i);
    await press(page, 'z');
    await expect(button(source, 'Retract')).toBeEnabled();
  });

  await page.goto(desk.server.urlOf('/context/turns?turn=gone'));
  await expect(page.getByRole('heading', { name: 'That turn is not in the log' })).toBeVisible();
});

test('a mirrored entry and an episode say what they rest on', async ({ page, desk, memdesk }) => {
  await desk.server.api('editSettings', { body: { 'review.policy': 'strict' } });
  await ask(memdesk, desk.db, { method: 'mirror', action: 'add', target: 'user', content: 'Noor prefers green tea' });
  await ask(memdesk, desk.db, { method: 'episode', task: 'Price a kiln shelf', result: 'About forty euros' });
  const shown = [];
  for (const { id } of (await desk.server.api('listProposals')).items) {
    await page.goto(desk.server.urlOf(`/review/${id}`));
    shown.push(await change(page, '').textContent());
  }
  expect(shown).toContainEqual(expect.stringMatching(/green tea.*From Hermes' own memory files/));
  expect(shown).toContainEqual(expect.stringMatching(/forty euros.*A subagent's result/));
});

test('the reply to a bare yes is found, and its turn is kept as a check', async ({ page, desk, memdesk }) => {
  test.slow();
  await turn(memdesk, desk.db, 'Can you plan a walk?', 'Shall I pick the route?');
  await turn(memdesk, desk.db, 'yes', 'Follow the canals at dusk.');
  await page.goto(desk.server.urlOf('/context/turns'));
  await page.getByLabel('Find a turn by its reply').fill('canals at dusk');
  await expect(listRows(page, 'Turns')).toHaveText([/^yes/]);
  await listRows(page, 'Turns').first().click();
  await button(region(page, 'Turn'), 'Keep as a check').click();
  const line = page.locator('.context-line', { hasText: 'Noor lives in Utrecht' });
  await button(line, 'Should be recalled').click();
  await expect(page.getByText('Saved as a check, which passes now')).toBeVisible();
  expect((await desk.server.api('goldenCases')).results).toMatchObject([
    { query: 'yes', session: 'evening', expected: ['Noor lives in Utrecht'] },
  ]);
  await page.getByRole('link', { name: 'ask this again under Next turn' }).click();
  await expect(page.getByLabel('Query')).toHaveValue('yes');
});
