import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from '../support/fixtures.ts';

const TEA = 'Ada drinks green tea';

test('a shared fact travels to a second store through review, and leaves it again when revoked', async ({
  sandbox,
  memdesk,
  python,
  serve,
}) => {
  const first = await python.writeStore({
    peers: [
      { id: 'ada', display_name: 'Ada', kind: 'human' },
      { id: 'sage', display_name: 'Sage', kind: 'ai' },
    ],
    facts: [{ id: 'tea', subject_peer_id: 'ada', observer_peer_id: 'sage', content: TEA, status: 'active' }],
  });
  const second = join(sandbox.folder, 'second.sqlite');
  await memdesk.output(['--db', second, 'init']);
  const [here, there] = [await serve(first), await serve(second)];
  const recall = (): Promise<string> =>
    memdesk.output(['--db', second, 'context', '--peer', 'ada', '--observer', 'sage']);
  const importAndApprove = async (file: string, input?: string): Promise<void> => {
    const args = ['--db', second, 'import', 'bundle', file];
    const { proposal_id: id } = await memdesk.json<{ proposal_id: string }>([...args, '--apply'], { input });
    await there.api('approve', { params: { id }, body: { revision: 1 } });
    expect(await memdesk.json(args, { input })).toMatchObject({ status: 'nothing_new', changes: [] });
  };

  await here.api('editTeam', { body: { team: 'ops', create: true, add: ['sage'] } });
  await here.api('shareFacts', { body: { ids: ['tea'], grant: ['team:ops'] } });
  await memdesk.output(['--db', first, 'export', 'ops.jsonl', '--share', 'team:ops']);
  const untouched = readFileSync(second);
  expect(await memdesk.output(['--db', second, 'import', 'bundle', 'ops.jsonl', '--dry-run'])).toContain(TEA);
  expect([readFileSync(second).equals(untouched), (await there.api('listProposals')).total]).toEqual([true, 0]);
  await importAndApprove('ops.jsonl');
  expect(await recall()).toContain(TEA);

  await here.api('shareFacts', { body: { ids: ['tea'], revoke: ['team:ops'] } });
  await importAndApprove('-', await memdesk.output(['--db', first, 'export', '--share', 'team:ops']));
  expect(await recall()).not.toContain(TEA);
});
