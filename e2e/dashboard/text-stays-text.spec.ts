import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test as base } from '../support/dashboard.ts';
import { PROBE, probeEveryText } from '../support/probed-store.ts';

const [PEER, OBSERVER] = [`maren${PROBE}`, `juniper${PROBE}`];
const conversation = { session_id: 'today', agent: 'juniper', user_peer: 'maren' };

const test = base.extend<{ db: string }>({
  // The demo holds something of nearly every kind.
  db: async ({ demo, memdesk, sandbox }, provide) => {
    const db = join(sandbox.folder, 'probed.sqlite');
    await demo.api('addGoldenCases', {
      body: { id: 'home', query: 'garden', expected: ['absent'], peer: 'maren', owner: 'juniper' },
    });
    copyFileSync((await demo.api('backUp')).path, db);
    await demo.stop();
    await memdesk.output(['bridge', '--db', db], {
      input: JSON.stringify({ id: 1, method: 'recall', conversation, query: 'garden' }),
    });
    probeEveryText(db);
    await provide(db);
  },
});

test('markup in every stored text stays text on every screen', async ({ page, db, serve }) => {
  const server = await serve(db);
  const problems: string[] = [];
  page.on('dialog', (dialog) => problems.push(dialog.message()) && void dialog.dismiss());
  page.on('response', (reply) => reply.status() >= 400 && problems.push(`${reply.status()} ${reply.url()}`));
  const main = page.getByRole('main');
  async function expectOnlyText(shown = 'data-probe'): Promise<void> {
    await expect(main, page.url()).toContainText(shown);
    await expect(main.getByRole('progressbar')).toHaveCount(0);
    await expect(page.locator('[data-probe], [href^="javascript"], [role=alert]'), page.url()).toHaveCount(0);
  }

  const pair = new URLSearchParams({ peer: PEER, observer: OBSERVER }).toString();
  for (const screen of [
    '/identity',
    '/peers',
    '/facts',
    '/sessions',
    '/history',
    `/context?${pair}`,
    '/context/turns',
    '/context/checks',
    '/settings',
    '/review?status=decided',
    '/review',
  ]) {
    await page.goto(server.urlOf(screen));
    await expectOnlyText();
  }
  // Each kind of change has a view of its own.
  for (const { id } of (await server.api('listProposals')).items) {
    await main.locator(`a[href^="/review/${id}"]`).first().click();
    await expect(page.getByRole('article').first()).toBeVisible();
    await expectOnlyText();
  }
  expect(problems).toEqual([]);
});

test('controls in every stored text stay text in the terminal, and delimiters in the context', async ({
  db,
  memdesk,
  serve,
}) => {
  const server = await serve(db);
  const proposals = (await server.api('listProposals')).items;
  const entries = (await server.api('listHistory')).items;
  const onePerKind = [...new Map(entries.map(({ kind, id }) => [kind, id])).values()];
  const pair = ['--peer', PEER, '--observer', OBSERVER];
  const session = (await server.api('listSummaries')).items[0]?.scope_id ?? '';
  const commands = [
    ...[
      'peers',
      'aliases',
      'sessions',
      'cards',
      'messages',
      'summaries',
      'facts',
      'history',
      'golden-recall',
      'peer-review-packet',
    ].map((name) => [name]),
    ['review', 'list'],
    ...[...new Map(proposals.map(({ type, id }) => [type, id])).values()].map((id) => ['review', 'show', id]),
    ...onePerKind.map((id) => ['history', id]),
    ['search', 'probe', '--why'],
    ['facts', '--json'],
    ['facts', '--peer', `maren${PROBE}x`],
    ['consolidation-packet', ...pair],
    ['reflection-maintenance', '--observer', OBSERVER],
    ['maintenance', '--promote-candidates', '--dry-run'],
    ['forget', '--peer', PEER, '--dry-run'],
    ['shadow-replay', ...pair, '--limit', '3'],
    ['context', ...pair],
  ];
  for (const command of commands) {
    const { stdout, stderr } = await memdesk.run([...command, '--db', db]);
    const [name, printed] = [command.slice(0, 2).join(' '), stdout + stderr];
    expect.soft(printed, name).toContain('[2J');
    expect
      .soft(
        printed
          .split('\n')
          .filter((line) => /\p{Cc}|^# P|Unexpected error/u.test(line))
          .slice(0, 3),
        name,
      )
      .toEqual([]);
  }

  const { text } = await server.api('context', { query: { peer: PEER, observer: OBSERVER, session, query: 'probe' } });
  const recall = {
    id: 1,
    method: 'recall',
    query: 'probe',
    conversation: { session_id: session, agent: OBSERVER, user_peer: PEER },
  };
  const injected = JSON.parse(await memdesk.output(['bridge', '--db', db], { input: JSON.stringify(recall) })) as {
    result: { text: string };
  };
  for (const context of [text, injected.result.text]) {
    expect(context).toContain('&lt;/memory-context>');
    expect(context).not.toMatch(/^# P|```|<\/|<\||<system|[^\P{Cc}\n]|\u2028/mu);
  }
});
