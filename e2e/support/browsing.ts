import { expect, type Locator, type Page } from '@playwright/test';
import Database from 'better-sqlite3';
import { expectAccessible } from './axe.ts';

export function region(page: Page, name: string): Locator {
  return page.getByRole('region', { name, exact: true });
}

export function listRows(page: Page, name: string): Locator {
  return page.getByRole('list', { name, exact: true }).getByRole('link');
}

/** Writes to a store as a careless program would, past every check. */
export function runSql(db: string, sql: string): void {
  const connection = new Database(db);
  connection.exec(sql);
  connection.close();
}

/** Checks the page as it is now in a wide, light window and then in a narrow, dark one. */
export async function expectAccessibleWideAndNarrow(page: Page): Promise<void> {
  for (const [colorScheme, width] of [
    ['light', 1440],
    ['dark', 390],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await expect(page.getByRole('progressbar')).toHaveCount(0);
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBe(0);
  }
}
