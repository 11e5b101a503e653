import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { ROOT } from '../setup/commands.js';
import { cloneInto } from '../support/clone.ts';
import { button, change, test } from '../support/dashboard.ts';
import { awaitServer } from '../support/server.ts';

const TUTORIAL = readFileSync(join(ROOT, 'docs/tutorial.md'), 'utf8');
const BLOCKS = [...TUTORIAL.matchAll(/^```sh\n(.*?)^```/gms)].map(([, block = '']) => block);
const PROSE = TUTORIAL.replace(/^```.*?^```/gms, '');

/** Words that the tutorial marks as being on screen. Rewording them there alone fails the test. */
function named(words: string): string {
  expect(PROSE.match(/(?<=\*\*)\w[^*\n]*(?=\*\*)|(?<=`)[\w(][^`\n]*(?=`)/g)).toContain(words);
  return words;
}

/** One script, since later blocks need the first one's variables. Only the dashboard prints to stdout. */
function scriptOf(outputOf: (index: number) => string): string {
  return BLOCKS.map((block, index) =>
    block === 'memdesk\n' ? 'memdesk --port 0 --no-open' : `{\n${block}} > '${outputOf(index)}'`,
  ).join('\n');
}

async function review(page: Page): Promise<void> {
  const [hives, porto] = [change(page, 'ten hives'), change(page, 'lives in Porto')];
  await expect(hives).toContainText('I have two hives.');
  for (const other of ['Edit', 'Skip']) await expect(button(hives, named(other))).toBeVisible();
  await button(hives, named('Use suggestion')).click();
  await expect(change(page, named('Ada has two hives'))).toBeVisible();

  await expect(porto).toContainText('Ada lives in Ghent');
  await button(porto, named('Replace it')).click();
  await page.getByRole('tab', { name: named('Effect on prompt') }).click();
  const effect = page.getByRole('group', { name: 'Context before and after' });
  await expect(effect.getByRole('deletion').filter({ hasText: 'Ghent' })).toBeVisible();
  await expect(effect).toContainText('Ada has two hives');

  await button(page, named('Apply 2')).click();
  await expect(page.getByRole('heading', { name: named('Nothing is waiting') })).toBeVisible();
}

async function undo(page: Page): Promise<void> {
  await page
    .getByRole('navigation')
    .getByRole('link', { name: named('History') })
    .click();
  await button(page, named('Undo…')).click();
  await button(page.getByRole('dialog'), 'Undo').click();
}

test("the tutorial's steps catch a wrong fact, end an old one, and undo both", async ({ page, sandbox }) => {
  test.skip(process.platform === 'win32', 'It needs a POSIX shell.');
  cloneInto(sandbox);
  const { folder, env } = sandbox;
  const outputOf = (index: number): string => join(folder, `block-${index}.txt`);
  const shell = spawn('bash', ['-ec', scriptOf(outputOf)], {
    cwd: folder,
    env: { ...env, TMPDIR: folder },
    detached: true,
  });
  const closed = once(shell, 'close');
  const server = await awaitServer(shell);
  try {
    await page.goto(server.url);
    const told = async (): Promise<string[]> =>
      (await server.api('listFacts', { query: { status: 'active' } })).items.map(({ content }) => content).sort();
    await review(page);
    expect(await told()).toEqual(['Ada has two hives', 'Ada lives in Porto']);
    await undo(page);
    await expect.poll(told).toEqual(['Ada lives in Ghent']);
  } finally {
    // As Ctrl+C does: the dashboard stops, and the shell goes on to the next block.
    if (shell.pid) process.kill(-shell.pid, 'SIGINT');
    await closed;
  }
  expect(shell.exitCode).toBe(0);

  const printedBy = (block: number): string => readFileSync(outputOf(block), 'utf8');
  expect(printedBy(1)).toContain(named('Ada lives in Ghent'));
  expect(printedBy(2)).toContain(named('queued as p1'));
  expect(printedBy(4)).toContain('Ada lives in Ghent');
  expect(printedBy(4)).not.toMatch(/Porto|hives/);
  expect(existsSync(join(folder, 'home/.hermes'))).toBe(false);
});
