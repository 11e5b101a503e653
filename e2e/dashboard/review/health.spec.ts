import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import Database from 'better-sqlite3';
import type { Finding, Health } from '../../../shared/findings/schemas.ts';
import { expectAccessible } from '../../support/axe.ts';
import { startBridge } from '../../support/bridge.ts';
import { button, press, test } from '../../support/dashboard.ts';
import { MEMDESK_BIN } from '../../support/fixtures.ts';
import { HOUSEHOLD, PAIR } from '../../support/household.ts';
import { NOTES, STORED_TWICE } from '../../support/messy-notes.ts';
import type { Sandbox } from '../../support/sandbox.ts';

const rows = (page: Page): Locator => page.getByRole('list', { name: 'Findings' }).getByRole('link');
const finding = (page: Page): Locator => page.getByRole('region', { name: 'Finding', exact: true });
const learned = (page: Page): Locator => page.getByRole('list', { name: 'Learned facts' }).locator('> li');

/** Here `y` and `x` decide, so a second press could count as the first. A key that does nothing lies between them. */
async function decide(page: Page, key: string): Promise<void> {
  await page.keyboard.press('F2');
  await page.keyboard.press(key);
}

async function decideOnceOpen(page: Page, key: string): Promise<void> {
  const open = finding(page).or(learned(page));
  await expect(open.getByRole('button', { name: /^(?:Both are true|Dismiss|Mend|Keep$)/ })).toBeEnabled();
  await decide(page, key);
}

async function conclude(sandbox: Sandbox, db: string, ...contents: string[]): Promise<void> {
  const agent = startBridge(sandbox, MEMDESK_BIN, db, {
    session_id: 'chat',
    platform: 'cli',
    agent: 'pip',
    user_peer: 'noor',
  });
  for (const content of contents) await agent.ask({ method: 'tool', name: 'memory_conclude', args: { content } });
  await agent.end();
}

function memoryIn(path: string): unknown[] {
  const db = new Database(path, { readonly: true });
  const tables = ['facts', 'cards', 'desk_fact_dates', 'desk_dismissals'];
  const all = tables.map((table) => db.prepare(`SELECT * FROM ${table} ORDER BY 1, 2`).all());
  db.close();
  return all;
}

const withFacts = (...contents: string[]) => ({
  ...HOUSEHOLD,
  cards: [],
  facts: contents.map((content, index) => ({ id: `f${index}`, ...PAIR, content, status: 'active' as const })),
});

test('a messy import of 2,000 facts is cleared for the day by keyboard, and all of it undone', async ({
  page,
  sandbox,
  python,
  memdesk,
  serve,
}) => {
  test.slow();
  const db = await python.writeStore(withFacts(...STORED_TWICE, ...STORED_TWICE.map((note) => note.toLowerCase())));
  mkdirSync(join(sandbox.folder, 'notes'));
  sandbox.write('notes/USER.md', NOTES.join('\n§\n'));
  const source = ['--source-dir', join(sandbox.folder, 'notes'), '--user-peer', 'noor', '--assistant-peer', 'pip'];
  expect(await memdesk.output(['--db', db, 'import', 'hermes-markdown', ...source, '--apply'])).toContain(
    'Health found 5 conflicts, 5 stale dates and 295 duplicates.',
  );
  const server = await serve(db);
  const status = await server.api('status');
  expect(status.counts).toMatchObject({ facts: 2_000, findings: 305 });
  expect((await memdesk.json<{ findings: Health }>(['--db', db, 'status'])).findings).toEqual(status.findings);
  expect(await memdesk.json<Finding[]>(['--db', db, 'findings', '--limit', '-1'])).toEqual(
    (await server.api('listFindings', { query: { limit: -1 } })).items,
  );
  const before = memoryIn(db);

  await page.goto(server.url);
  await expect(page.getByRole('group', { name: 'Found in stored memory' })).toContainText('8 things to decide');
  await press(page, 'Control+k');
  await page.keyboard.type('Health');
  await expect(page.getByRole('menuitem', { name: 'Health' })).toBeVisible();
  await press(page, 'Enter');
  await expect(rows(page)).toHaveCount(8);
  await expect(finding(page)).toContainText(/Older.*10 mg.*Newer.*20 mg/);
  await expectAccessible(page);

  for (const [left, ...keys] of [
    [7, 'y'],
    [6, 'x'],
    [5, 'n', 'y'],
    [4, 'y'],
    [3, 'y'],
    [2, 'y'],
  ] as const) {
    for (const key of keys) await decideOnceOpen(page, key);
    await expect(rows(page)).toHaveCount(left);
  }
  await expect(finding(page)).toContainText('nothing shows when it was said');
  await decideOnceOpen(page, 'e');
  await page.keyboard.press('Control+a');
  await page.keyboard.type('Noor likes to fly.');
  await press(page, 'Enter');
  await expect(finding(page)).toContainText('295 facts with exact duplicates');
  await expectAccessible(page);
  await decideOnceOpen(page, 'y');
  await expect(page.getByRole('heading', { name: 'Today’s list is clear' })).toBeVisible();
  expect((await server.api('status')).findings).toMatchObject({ today: 0, total: 3, by_kind: { duplicate: 0 } });
  const { items } = await server.api('listFacts', { query: { phase: 'holds', limit: -1 } });
  const texts = items.map(({ content }) => content.toLowerCase());
  expect([texts.length, new Set(texts).size]).toEqual([1_700, 1_700]);

  await page.reload();
  for (let left = 8; left > 0; left -= 1) {
    await expect(page.getByText(new RegExp(`^${left} decisions? today`))).toBeVisible();
    await expect(page.getByRole('button', { name: /^Undo the last/ })).toBeEnabled();
    await decide(page, 'z');
  }
  await expect(rows(page)).toHaveCount(8);
  expect(memoryIn(db)).toEqual(before);
  await expect.poll(async () => (await server.api('listFindings')).by_kind).toEqual(status.findings.by_kind);
});

