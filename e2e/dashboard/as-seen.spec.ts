import { expect } from '@playwright/test';
import { button, test } from '../support/dashboard.ts';
import { WITH_STRANGERS } from '../support/strangers.ts';

test('an answer is refused once the account would be told more, and saved once that is shown', async ({
  page,
  python,
  serve,
}) => {
  const server = await serve(await python.writeStore(WITH_STRANGERS));
  const question = (await server.api('listQuestions')).items.find(({ peer_name }) => peer_name === 'clay_n');
  await page.goto(server.urlOf(`/identity/${question?.id}`));
  await expect(page.getByText('What a merge moves')).toBeVisible();
  await server.api('addFact', { body: { peer: 'noor', observer: 'pip', content: 'Takes lithium' } });
  await button(page, 'Same: merge').click();
  await expect(page.getByRole('alert')).toContainText(/would now be told more.*Takes lithium/);
  await button(page, 'Same: merge').click();
  await expect(page.getByText('Merged clay_n into Noor')).toBeVisible();
});

test('a merge does not follow its target into another peer', async ({ page, python, serve }) => {
  const server = await serve(await python.writeStore(WITH_STRANGERS));
  await page.goto(server.urlOf('/peers/honcho-5001'));
  await button(page, 'Merge into…').click();
  await page.getByRole('combobox', { name: 'Merge into' }).fill('Emil');
  await page.getByRole('option', { name: 'Emil' }).click();
  await expect(page.getByText('What a merge moves')).toBeVisible();
  await server.api('mergePeer', { params: { id: 'emil' }, body: { into: 'noor' } });
  await expect(page.getByRole('dialog')).toContainText('becomes Noor');
  await button(page, 'Merge').click();
  await expect(page.getByRole('alert')).toContainText('"emil" has been merged into Noor');
  expect((await server.api('peer', { params: { id: 'honcho-5001' } })).id).toBe('honcho-5001');
});

test('a fact that is reworded behind the share dialog is not shared unseen', async ({ page, desk }) => {
  await page.goto(desk.server.urlOf('/facts/home'));
  await button(page, 'Share…').click();
  await page.getByRole('checkbox', { name: 'Fit for group chats' }).check();
  await desk.server.api('editFact', { params: { id: 'home' }, body: { content: 'Noor hides a key under the mat' } });
  await expect(page.getByText('under the mat').first()).toBeAttached();
  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText(/reworded.*Utrecht.*under the mat/);
  await button(page, 'Save').click();
  await expect(page.getByText('Changed who can read 1 fact')).toBeVisible();
});

test('deleting a team lists what goes with it, the default share included', async ({ page, desk, memdesk }) => {
  const run = (...args: string[]): Promise<string> => memdesk.output([...args, '--db', desk.db]);
  await run('teams', 'create', 'home', 'pip');
  await run('config', 'set', 'share_default', 'team:home');
  await page.goto(desk.server.urlOf('/settings?section=sharing'));
  await button(page, 'Delete the team home').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/share of 0 facts.*default share becomes private/);
  await desk.server.api('shareFacts', { body: { ids: ['home'], grant: ['team:home'] } });
  await button(dialog, 'Delete').click();
  await expect(dialog).toContainText(/share of 1 fact.*changed after it was shown/);
  await button(dialog, 'Delete').click();
  await expect(page.getByText('The default share was the team home, and is now private.')).toBeVisible();

  await button(page, /^Undo/).click();
  await expect(button(page, 'Delete the team home')).toBeVisible();
  expect(await run('teams', 'delete', 'home')).toContain('The default share was the team home, and is now private.');
});
