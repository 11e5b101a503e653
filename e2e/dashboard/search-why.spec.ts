import { expect } from '@playwright/test';
import { test } from '../support/fixtures.ts';
import { HOUSEHOLD } from '../support/household.ts';

test('search --why prints the reasons beneath each result', async ({ memdesk, python }) => {
  const search = ['search', 'Utrecht', '--db', await python.writeStore(HOUSEHOLD)];
  expect(await memdesk.output([...search, '--why'])).toMatch(/Noor lives in Utrecht\n +100% .*utrecht/i);
  expect(await memdesk.output(search)).not.toContain('%');
});