test('a double press decides one finding, and a second tab is told that it is settled', async ({
  page,
  python,
  serve,
}) => {
  const server = await serve(await python.writeStore(withFacts(...NOTES.filter((note) => note.includes(' mg ')))));
  const other = await page.context().newPage();
  for (const tab of [other, page]) await tab.goto(server.urlOf('/health'));
  await expect(finding(other)).toBeVisible();
  await expect(finding(page)).toBeVisible();
  await decideOnceOpen(page, 'y');
  await page.waitForTimeout(200);
  await page.keyboard.press('y');
  await expect(rows(page)).toHaveCount(4);
  await expect(other.getByRole('heading', { name: 'This finding is settled' })).toBeVisible();
  expect((await server.api('listHistory')).total).toBe(1);
  await button(other, 'Go on').click();
  await expect(finding(other)).toBeVisible();

  await decideOnceOpen(other, 'e');
  await other.keyboard.type(' At night.');
  await decideOnceOpen(page, 'x');
  await expect(rows(other)).toHaveCount(3);
  await other.keyboard.press('Enter');
  await expect(finding(other).getByRole('alert')).toContainText('It has been decided');
  await expect(finding(other).getByRole('textbox')).toHaveValue(/At night/);
});

test('on a phone, a secret is forgotten from its finding, and the next is mended with a thumb', async ({
  page,
  python,
  serve,
}) => {
  const token = `ghp_${'aB3dE5gH7j'.repeat(4).slice(0, 36)}`;
  const db = await python.writeStore(
    withFacts(`Noor deploys with ${token}`, 'Noor lives in Utrecht', 'Noor lives in Leiden'),
  );
  const server = await serve(db);
  await page.setViewportSize({ width: 390, height: 780 });
  await page.goto(server.urlOf('/health'));
  await expect(rows(page)).toHaveText([/\[redacted\].*Secret/, /Utrecht.*Conflict/]);
  await rows(page).first().click();
  await button(page, 'Forget…').click();
  await page.getByRole('dialog').getByRole('textbox').fill('forget');
  await button(page, 'Forget for good').click();
  await button(page, 'Done').click();
  await rows(page).filter({ hasText: 'Utrecht' }).click();
  await expectAccessible(page);
  await button(page, 'End the older').click();
  await expect(page.getByRole('heading', { name: 'Nothing found' })).toBeVisible();
  expect(readFileSync(db, 'latin1')).not.toContain(token);
});

