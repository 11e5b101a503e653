import { type Browser, chromium } from '@playwright/test';
import { findChromium } from '../../setup/chromium.js';
import type { Server } from '../../support/server.ts';

const VISITS = 5;

/** A screen has shown once it holds something from the store. */
const SCREENS = [
  { label: 'Review, with its first proposal open', path: '/', shows: 'main article' },
  { label: 'Peers', path: '/peers', shows: 'main a[href^="/peers/"]' },
  { label: 'Facts', path: '/facts', shows: 'main a[href^="/facts/"]' },
  { label: 'Sessions', path: '/sessions', shows: 'main a[href^="/sessions/"]' },
];

export interface Visit {
  shownMs: number;
  requests: { url: string; bytes: number; waitMs: number }[];
}

export async function timeFirstScreens(server: Server): Promise<Map<string, number[]>> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const timings = new Map<string, number[]>();
    for (const { label, path, shows } of SCREENS) {
      const samples: number[] = [];
      while (samples.length < VISITS) samples.push((await visit(browser, server.urlOf(path), shows)).shownMs);
      timings.set(label, samples);
    }
    return timings;
  } finally {
    await browser.close();
  }
}

/** By the page's own clock, from the start of navigation with an empty cache to the frame that draws `selector`. */
export async function visit(browser: Browser, url: string, selector: string): Promise<Visit> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  try {
    await page.goto(url, { waitUntil: 'commit' });
    const shownAt = await page.waitForFunction((shown) => document.querySelector(shown) && performance.now(), selector);
    const shownMs = Number(await shownAt.jsonValue());
    const requests = await page.evaluate(() =>
      (performance.getEntriesByType('resource') as PerformanceResourceTiming[]).map((entry) => ({
        url: entry.name,
        bytes: entry.encodedBodySize,
        startMs: entry.startTime,
        waitMs: entry.responseStart - entry.requestStart,
      })),
    );
    return { shownMs, requests: requests.filter(({ startMs }) => startMs < shownMs) };
  } finally {
    await page.close();
  }
}
