import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { expectAccessibleWideAndNarrow, region } from '../support/browsing.ts';
import { button, change, test } from '../support/dashboard.ts';
import { consolidation, HOUSEHOLD, reflection } from '../support/household.ts';

test('a verdict on the context becomes a check, which flags the proposal that would break it', async ({
  page,
  desk,
}) => {
  await desk.propose(reflection({ content: 'Noor lives near the kilns', cites: 2 }));
  await page.goto(desk.server.urlOf('/context?peer=noor&observer=pip&query=lives'));
  const line = region(page, 'Context text').locator('.context-line', { hasText: 'Noor lives in Utrecht' });
  await button(line, 'Should be recalled').click();
  await expect(page.getByText('Saved as a check, which passes now')).toBeVisible();
  await button(region(page, 'Left out'), 'Should be recalled').click();
  await expect(page.getByText('Saved as a check, which fails now')).toBeVisible();

  await button(page, 'See checks').click();
  const checks = region(page, 'Checks').getByRole('listitem');
  await expect(checks).toHaveText([/Fails.*near the kilns Missing/, /Passes.*about Noor.*lives in Utrecht/]);
  await button(checks.first(), 'Remove the check').click();
  await expect(checks).toHaveCount(1);
  await button(page, 'Undo').click();
  await expect(checks).toHaveCount(2);
  await expectAccessibleWideAndNarrow(page);

  await page.setViewportSize({ width: 1440, height: 900 });
  await desk.review(consolidation({ retract_fact_ids: ['home'] }));
  await expect(change(page, 'Noor lives in Utrecht')).toContainText(
    'Breaks the check for "lives": "Noor lives in Utrecht" is missing.',
  );
});

test("cases run on the Python package's store without changing it, and stored ones show in review", async ({
  memdesk,
  python,
  sandbox,
}) => {
  const db = await python.writeStore(HOUSEHOLD);
  const bytes = readFileSync(db);
  const file = sandbox.write('cases.jsonl', '{"id": "home", "query": "lives", "expected": "Utrecht"}\n');
  expect(await memdesk.json(['--db', db, 'golden-recall', '--cases', file])).toMatchObject({ activation_gate: 'GO' });
  const stored = await memdesk.run(['--db', db, 'golden-recall']);
  expect(stored.code).toBe(1);
  expect(stored.stdout).toContain('NO_GO_NO_GOLDEN_CASES');
  expect(readFileSync(db).equals(bytes)).toBe(true);

  await memdesk.output(['--db', db, 'golden', 'add', file]);
  await memdesk.output([
    '--db',
    db,
    'propose',
    sandbox.write('patch.json', consolidation({ retract_fact_ids: ['home'] })),
  ]);
  expect(await memdesk.output(['--db', db, 'review', 'show', 'p1'])).toContain('"Utrecht" is missing');
  expect(await memdesk.json(['--db', db, 'review', 'list'])).toMatchObject([{ flag_count: 1 }]);
  await memdesk.output(['--db', db, 'golden', 'remove', 'home']);
  expect(await memdesk.json(['--db', db, 'review', 'list'])).toMatchObject([{ flag_count: 0 }]);
});
