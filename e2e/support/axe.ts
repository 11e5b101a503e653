import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Fails on anything that axe finds in the page as it is now, naming each rule and element. */
export async function expectAccessible(page: Page): Promise<void> {
  // Text that is still fading in would be measured at the wrong contrast.
  await page.waitForFunction(() =>
    document
      .getAnimations()
      .every(({ playState, effect }) => playState !== 'running' || effect?.getTiming().iterations === Infinity),
  );
  // The page has no frames, so axe needs no second tab to combine their results.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const findings = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => ({ rule: id, html, failureSummary })),
  );
  expect(findings).toEqual([]);
}
