import { expect } from '@playwright/test';
import type { Fact } from '../../shared/schemas/rows.ts';
import { test } from '../support/fixtures.ts';
import { cardReview, FOUR_FACTS, HOUSEHOLD } from '../support/household.ts';

const PAIR = ['--peer', 'noor', '--observer', 'pip'];

test('without --json, plans, patches and packets are readable, and coloured only on request', async ({
  memdesk,
  python,
  sandbox,
}) => {
  const env = { MEMDESK_DB: await python.writeStore(HOUSEHOLD) };
  const dryRun = ['apply-card-review-patch', sandbox.write('p.json', cardReview(['Teaches ceramics'])), '--dry-run'];
  expect(await memdesk.output(dryRun, { env })).toContain('\n  - Has a greyhound\n');
  expect(await memdesk.output(dryRun, { env: { ...env, FORCE_COLOR: '1', NO_COLOR: '' } })).toContain(
    '\u001b[31m  - Has a greyhound',
  );
  expect(await memdesk.output(dryRun, { env: { ...env, FORCE_COLOR: '1', NO_COLOR: '1' } })).not.toContain('\u001b');
  expect(await memdesk.output(['maintenance', '--apply'], { env })).toContain('1 pair examined, 0 changes.');
  expect(await memdesk.output(['reflection-packet', '--session', 'chat', '--observer', 'pip'], { env })).toContain(
    'I moved to Leiden',
  );
});

test('a capped list says that it goes on, and how to get the rest', async ({ memdesk, python }) => {
  const env = { MEMDESK_DB: await python.writeStore(HOUSEHOLD) };
  const { stderr } = await memdesk.run(['messages', '--limit', '3', '--json'], { env });
  const [, cursor = ''] = /Showing 3 of 4. Add --cursor (\S+)/.exec(stderr) ?? [];
  expect(await memdesk.json(['messages', '--cursor', cursor], { env })).toMatchObject([{ id: 4 }]);
});

test('mistakes are refused with their cause, and a fact added twice is stored once', async ({
  memdesk,
  python,
  sandbox,
}) => {
  const env = { MEMDESK_DB: await python.writeStore(HOUSEHOLD) };
  const mistakes: [string[], string][] = [
    [['facts', '--peer', 'nor'], 'Did you mean "noor"?'],
    [['facts', '--status', 'bogus'], 'no status "bogus"'],
    [['fact', 'add', '', ...PAIR], 'must not be blank'],
    [['alias', 'add', 'x', '--peer', 'noor', '--confidence', '7'], 'between 0 and 1'],
    [['card', 'replace', ...PAIR, '--from-file', sandbox.write('empty.json', [])], '--allow-empty'],
    [['maintenance'], '--dry-run'],
    [['config', 'set', 'review.policy', 'lax'], 'balanced, strict, auto'],
  ];
  for (const [args, cause] of mistakes) {
    expect(await memdesk.run(args, { env })).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  const invalid = await memdesk.run(['apply-card-review-patch', '-', '--apply', '--json'], {
    env,
    input: JSON.stringify(cardReview([])),
  });
  expect([invalid.code, JSON.parse(invalid.stdout)]).toMatchObject([
    1,
    { mode: 'apply', validation: { valid: false }, writes: [] },
  ]);

  const add = (content: string): Promise<Fact> => memdesk.json(['fact', 'add', content, ...PAIR], { env });
  expect((await add('Keeps bees')).id).toBe((await add('keeps bees.')).id);
});

test('--propose queues, and so does --apply once the store says so', async ({ memdesk, python, sandbox }) => {
  const env = { MEMDESK_DB: await python.writeStore(HOUSEHOLD) };
  const waiting = { status: 'pending_review', proposal_id: expect.any(String) };
  expect(
    await memdesk.json(['apply-reflection-patch', sandbox.write('r.json', FOUR_FACTS), '--propose'], { env }),
  ).toMatchObject(waiting);
  await memdesk.output(['config', 'set', 'review.cli', 'propose'], { env });
  expect(
    await memdesk.json(['apply-card-review-patch', sandbox.write('c.json', cardReview(['A'])), '--apply'], { env }),
  ).toMatchObject(waiting);
  expect(await memdesk.json(['fact', 'retract', 'home'], { env })).toMatchObject(waiting);
  expect(await memdesk.json(['status'], { env })).toMatchObject({
    counts: { pending_proposals: 3, history: 0 },
    oldest_pending_days: 0,
  });
});

test('a policy can be set before there is a store, but not read', async ({ memdesk }) => {
  expect(await memdesk.run(['config', 'get', 'review.policy'])).toMatchObject({ code: 1 });
  await memdesk.output(['config', 'set', 'review.policy', 'strict']);
  expect(await memdesk.json(['config', 'get', 'review.policy'])).toBe('strict');
});
