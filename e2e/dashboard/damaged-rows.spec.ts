import { expect } from '@playwright/test';
import { listRows, region, runSql } from '../support/browsing.ts';
import { button, test } from '../support/dashboard.ts';
import { consolidation } from '../support/household.ts';

const DAMAGE = `
  INSERT INTO facts (id, subject_peer_id, observer_peer_id, content, evidence_json) VALUES
    ('garbled', 'noor', 'pip', 'Noor hums', '[1, '),
    ('orphan', 'noor', 'pip', 'Noor whistles', '[999]'),
    ('huge', 'noor', 'pip', 'Noor sings ' || hex(zeroblob(524288)) || ' the end', '[2]');
  UPDATE cards SET content_json = '{not json';
  UPDATE peers SET metadata_json = '{not json';
  UPDATE sessions SET metadata_json = '{not json';
  UPDATE messages SET metadata_json = '{not json' WHERE id = 2;`;

test('damaged and huge rows show as such, and break no screen', async ({ page, desk }) => {
  runSql(desk.db, DAMAGE);
  const failures: string[] = [];
  page.on('response', (response) => response.status() >= 400 && failures.push(response.url()));
  await desk.server.api('setFactStatus', { body: { ids: ['huge'], status: 'candidate' } });
  await desk.server.api('setFactStatus', { body: { ids: ['huge'], status: 'active' } });
  await desk.propose(consolidation({ new_facts: [{ content: 'Noor hums and sings' }] }));

  const main = page.getByRole('main');
  async function visit(path: string, shown: string | RegExp): Promise<void> {
    await page.goto(desk.server.urlOf(path));
    await expect(main).toContainText(shown);
    await expect(page.getByRole('progressbar')).toHaveCount(0);
    await expect(page.getByRole('alert')).toHaveCount(0);
    expect((await main.innerText()).length).toBeLessThan(20_000);
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  }

  await visit('/review', 'New fact');
  await visit('/identity', 'Identity');
  await visit('/peers/noor', /damaged/i);
  await visit('/history', 'What was written');
  await visit('/settings', /budget/i);
  await visit('/context?peer=noor&observer=pip&fact=huge', /Noor whistles.*Show all 1,048,595 characters/);
  await visit('/sessions/chat', /two kilns.*Damaged.*Noor sings/);
  await expect(listRows(page, 'Sessions')).toContainText(['Damaged']);

  await visit('/facts/garbled', 'None that can be read');
  await expect(listRows(page, 'Facts').filter({ hasText: 'Noor hums' })).toContainText('Damaged');
  await visit('/facts/orphan', 'Message 999 is no longer in the store');
  await visit('/facts/huge', 'Shortened');
  await button(page, /Show all/).click();
  await expect(region(page, 'Fact').getByRole('group', { name: 'The whole text' })).toContainText('the end');
  expect(failures).toEqual([]);
});