test('read-only, Health lists the findings of a Python file, with no way to decide', async ({
  page,
  python,
  serve,
}) => {
  const db = await python.writeStore(withFacts('Noor lives in Utrecht', 'Noor lives in Leiden'));
  const before = readFileSync(db);
  await page.goto((await serve(db, '--read-only')).urlOf('/health'));
  await expect(finding(page)).toContainText(/Utrecht.*Leiden.*no preview/);
  await expect(finding(page).getByRole('button')).toHaveCount(0);
  await decide(page, 'y');
  await expect(rows(page)).toHaveCount(1);
  expect(readFileSync(db).equals(before)).toBe(true);
});

test("an import's result leads to its findings", async ({ page, sandbox, desk }) => {
  mkdirSync(join(sandbox.folder, 'home/.hermes/memories'), { recursive: true });
  sandbox.write('home/.hermes/memories/USER.md', 'Lives in Leeds\n§\nLives in York\n');
  await page.goto(desk.server.urlOf('/settings?section=import'));
  await button(page, /^Preview/)
    .first()
    .click();
  await button(page, /^Import/).click();
  await expect(page.getByText(/Health found 1 conflict/)).toBeVisible();
  await button(page, 'Go to Health').click();
  await expect(finding(page)).toContainText(/Leeds.*York/);
});

test('when nothing waits, Review lists what was learned, to keep, edit or undo on one key', async ({
  page,
  desk,
  sandbox,
}) => {
  await desk.server.api('editSettings', { body: { 'review.policy': 'auto' } });
  await conclude(sandbox, desk.db, 'Noor rows', 'Noor sings', 'Noor keeps bees', 'Noor fences', 'Noor knits');
  await page.goto(desk.server.url);
  await expect(learned(page)).toHaveText([/knits/, /fences/, /bees/, /sings/, /rows/]);
  await expect(page.getByRole('group', { name: 'Agents' })).toContainText(/Pip.*Last contact/);
  await expectAccessible(page);

  await decideOnceOpen(page, 'y');
  await expect(learned(page)).toHaveCount(4);
  await decideOnceOpen(page, 'x');
  await expect(learned(page)).toHaveCount(3);
  expect(await desk.facts()).not.toContain('Noor fences');
  await decideOnceOpen(page, 'e');
  await page.keyboard.type(' on the roof');
  await press(page, 'Enter');
  await expect(learned(page)).toHaveCount(2);
  await page.reload();
  await expect(learned(page)).toHaveText([/sings/, /rows/]);
  await decideOnceOpen(page, 'Shift+A');
  await expect(learned(page)).toHaveCount(0);
  await expect(page.getByRole('button', { name: /^Undo/ })).toBeVisible();
  await decide(page, 'z');
  await expect(learned(page)).toHaveCount(2);
  expect(await desk.facts()).toEqual([
    'Noor keeps bees on the roof',
    'Noor knits',
    'Noor lives in Utrecht',
    'Noor rows',
    'Noor sings',
  ]);
});

test('a safe kind that was mended elsewhere gives way to the rest of the list', async ({ page, python, serve }) => {
  const server = await serve(await python.writeStore(withFacts('Noor keeps bees.', 'Noor keeps bees.')));
  await page.goto(server.urlOf('/health'));
  await expect(button(page, 'Mend it')).toBeEnabled();
  await server.api('mendFindings', { body: { kind: 'duplicate', count: 1 } });
  await expect(page.getByRole('heading', { name: 'Nothing found' })).toBeVisible();
});

test('an older fact is ended from beside the new one, once on a double click, and leaves the card', async ({
  page,
  desk,
  sandbox,
}) => {
  const pair = { peer: 'noor', observer: 'pip' };
  const older = ['Noor is training for the Lyon marathon', 'Noor has a marathon coach'];
  for (const content of older) await desk.server.api('addFact', { body: { ...pair, content } });
  await desk.server.api('setCard', { body: { ...pair, items: [...older, 'Cellist'] } });
  const db = new Database(desk.db);
  db.exec("UPDATE facts SET created_at = '2020-01-01 00:00:00'");
  db.close();
  await conclude(sandbox, desk.db, 'Noor withdrew from her marathon');

  await page.goto(desk.server.url);
  const ends = learned(page).getByRole('button', { name: /^End / });
  await expect(ends).toHaveCount(2);
  await expectAccessible(page);
  await ends.first().dblclick();
  await expect(ends).toHaveCount(1);
  await expect(page.getByRole('button', { name: /^Undo/ }).last()).toBeVisible();
  expect(await desk.card()).toEqual([expect.stringContaining('marathon'), 'Cellist']);
});
