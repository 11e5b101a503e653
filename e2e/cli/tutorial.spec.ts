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
  const [bees, hives, oslo] = [change(page, 'keeps bees'), change(page, 'ten hives'), change(page, 'lives in Oslo')];
  await expect(page.getByText('3 of 3 accepted')).toBeVisible();
  await expect(bees).toContainText('I keep bees, and I have two hives.');

  await expect(button(hives, named('Edit'))).toBeVisible();
  await button(hives, named('Use suggestion')).click();
  await expect(change(page, named('Ada has two hives'))).toBeVisible();
  await expect(oslo).toContainText('The quote "I live in Oslo" is in none of the cited messages.');
  await button(oslo, named('Skip')).click();

  await page.getByRole('tab', { name: named('Effect on prompt') }).click();
  const effect = page.getByRole('group', { name: 'Context before and after' });
  await expect(effect).toContainText('Ada keeps bees');
  await expect(effect).toContainText('Ada has two hives');
  await expect(effect).not.toContainText('Oslo');

  await button(page, named('Apply 2')).click();
  await expect(page.getByRole('heading', { name: named('Nothing is waiting') })).toBeVisible();
}

test("the tutorial's commands and dashboard steps lead from a proposal to its undo", async ({ page, sandbox }) => {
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
    await review(page);
  } finally {
    // As Ctrl+C does: the dashboard stops, and the shell goes on to the next block.
    if (shell.pid) process.kill(-shell.pid, 'SIGINT');
    await closed;
  }
  expect(shell.exitCode).toBe(0);

  const printedBy = (command: string): string =>
    readFileSync(outputOf(BLOCKS.findIndex((block) => block.includes(`memdesk ${command}`))), 'utf8');
  expect(printedBy('peers')).toMatch(/^ada +human.*^assistant +ai.*^1 [^\n]+ ada +I keep bees/ms);
  expect(printedBy('propose')).toContain(named('queued as p1'));
  expect(printedBy('propose')).toContain('(3 changes, 3 flags)');
  expect(printedBy('context')).toContain(named('Ada keeps bees'));
  expect(printedBy('context')).toContain(named('Ada has two hives'));
  expect(printedBy('context')).not.toMatch(/Oslo|ten hives/);
  expect(printedBy('undo')).toContain(named('h2'));
  expect(printedBy('undo')).toContain(named('(no active facts)'));
  expect(existsSync(join(folder, 'home/.hermes'))).toBe(false);
});
