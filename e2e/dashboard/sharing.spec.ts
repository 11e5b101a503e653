import { expect, type Locator, type Page } from '@playwright/test';
import { expectAccessible } from '../support/axe.ts';
import { expectAccessibleWideAndNarrow, region, runSql } from '../support/browsing.ts';
import { button, press, test } from '../support/dashboard.ts';

const box = (page: Page, name: string): Locator => page.getByRole('dialog').getByRole('checkbox', { name });

async function confirm(page: Page, action: string): Promise<void> {
  await button(page.getByRole('dialog'), action).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

test('a share is reviewed, shows in the context of the right chats, and goes with its team', async ({ page, demo }) => {
  const told = region(page, 'Context text');
  const viewAsRivet = (rest = '') => page.goto(demo.urlOf(`/context?peer=maren&observer=rivet&query=walnuts${rest}`));

  await test.step('the proposal says who would newly read the fact', async () => {
    const proposal = (await demo.api('listProposals')).items.find(({ type }) => type === 'sharing');
    await page.goto(demo.urlOf(`/review/${proposal?.id}`));
    const change = page.getByRole('article');
    await expect(change).toContainText('newly be read by Rivet and whoever joins the team assistants');
    await expect(button(change, /^Edit/)).toHaveCount(0);
    await expectAccessible(page);
    await button(page, /^Apply all unflagged/).click();
    await expect(page.getByRole('dialog')).not.toContainText('share 1 fact');
    await press(page, 'Escape');
    await expect(page.getByRole('dialog')).toHaveCount(0);
    await press(page, 'n', 'e', 'y', 'ControlOrMeta+Enter');
    await expect(button(page, /^Undo/)).toBeVisible();
    await page.goto(demo.urlOf('/history'));
    await expect(page.getByRole('list', { name: 'Changes' })).toContainText(/walnuts.*Shared with the team assistants/);
  });

  await test.step('the other agent is told it, but not in a group', async () => {
    await viewAsRivet();
    await expect(told).toContainText(/allergic to walnuts.*from=Juniper/);
    await page.getByRole('combobox', { name: 'Chat' }).selectOption('group');
    await page.reload();
    await expect(told).toContainText('Nothing is added to the prompt');
    await expect(region(page, 'Left out')).toContainText('Not for this chat');
    await expect(button(page, 'Should be recalled')).toHaveCount(0);
    await expectAccessible(page);
  });

  await test.step('marking it as fit for groups changes that', async () => {
    await region(page, 'Left out').getByRole('link', { name: 'allergic to walnuts' }).click();
    await button(page, 'Share…').click();
    await expect(box(page, 'The team assistants')).toBeChecked();
    await box(page, 'Fit for group chats').check();
    await expectAccessible(page);
    await confirm(page, 'Save');
    await expect(region(page, 'Fact')).toContainText('anyone in a group chat');
    await viewAsRivet('&chat=group');
    await expect(told).toContainText('allergic to walnuts');
  });

  await test.step('a project, a profile and the default share are set', async () => {
    await page.goto(demo.urlOf('/settings?section=sharing'));
    await button(page, 'New project of assistants').click();
    await page.getByLabel('Name, without spaces').fill('opening day');
    await box(page, 'Rivet').check();
    await button(page, 'Create').click();
    await expect(page.getByRole('alert')).toContainText('cannot name a project');
    await page.getByLabel('Name, without spaces').fill('opening');
    await confirm(page, 'Create');
    await button(page, 'Members of the project opening').click();
    await box(page, 'Juniper').check();
    await confirm(page, 'Save');
    await expect(page.getByText('Project · Juniper and Rivet')).toBeVisible();
    await button(page, 'Adjust the profile of Rivet').click();
    await page.getByRole('slider', { name: 'health' }).fill('2');
    await confirm(page, 'Save');
    await expect(page.getByText('health ×2')).toBeVisible();
    await page.getByLabel('New conclusions are read by').selectOption('global');
    await expect(page.getByText('New conclusions are now read by every agent')).toBeVisible();
  });

  await test.step('sharing in bulk leaves alone what only some facts have, and can be undone', async () => {
    const shared = async () => (await demo.api('sharing')).teams.flatMap((team) => [team, ...team.projects]);
    await page.goto(demo.urlOf('/facts?peer=maren&status=active'));
    await page.getByRole('checkbox', { name: 'allergic to walnuts' }).check();
    await page.getByRole('checkbox', { name: 'swims in the sea' }).check();
    await button(region(page, 'Selected facts'), 'Share…').click();
    await expect(box(page, 'The team assistants')).toBeChecked({ indeterminate: true });
    await box(page, 'The project opening').check();
    await confirm(page, 'Save');
    expect(await shared()).toMatchObject([{ fact_count: 4 }, { fact_count: 2 }]);
    await press(page, 'z');
    await expect.poll(shared).toMatchObject([{ fact_count: 4 }, { fact_count: 0 }]);
  });

  await test.step('deleting the team says what it revokes, and does', async () => {
    await page.goto(demo.urlOf('/settings?section=sharing'));
    await button(page, 'Delete the team assistants').click();
    await expect(page.getByRole('dialog')).toContainText(/share of 4 facts.*Deletes the project opening/);
    await confirm(page, 'Delete');
    await viewAsRivet();
    await expect(told).toContainText('Shelfmark');
    await expect(told).not.toContainText('walnuts');
  });
});

test('a claim shows in the context, leaves the page when it lapses, and can be released', async ({ page, demo }) => {
  await page.goto(demo.urlOf('/context?peer=maren&observer=juniper&query=Eastgate pilot'));
  await expect(region(page, 'Left out')).toContainText('Claimed');
  await page.getByRole('link', { name: 'Rivet is working on' }).click();
  const claims = page.getByRole('group', { name: 'Live claims' });
  await expect(claims).toContainText(/Eastgate pilot.*Held by Rivet · lapses in \d+m/);
  await expectAccessibleWideAndNarrow(page);

  // With the status held still, the page sees no write, as when time alone ends a claim.
  const status = await demo.api('status');
  await page.route('**/api/status', (route) => route.fulfill({ json: status }));
  runSql(status.db_path, "UPDATE desk_claims SET lapses_at = datetime('now', '-1 minute')");
  await expect(claims).toContainText('Nothing is claimed now');

  runSql(status.db_path, "UPDATE desk_claims SET lapses_at = datetime('now', '+10 minutes')");
  await page.unroute('**/api/status');
  await button(claims, 'Release Eastgate pilot').click();
  await expect(claims).toContainText('Nothing is claimed now');
  expect((await demo.api('listClaims')).items).toEqual([]);
});
