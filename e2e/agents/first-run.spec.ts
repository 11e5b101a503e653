import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { HermesHistory, writeMemoryFile } from '../../server/testing/hermes-home.ts';
import { expectAccessible } from '../support/axe.ts';
import { startBridge } from '../support/bridge.ts';
import { button } from '../support/dashboard.ts';
import { MEMDESK_BIN } from '../support/fixtures.ts';
import { test } from '../support/hermes-agent.ts';
import { program } from '../support/sandbox.ts';

const filesIn = (folder: string): string[] => readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();

async function connect(page: Page, name: string): Promise<void> {
  await button(page, `Connect ${name}`).click();
  await button(page.getByRole('dialog'), 'Connect').click();
  await expect(page.getByText(`Restart ${name}`)).toBeVisible();
}

test('someone who knows Hermes only from Telegram goes from the demo to their findings, and is one person', async ({
  page,
  context,
  sandbox,
  hermes,
  listen,
}) => {
  const entries = ['Name: Noor', 'Noor keeps bees', 'Noor lives in Ghent', 'Noor lives in Porto'];
  writeMemoryFile(hermes.home, 'USER.md', entries.join('\n§\n'));
  const history = new HermesHistory(hermes.home);
  history.session('mine', { source: 'telegram', user_id: '7' }).say('mine', ['How are my hives?', '>Thriving.']);
  history.session('theirs', { source: 'telegram', user_id: '8' }).say('theirs', ['Is Noor in?', '>I cannot say.']);
  history.db.close();
  const config = readFileSync(join(hermes.home, 'config.yaml'), 'utf8');
  const db = join(hermes.home, 'memory/local_memory.sqlite');

  const server = await listen([]);
  const otherTab = await context.newPage();
  for (const tab of [otherTab, page]) await tab.goto(server.urlOf('/review/p1'));
  await expect(button(otherTab, 'Start my own')).toBeVisible();
  expect(existsSync(db)).toBe(false);
  await button(page, 'Start my own').dblclick();
  for (const tab of [page, otherTab]) await expect(tab).toHaveURL(/\/setup$/);
  await otherTab.close();

  await expect(page.getByText('4 entries')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Agents to connect' })).not.toContainText('Claude Code');
  await expectAccessible(page);
  expect((await server.api('status')).counts).toMatchObject({ facts: 0, peers: 0 });
  expect(readFileSync(join(hermes.home, 'config.yaml'), 'utf8')).toBe(config);

  await button(page, 'Import').click();
  await expect(page.getByText('Imported 4 facts.')).toBeVisible();
  await expect(page.getByText('Imported 4 messages.')).toBeVisible();
  await page.reload();
  await expect(page.getByText('. Imported.')).toHaveCount(2);
  await connect(page, 'Hermes');
  await expect(page.getByLabel('Your name')).toHaveValue('Noor');
  await expect(page.getByText('How are my hives?')).toBeVisible();
  await page.getByRole('checkbox', { name: 'telegram:7' }).check();
  await page.getByLabel("Your agent's name").fill('Pip');
  await button(page, 'Save and see the findings').click();
  await expect(page).toHaveURL(/\/health/);
  await expect(page.getByText('Noor lives in Ghent').first()).toBeVisible();

  async function toldOnTelegram(user_id: string): Promise<string> {
    const conversation = { session_id: `new-${user_id}`, platform: 'telegram', user_id, agent: 'default' };
    const bridge = startBridge(sandbox, MEMDESK_BIN, db, conversation);
    return JSON.stringify(await bridge.ask({ method: 'recall', query: 'bees' }).finally(() => bridge.end()));
  }
  expect(await toldOnTelegram('7')).toMatch(/Observer display name: Pip.*Noor keeps bees/);
  expect(await toldOnTelegram('8')).not.toContain('bees');

  // The made-up history has too few columns for the real Hermes.
  rmSync(join(hermes.home, 'state.db'));
  const { requests } = await hermes.chat('Hello from the terminal', () => 'Hello.');
  expect(JSON.stringify(requests)).toContain('Subject display name: Noor');
  const { items } = await server.api('listPeers');
  expect(items.map(({ display_name, owner }) => [display_name, owner])).toEqual([
    ['8', false],
    ['Noor', true],
    ['Pip', false],
  ]);
});

test("a coding agent's user is offered only that agent, and its next prompt has their memory", async ({
  page,
  sandbox,
  listen,
}) => {
  const claude = join(sandbox.folder, 'home/.claude');
  mkdirSync(join(claude, 'projects/-work-app/memory'), { recursive: true });
  writeFileSync(join(claude, 'projects/-work-app/memory/tea.md'), '---\ntype: user\n---\nDrinks oolong.\n');
  const before = filesIn(claude);

  const server = await listen([]);
  await page.goto(server.url);
  await button(page, 'Start my own').click();
  await button(page, 'Import').click();
  await expect(page.getByText('Imported 1 fact.')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Agents to connect' })).not.toContainText('Hermes');
  expect(filesIn(claude)).toEqual(before);
  await connect(page, 'Claude Code');
  await page.getByLabel('Your name').fill('Noor');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/health/);

  const hook = JSON.parse(
    /"command": (".*"),/.exec(readFileSync(join(claude, 'settings.json'), 'utf8'))?.[1] ?? '',
  ) as string;
  const input = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'one', source: 'clear' });
  const told = (): Promise<string> => program(sandbox, 'sh', '-c').output([hook], { input });
  expect(await told()).toMatch(/display name: Noor.*Durable facts.*Drinks oolong/);

  const ids = (await server.api('listFacts')).items.map(({ id }) => id);
  await server.api('setFactStatus', { body: { ids, status: 'retracted' } });
  expect(await told()).toMatch(/No longer true, though.*Drinks oolong/);
  rmSync(join(claude, 'projects/-work-app/memory/tea.md'));
  expect(await told()).not.toContain('oolong');
});

test('a store that was named and is missing is an error, and one that cannot be made leaves the demo', async ({
  page,
  sandbox,
  memdesk,
  listen,
}) => {
  expect(await memdesk.run(['--db', 'typo.sqlite', '--no-open'])).toMatchObject({ code: 1 });
  const server = await listen(['demo', '--db', join(sandbox.write('file', ''), 'store.sqlite')]);
  await page.goto(server.url);
  await button(page, 'Start my own').click();
  await expect(page.getByRole('alert')).toContainText(join(sandbox.folder, 'file'));
  expect(await server.api('status')).toMatchObject({ demo: true });
});
