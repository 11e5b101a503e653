import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fail, run, works } from './commands.js';

// The headless shell draws no browser window for each test, and is Playwright's own default.
const DEBIAN_PACKAGES = ['chromium-headless-shell', 'chromium'];
const NAMES = [...DEBIAN_PACKAGES, 'chromium-browser', 'google-chrome-stable', 'google-chrome'];

/**
 * The browser that MEMDESK_CHROMIUM names, else one on PATH. Without either, Playwright looks for its own.
 * @returns {string | undefined}
 */
export function findChromium() {
  const setting = process.env.MEMDESK_CHROMIUM;
  if (setting) {
    return existsSync(setting) ? setting : fail(`MEMDESK_CHROMIUM names ${setting}, which does not exist. Unset it.`);
  }
  const folders = (process.env.PATH ?? '').split(delimiter);
  const paths = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  // Ubuntu's chromium-browser can be a stub that only says to install a snap.
  return paths.find((path) => existsSync(path) && works(path, ['--version']));
}

/** @returns {Promise<void>} */
export async function installChromium() {
  if (findChromium()) return;
  const { chromium } = await import('@playwright/test');
  if (existsSync(chromium.executablePath())) return;

  console.error('Installing Chromium for the browser tests...');
  if (process.getuid?.() === 0 && works('apt-get', ['--version'])) {
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    run('apt-get', ['update'], { env });
    for (const name of DEBIAN_PACKAGES) {
      run('apt-get', ['install', '--yes', '--no-install-recommends', name, 'fonts-liberation'], { env });
      if (findChromium()) return;
    }
  }
  if (!run('npm', ['exec', '--', 'playwright', 'install', 'chromium'])) {
    fail('Chromium could not be installed. Install it or Chrome yourself, and set MEMDESK_CHROMIUM to its path.');
  }
}
