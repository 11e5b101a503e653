import { defineConfig } from '@playwright/test';
import { findChromium } from './setup/chromium.js';

export default defineConfig({
  testMatch: '*.spec.ts',
  outputDir: '../test-results/e2e',
  reporter: [['list'], ['json', { outputFile: '../test-results/e2e.json' }]],
  fullyParallel: true,
  workers: 2,
  forbidOnly: process.env.CI === 'true',
  // The second try only tells a flaky test from a broken one. Either fails the run.
  failOnFlakyTests: true,
  retries: process.env.CI === 'true' ? 1 : 0,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    locale: 'en-US',
    timezoneId: 'UTC',
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findChromium(), args: ['--disable-quic'] },
  },
});
