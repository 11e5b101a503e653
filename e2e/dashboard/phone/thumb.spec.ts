import { expect, type Locator, type Page } from '@playwright/test';
import { expectAccessible } from '../../support/axe.ts';
import { button, change, test } from '../../support/dashboard.ts';
import { plainFact, reflection, TWO_DOSES } from '../../support/household.ts';
import { WITH_STRANGERS } from '../../support/strangers.ts';

const HEIGHT = 640;
test.use({ viewport: { width: 360, height: HEIGHT }, hasTouch: true, isMobile: true });

/** What on the screen is too small for a thumb, would make the phone zoom, or is of no use without keys. */
function faults(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const shown = (selector: string): Element[] =>
      [...document.querySelectorAll(selector)].filter((one) => one.getBoundingClientRect().width > 1);
    const isSmall = (control: Element): boolean => {
      const { width, height } = (control.closest('label') ?? control).getBoundingClientRect();
      return Math.min(width, height) < 44;
    };
    const toast = document.querySelector('.toast')?.getBoundingClientRect();
    const isUnderToast = (part: Element): boolean => {
      const { top, bottom } = part.getBoundingClientRect();
      return toast !== undefined && top < toast.bottom - 1 && bottom > toast.top + 1;
    };
    return [
      ...shown('.button, nav > *, .list-row, [role=tab], input, select').filter(isSmall),
      ...shown('textarea, select, input:not([type=radio], [type=checkbox])').filter(
        (field) => Number.parseFloat(getComputedStyle(field).fontSize) < 16,
      ),
      ...shown('kbd'),
      ...shown('html, nav, .tab-panel, .detail-body').filter((part) => part.scrollWidth > part.clientWidth),
      ...shown('nav, .detail-actions, .detail-body, .tab-panel').filter(isUnderToast),
    ].map(({ outerHTML }) => outerHTML.slice(0, 200));
  });
}

/** Taps a control in the lower half of a screen that has no faults. */
async function thumb(control: Locator): Promise<void> {
  await expect(control).toBeEnabled();
  await control.evaluate((element) => element.scrollIntoView({ block: 'end' }));
  expect(await faults(control.page())).toEqual([]);
  expect((await control.boundingBox())?.y).toBeGreaterThan(HEIGHT / 2);
  await control.tap();
}

test('one thumb clears Review, Health and Identity on a small phone', async ({ page, python, serve }) => {
  const server = await serve(await python.writeStore({ ...WITH_STRANGERS, facts: TWO_DOSES }));
  const two = reflection({ content: 'Noor bakes rye bread', cites: 2 }, { content: 'Noor has a studio', cites: 2 });
  for (const body of [two, plainFact('Noor keeps two kilns')]) await server.api('propose', { body });
  const screen = (name: string): Locator => page.getByRole('navigation').getByRole('link', { name });
  await page.goto(server.url);

  await thumb(button(page, 'Start'));
  await thumb(screen('Review'));
  await page.getByRole('link', { name: /rye bread/ }).tap();
  await thumb(button(change(page, 'studio'), 'Skip'));
  await thumb(button(change(page, 'rye bread'), 'Edit'));
  await page.getByRole('textbox', { name: 'Fact' }).fill('Noor bakes rye bread there');
  await thumb(button(page, 'Save'));
  await thumb(button(page, 'Apply 1'));
  await expect(change(page, 'kilns')).toBeVisible();
  await expectAccessible(page);
  await thumb(button(page, 'Reject…'));
  await thumb(button(page, 'Reject'));
  await expect(page.getByText('Nothing is waiting')).toBeVisible();

  await thumb(screen('Health'));
  await thumb(button(page, 'Start'));
  await thumb(button(page, 'End the older'));
  await thumb(button(page, 'Undo'));
  await thumb(button(page, 'Both are true'));
  await expect(page.getByText('Nothing found')).toBeVisible();

  await thumb(screen('Identity'));
  await page.getByRole('link', { name: /clay_n/ }).tap();
  await thumb(button(page, 'Same: merge'));
  await expect(page.getByRole('heading', { name: '7002', level: 2 })).toBeVisible();
  await thumb(button(page, 'New person…'));
  await thumb(button(page, 'Save'));
  await expect(page.getByText('No open questions')).toBeVisible();
  expect((await server.api('status')).counts).toMatchObject({ pending_proposals: 0, findings: 0, open_questions: 0 });

  await thumb(button(page, 'More'));
  await thumb(screen('Facts'));
  await expect(page.getByRole('link', { name: /rye bread there/ })).toBeVisible();
});
