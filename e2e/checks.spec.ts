import { expect } from '@playwright/test';
import { expectAccessibleWideAndNarrow, region } from './support/browsing.ts';
import { button, change, test } from './support/dashboard.ts';
import { consolidation, reflection } from './support/household.ts';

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
